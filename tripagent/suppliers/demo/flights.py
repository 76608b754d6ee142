"""A day's flights between two places, priced by their distance and the kind of airline."""

from collections.abc import Hashable, Iterator
from datetime import timedelta
from decimal import Decimal
from typing import NamedTuple

from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates, Money, by_currency
from tripagent.domain.offers import Flight, FlightOffers, Leg
from tripagent.domain.request import Cabin, Journey, Limits, Place, TripRequest
from tripagent.locales.phrasebook import Phrasebook
from tripagent.places import Airport, airport
from tripagent.planning.comfort import leg_discomfort
from tripagent.planning.demands import leg_demands
from tripagent.planning.itinerary import check_in_after
from tripagent.planning.traits import LegTraits
from tripagent.rates import about_a_euro
from tripagent.suppliers.demo.chance import between
from tripagent.suppliers.demo.narrowing import meets, unbeaten
from tripagent.suppliers.demo.routes import Route, route_of
from tripagent.suppliers.demo.timetable import GLOBAL, OWN_CODES, Airline, Departure, departures
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import LedgerSeller, Sale

_WORDS = Phrasebook("demo")
_CABIN_FACTORS: dict[Cabin, float] = {
    "economy": 1,
    "premium_economy": 1.7,
    "business": 3.4,
    "first": 6,
}
_BUSY_WEEKDAYS = (4, 6)
_MOST_BAGS = 4
_LONGEST_JOURNEY = timedelta(days=2)


class Fare(NamedTuple):
    name: str
    included_bags: int
    refundable: bool
    factor: float = 1
    added_bags: int = 0

    @property
    def suffix(self) -> str:
        """Tells its id from that of the airline's plain fare, which has none."""
        return ":flex" * (self.name == "flex") + f":bags{self.added_bags}" * bool(self.added_bags)


class DemoFlights(LedgerSeller[Flight]):
    name = "demo"
    _reference_prefix = "DEMO-"

    def __init__(self, ledger: Ledger, rates: ExchangeRates) -> None:
        super().__init__(ledger)
        self._rates = rates

    async def find_flights(self, request: TripRequest, scope: Scope = Scope.CHOICE) -> FlightOffers:
        days = [
            tuple(_in_scope(list(self._day(request, journey)), request, position, scope))
            for position, journey in enumerate(request.journeys)
        ]
        if len(days) > 1:
            return FlightOffers(apart=tuple(days))
        return FlightOffers(whole=days[0] if days else ())

    def _sale(self, offer: Flight, request: TripRequest) -> Sale | None:
        fixed = request.leaving_on(offer.outbound.departs_at.date())
        listed = {each.id: each for journey in fixed.journeys for each in self._day(fixed, journey)}
        if any(leg.id not in listed for leg in offer.legs):
            return None
        return Sale(by_currency(money for leg in offer.legs for money in listed[leg.id].charges))

    def _day(self, request: TripRequest, journey: Journey) -> Iterator[Flight]:
        limits, euro = request.limits, about_a_euro(request.currency, self._rates)
        for departure in departures(limits.airlines or ()):
            airline = departure.airline
            origin, destination = (_base(p, airline) for p in (journey.origin, journey.destination))
            if origin is None or destination is None or origin == destination:
                continue
            if airline.low_cost and limits.cabin != "economy":
                continue
            if (route := route_of(departure, origin, destination)) is None:
                continue
            leg = _leg(departure, route, journey, limits.cabin)
            plain = _fare_in_euros(airline, leg, route.km)
            for fare in _fares(airline, limits):
                euros = plain * fare.factor + fare.added_bags * (30 + route.km / 200)
                seat = Money.of(round(Decimal(euros) * euro), request.currency)
                # The fare is in the leg's id, since legs are all that is left of it in a trip.
                sold = leg.model_copy(update={"id": leg.id + fare.suffix}) if fare.suffix else leg
                yield Flight(
                    id=sold.id,
                    legs=(sold,),
                    charges=(Money.of(seat.amount * request.party.size, seat.currency),),
                    fare=_WORDS.say(request.language, fare.name),
                    checked_bags=fare.included_bags + fare.added_bags,
                    added_bags=fare.added_bags,
                    refundable=fare.refundable,
                )


def _in_scope(day: list[Flight], request: TripRequest, position: int, scope: Scope) -> list[Flight]:
    if scope is Scope.NEAR_MISSES:
        return day
    demands = leg_demands(request, position)
    fitting = [flight for flight in day if meets(LegTraits.of(flight.outbound, flight), demands)]
    if scope is Scope.CHOICE or _is_tight(request, position):
        return fitting
    return unbeaten(fitting, _standing)


def _is_tight(request: TripRequest, position: int) -> bool:
    """Whether another journey is so close that a worse flight may be the only one to connect."""
    days = [journey.depart_on for journey in request.journeys]
    day = days.pop(position)
    return any(abs(other - day) <= _LONGEST_JOURNEY for other in days)


def _standing(flight: Flight) -> tuple[Hashable, tuple[float, ...]]:
    leg = flight.outbound
    discomfort = leg_discomfort(LegTraits.of(leg, flight))
    kind = (leg.origin, leg.destination, check_in_after(leg.arrives_at))
    return kind, (float(flight.charges[0].amount), leg.minutes, discomfort)


def _base(place: Place, airline: Airline) -> Airport | None:
    """A city's main airport, or its second one for the cheapest airline."""
    known = [found for code in place.airports if (found := airport(code))]
    return known[:2][-1 if airline.second_airport else 0] if known else None


def _leg(departure: Departure, route: Route, journey: Journey, cabin: Cabin) -> Leg:
    segments, code = route.segments_on(journey.depart_on), departure.airline.code
    first, last = segments[0], segments[-1]
    number = departure.number if code in OWN_CODES else f"{code}{departure.number}"
    return Leg(
        id=f"demo:{first.origin}-{last.destination}:{journey.depart_on}:{number}:{cabin}",
        origin=first.origin,
        destination=last.destination,
        departs_at=first.departs_at,
        arrives_at=last.arrives_at,
        stops=len(segments) - 1,
        carrier=route.carrier,
        cabin=cabin,
        flight_numbers=tuple(hop.number for hop in route.hops),
        segments=segments,
        airlines=(code,),
    )


def _fares(airline: Airline, limits: Limits) -> Iterator[Fare]:
    """Each fare as it is, and also with the bags that the request needs on top."""
    refundable = limits.cabin in ("business", "first")
    fares = [Fare("basic", 0, False) if airline.low_cost else Fare("standard", 1, refundable)]
    if not (airline.low_cost or refundable) and (limits.refundable_fare or airline == GLOBAL):
        fares.append(Fare("flex", 1, True, factor=1.45))
    bags = min(limits.checked_bags or 0, _MOST_BAGS)
    for fare in fares:
        yield fare
        if bags > fare.included_bags:
            yield fare._replace(added_bags=bags - fare.included_bags)


def _fare_in_euros(airline: Airline, leg: Leg, km: float) -> float:
    """A fixed part, and one that grows a little slower than the distance."""
    fare: float = (45 + 0.3 * km**0.8) * airline.fare_factor * _CABIN_FACTORS[leg.cabin]
    demand = between(0.85, 1.2, leg.id) * (1.1 if leg.departs_at.weekday() in _BUSY_WEEKDAYS else 1)
    return fare * demand * (0.85 if leg.stops else 1)
