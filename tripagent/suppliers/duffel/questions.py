"""What Duffel is asked: the codes that cover a trip's airports, and the body of a search."""

from collections.abc import Iterator, Mapping, Set
from datetime import date, time
from itertools import combinations, product

from tripagent import places
from tripagent.agents import Scope
from tripagent.domain.offers import Flight
from tripagent.domain.request import Place, Times, TripRequest
from tripagent.suppliers.duffel import passengers

Codes = Mapping[Place, str]
"""The code by which one search names each place."""

_MOST_CONNECTIONS = 2
_END_OF_DAY = time(23, 59)


def first_codes(request: TripRequest) -> Codes:
    ends = (end for journey in request.journeys for end in (journey.origin, journey.destination))
    return {place: place.airports[0] if len(place.airports) == 1 else place.code for place in ends}


def further_codes(first: Codes, cities: Mapping[str, Set[str]]) -> Iterator[Codes]:
    """The searches for the airports that the first left out, those that change least first.

    Nouméa's code is that of its domestic airfield, and Duffel's New York need not be ours.
    """
    missed = {place: _left_out(place, code, cities) for place, code in first.items()}
    partial = [place for place in missed if missed[place]]
    for count in range(1, len(partial) + 1):
        for changed in combinations(partial, count):
            for codes in product(*(missed[place] for place in changed)):
                yield {**first, **dict(zip(changed, codes, strict=True))}


def _left_out(place: Place, code: str, cities: Mapping[str, Set[str]]) -> list[str]:
    covered = cities.get(code) or ((code,) if places.airport(code) else place.airports)
    return [each for each in place.airports if each != code and each not in covered]


def for_trip(request: TripRequest, codes: Codes, scope: Scope) -> dict[str, object]:
    loose, stops = scope is Scope.NEAR_MISSES, request.limits.max_stops
    slices = [
        one_slice(codes[j.origin], codes[j.destination], j.depart_on, None if loose else j.times)
        for j in request.journeys
    ]
    return _question(request, slices, _MOST_CONNECTIONS if loose or stops is None else stops)


def for_flight(request: TripRequest, flight: Flight) -> dict[str, object]:
    """So narrow that the flight is listed, however many cheaper ones the day has."""
    slices = [
        one_slice(leg.origin, leg.destination, leg.departs_at.date(), _hour(leg.departs_at.hour))
        for leg in flight.legs
    ]
    return _question(request, slices, max(leg.stops for leg in flight.legs))


def one_slice(
    origin: str, destination: str, day: date, times: Times | None = None
) -> dict[str, object]:
    asked: dict[str, object] = {
        "origin": origin,
        "destination": destination,
        "departure_date": day.isoformat(),
    }
    if times and (times.leave_after or times.leave_before):
        asked["departure_time"] = _range(times.leave_after, times.leave_before)
    if times and times.arrive_by:
        asked["arrival_time"] = _range(None, times.arrive_by)
    return asked


def _question(
    request: TripRequest, slices: list[dict[str, object]], stops: int
) -> dict[str, object]:
    return {
        "slices": slices,
        "passengers": passengers.wanted(request.party),
        "cabin_class": request.limits.cabin,
        "max_connections": min(stops, _MOST_CONNECTIONS),
    }


def _hour(hour: int) -> Times:
    return Times(leave_after=time(hour), leave_before=time(hour, 59))


def _range(earliest: time | None, latest: time | None) -> dict[str, str]:
    earliest, latest = earliest or time.min, latest or _END_OF_DAY
    if earliest >= latest:  # Whether Duffel takes a range of no length is not documented.
        earliest, latest = earliest.replace(minute=0), earliest.replace(minute=59)
    return {"from": f"{earliest:%H:%M}", "to": f"{latest:%H:%M}"}
