"""The limits that a leg or a room meets or misses by itself, whatever it costs.

What a supplier does not state never meets one.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import time
from functools import lru_cache
from math import ceil, inf
from typing import Generic, TypeVar

from tripagent.domain.request import Limits, Spot, Stay, Times, TripRequest
from tripagent.places import distance_km
from tripagent.places.spelling import name_key
from tripagent.planning.traits import DAY, LegTraits, RoomTraits

Traits = TypeVar("Traits", LegTraits, RoomTraits)

_FILLERS = frozenset({"hotel", "the", "el", "la", "and", "y", "by"})


@dataclass(frozen=True, slots=True)
class Demand(Generic[Traits]):
    limit: str
    """A field of `Limits`, or one of `Times`."""
    miss: Callable[[Traits], float]
    """0 if it is met. Otherwise by how much it must give way: infinite if it must go altogether."""
    journey: int | None = None
    """Whose times it is about."""


def leg_demands(request: TripRequest, journey: int) -> list[Demand[LegTraits]]:
    """All but the cabin, which cannot give way for one leg alone."""
    times = request.journeys[journey].times
    return [*_of_fares(request.limits), *(_of_times(times, journey) if times else ())]


def _of_fares(limits: Limits) -> Iterator[Demand[LegTraits]]:
    if (stops := limits.max_stops) is not None:
        yield Demand("max_stops", lambda leg: max(leg.stops - stops, 0))
    if bags := limits.checked_bags:
        yield Demand("checked_bags", lambda leg: _short_of(bags, leg.checked_bags))
    if limits.refundable_fare:
        yield Demand("refundable_fare", lambda leg: _unless(leg.refundable))
    if only := frozenset(limits.airlines or ()):
        yield Demand("airlines", lambda leg: _unless(leg.airlines and only >= {*leg.airlines}))
    if never := frozenset(limits.not_airlines or ()):
        yield Demand(
            "not_airlines",
            lambda leg: _unless(leg.airlines and never.isdisjoint(leg.airlines + leg.operators)),
        )


def _of_times(times: Times, journey: int) -> Iterator[Demand[LegTraits]]:
    if times.leave_after is not None:
        after = minute_of(times.leave_after)
        yield Demand("leave_after", lambda leg: max(after - leg.leaves, 0), journey)
    if times.leave_before is not None:
        before = minute_of(times.leave_before)
        yield Demand("leave_before", lambda leg: max(leg.leaves - before, 0), journey)
    if times.arrive_by is not None:
        by = minute_of(times.arrive_by)
        yield Demand(
            "arrive_by", lambda leg: max(leg.lands - by, 0) if leg.lands < DAY else inf, journey
        )


def room_demands(request: TripRequest, stay: Stay) -> Iterator[Demand[RoomTraits]]:
    """All but `hotel`, which holds only in the cities that have it: see `bearing`."""
    limits = request.limits
    if stars := limits.min_stars:
        yield Demand("min_stars", lambda room: _short_of(stars, int(room.stars or 0)))
    if not limits.shared_room:
        yield Demand("shared_room", lambda room: _unless(not room.shared))
    if limits.breakfast:
        yield Demand("breakfast", lambda room: _unless(room.breakfast))
    if limits.free_cancellation:
        yield Demand("free_cancellation", lambda room: _unless(room.free_cancellation))
    if rooms := limits.rooms:
        yield Demand("rooms", lambda room: _unless(room.rooms == rooms))
    if (near := limits.near) and (spot := stay.spot):
        yield Demand("near", lambda room: _beyond(near.km, spot, room))


def _beyond(km: float, spot: Spot, room: RoomTraits) -> float:
    if spot.position is None:
        return _unless(room.neighborhood and _words(room.neighborhood) == _words(spot.name or ""))
    if room.position is None:
        return inf
    distance = distance_km(spot.position, room.position)
    # Up to the next 100 m, so that the limit that is advised can be typed.
    return ceil(distance * 10) / 10 - km if distance > km else 0


def bearing(hotel: str, names: Iterable[str]) -> set[str]:
    """The properties' names that `hotel` means: the very same, or else all that hold its words."""
    asked = _words(hotel)
    holding = {name for name in names if asked <= _words(name)}
    return {name for name in holding if asked == _words(name)} or holding


def is_called(name: str, hotel: str, city: str) -> bool:
    """Whether a property's name says no more than `hotel` does, but for its city."""
    return _words(name) <= _words(hotel) | _words(city)


@lru_cache(20_000)
def _words(name: str) -> frozenset[str]:
    words = frozenset(name_key(name).split() or [name])
    return words - _FILLERS or words


def minute_of(clock: time) -> int:
    return 60 * clock.hour + clock.minute


def _short_of(wanted: int, stated: int | None) -> float:
    return max(wanted - stated, 0) if stated else inf


def _unless(met: object) -> float:
    return 0 if met else inf
