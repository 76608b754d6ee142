"""The catalog's rows. They are never changed, and share their values to save memory."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tripagent.domain.money import Money
from tripagent.places.geography import Position
from tripagent.planning.traits import LegTraits

City = Position
"""A city is known by its centre, since two can share a name and a country."""
NEVER_FREE = 10**6
"""The `notice_days` of a room that is stated not to be free to cancel."""


class Stop(NamedTuple):
    code: str
    """An airport's, or a city's where the file does not say which of its airports."""
    zone: ZoneInfo


@dataclass(slots=True, eq=False)
class FlightRow:
    id: str
    origin: Stop
    destination: Stop
    day: date
    leaves: int
    lands: int
    """Both in seconds since the epoch."""
    check_in: date
    price: Decimal
    currency: str
    carrier: str
    airline: str
    """A code or a name, as the file has it."""
    numbers: tuple[str, ...]
    refund_fee: Money | None
    stock: int | None
    traits: LegTraits
    discomfort: float
    fare: float
    """The price again, for scoring thousands of rows quickly."""


@dataclass(slots=True, eq=False)
class StayRow:
    id: str
    name: str
    city: City
    first_check_in: date
    last_check_out: date
    price: Decimal
    currency: str
    neighborhood: str | None
    stars: float | None
    sleeps: int
    stock: int | None
    room: str | None
    address: str | None
    position: Position | None
    breakfast: bool | None
    shared: bool | None
    notice_days: int | None
    """Cancelling is free until this many days before check-in."""


class VenueRow(NamedTuple):
    name: str
    city: City
    position: Position
