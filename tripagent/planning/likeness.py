"""When one trip is too like another to be worth a place beside it."""

from collections.abc import Callable, Iterator
from functools import cache

from tripagent.domain.offers import Leg
from tripagent.planning.pool import Bar, Candidate, Combination

SAME_TIME_OF_DAY_HOURS = 2
SAME_LENGTH_MINUTES = 60
SAME_DISTANCE_KM = 2
SAME_PRICE_PERCENT = 3

Likeness = Callable[[Candidate, Candidate], bool]
"""Of two stays in one city, or two flights that have a journey in common."""


def barring(trip: Combination, likeness: Likeness) -> Bar:
    """Rules out the trips that are like this one in every part."""

    stays = {part.position: part for part in trip if part.stay}
    flights = {at: part for part in trip for at, _ in enumerate(part.legs, part.position)}

    @cache
    def is_like(part: Candidate) -> bool:
        if len(part.legs) > 1:
            return all(likeness(part, other) for other in set(flights.values()))
        other = (stays if part.stay else flights).get(part.position)
        return other is None or likeness(part, other)

    return is_like


def identical(part: Candidate, other: Candidate) -> bool:
    ours, theirs = part.flight or part.stay, other.flight or other.stay
    return ours == theirs


def twins(part: Candidate, other: Candidate) -> bool:
    """Alike, from the same airline or property, and for about the same money."""
    if not alike(part, other):
        return False
    if part.stay and other.stay and part.stay.property_id != other.stay.property_id:
        return False
    is_same_price = 100 * abs(part.price - other.price) <= SAME_PRICE_PERCENT * other.price
    return is_same_price and all(a.carrier == b.carrier for a, b in _paired_legs(part, other))


def alike(part: Candidate, other: Candidate) -> bool:
    """They differ in nothing that a traveller would choose by, but for price and name."""
    if part.later != other.later or _terms(part) != _terms(other):
        return False
    if part.stay:
        ours, theirs = part.distance_km, other.distance_km
        return ours is None or theirs is None or abs(ours - theirs) < SAME_DISTANCE_KM
    return same_times(part, other) and all(
        (a.origin, a.destination, a.stops) == (b.origin, b.destination, b.stops)
        and abs(a.minutes - b.minutes) < SAME_LENGTH_MINUTES
        for a, b in _paired_legs(part, other)
    )


def same_times(part: Candidate, other: Candidate) -> bool:
    """On whichever day. It holds of any two stays."""
    return all(
        abs(_hour(a) - _hour(b)) < SAME_TIME_OF_DAY_HOURS for a, b in _paired_legs(part, other)
    )


def alike_flights(part: Candidate, other: Candidate) -> bool:
    return part.stay is not None or alike(part, other)


def same_properties(part: Candidate, other: Candidate) -> bool:
    return not (part.stay and other.stay) or part.stay.property_id == other.stay.property_id


def _terms(part: Candidate) -> tuple[object, ...]:
    if stay := part.stay:
        promises = (stay.shared, stay.breakfast, stay.free_cancellation)
        return int(stay.stars or 0), stay.nights, *map(bool, promises)
    return (part.flight.checked_bags or 0, bool(part.flight.refundable)) if part.flight else ()


def _paired_legs(part: Candidate, other: Candidate) -> Iterator[tuple[Leg, Leg]]:
    ahead = part.position - other.position
    return zip(part.legs[max(-ahead, 0) :], other.legs[max(ahead, 0) :], strict=False)


def _hour(leg: Leg) -> float:
    return leg.departs_at.hour + leg.departs_at.minute / 60
