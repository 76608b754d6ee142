"""On which dates to search: those of a flexible request, and others when nothing fits."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import islice

from tripagent.domain.reasons import Reason, Several
from tripagent.domain.request import TripRequest
from tripagent.planning.wording import because

MOST_DAYS_AWAY = 30


def days_to_try(request: TripRequest, today: date, most: int | None) -> list[date]:
    """Every day to leave on that has not passed, or `most` of them from the first to the last."""
    days = _window(request, today) or [request.depart_until]
    if most is None or len(days) <= most:
        return days
    return [days[round(n * (len(days) - 1) / max(most - 1, 1))] for n in range(most)]


def days_tried(request: TripRequest, today: date, most: int | None) -> Reason | None:
    """Said whenever there is a cap on the days of a flexible request."""
    if most is None or not request.spare_days:
        return None
    tried = days_to_try(request, today, most)
    if len(tried) == len(_window(request, today)):
        return because("every_day_tried", first=tried[0], last=tried[-1])
    return because("days_tried", most=most, days=Several.of(*tried))


def _window(request: TripRequest, today: date) -> list[date]:
    days = (request.depart_on + timedelta(later) for later in range(request.spare_days + 1))
    return [day for day in days if day >= today]


def other_dates(request: TripRequest, today: date, most: int | None) -> Iterator[list[TripRequest]]:
    """The same trip on other dates, in groups that are equally far off, the nearest first.

    Under a cap, only `most - 1` in all: first the days of a window that were not tried.
    """
    if most is None:
        yield from _farther_and_farther(request, today)
        return
    tried = days_to_try(request, today, most)
    untried = [request.leaving_on(day) for day in _window(request, today) if day not in tried]
    outside = (each for group in _farther_and_farther(request, today) for each in group)
    if untried:
        yield untried[:: -(-len(untried) // max(most - 1, 1))]
    else:
        nearest = list(islice(outside, most - 1))
        for away in sorted({_days_away(request, each) for each in nearest}):
            yield [each for each in nearest if _days_away(request, each) == away]


def _farther_and_farther(request: TripRequest, today: date) -> Iterator[list[TripRequest]]:
    for away in map(timedelta, range(1, MOST_DAYS_AWAY + 1)):
        days = (request.depart_on - away, request.depart_until + away)
        yield [request.leaving_on(day) for day in days if day >= today]


def _days_away(request: TripRequest, other: TripRequest) -> timedelta:
    return max(request.depart_on - other.depart_on, other.depart_on - request.depart_until)


def between(request: TripRequest, out: date, home: date) -> TripRequest:
    """A round trip on two other dates, which may make it longer or shorter."""
    journeys = (
        journey.model_copy(update={"depart_on": day})
        for journey, day in zip(request.journeys, (out, home), strict=True)
    )
    stays = (stay.model_copy(update={"check_in": out, "check_out": home}) for stay in request.stays)
    return request.model_copy(update={"journeys": tuple(journeys), "stays": tuple(stays)})


def nearest_dates(found: Sequence[TripRequest]) -> Reason:
    return because("nearest_dates", dates=Several.of(*map(_dates_of, found), joint="or"))


def _dates_of(trip: TripRequest) -> Reason:
    if trip.by_legs:
        return because("all_legs_moved", first=trip.depart_on)
    if trip.return_on in (None, trip.depart_on):
        return because("on_day", first=trip.depart_on)
    return because("from_to", first=trip.depart_on, last=trip.return_on or trip.depart_on)
