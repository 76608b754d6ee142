"""All that limits and the score look at in a leg or a room.

A supplier with a large inventory keeps these beside its rows, and so sorts them as the planner
would without first making an offer of each.
"""

from datetime import datetime
from typing import NamedTuple, Self

from tripagent.domain.offers import Accommodation, Flight, Leg
from tripagent.domain.request import Cabin
from tripagent.places.geography import Position

DAY = 24 * 60


class LegTraits(NamedTuple):
    leaves: int
    lands: int
    """Both on their local clocks, in minutes since the midnight that began the day of leaving."""
    minutes: int
    stops: int
    airport_changes: int
    cabin: Cabin
    airlines: tuple[str, ...]
    operators: tuple[str, ...]
    checked_bags: int | None
    refundable: bool | None

    @classmethod
    def of(cls, leg: Leg, flight: Flight) -> Self:
        return cls(
            *on_the_clock(leg.departs_at, leg.arrives_at),
            leg.minutes,
            leg.stops,
            len(leg.airport_changes),
            leg.cabin,
            leg.airlines,
            leg.operators,
            flight.checked_bags,
            flight.refundable,
        )


class RoomTraits(NamedTuple):
    stars: float | None
    shared: bool | None
    breakfast: bool | None
    free_cancellation: bool | None
    rooms: int
    name: str
    neighborhood: str | None
    position: Position | None

    @classmethod
    def of(cls, stay: Accommodation) -> Self:
        return cls(*(getattr(stay, name) for name in cls._fields))


def on_the_clock(departs_at: datetime, arrives_at: datetime) -> tuple[int, int]:
    """`leaves` and `lands`, from the two local times."""
    days = arrives_at.toordinal() - departs_at.toordinal()
    return (
        60 * departs_at.hour + departs_at.minute,
        DAY * days + 60 * arrives_at.hour + arrives_at.minute,
    )
