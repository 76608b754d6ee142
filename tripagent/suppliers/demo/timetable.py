"""The invented airlines, and when they leave."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

_MOST_STAND_INS = 3


class Airline(NamedTuple):
    name: str
    code: str
    fare_factor: float
    range_km: int
    low_cost: bool = False
    second_airport: bool = False


class Departure(NamedTuple):
    number: int
    """Part of the offer's id, and the seed of its minute and its price: it must never change."""
    airline: Airline
    hour: int
    way: Literal["direct", "via_hub", "across_town"] = "direct"
    """`across_town` lands at one airport of a city, and goes on from another."""


THRIFT = Airline("Demo Thrift Air", "D0", 0.6, 6000, low_cost=True, second_airport=True)
HOPPER = Airline("Example Hopper", "E0", 0.66, 4500, low_cost=True)
FLAG = Airline("Demo Airways", "D1", 1.0, 14000)
GLOBAL = Airline("Imaginary Global", "I0", 1.12, 15500)
OWN_CODES = frozenset(airline.code for airline in (THRIFT, HOPPER, FLAG, GLOBAL))

_TIMETABLE = (
    Departure(1, THRIFT, 6),
    Departure(2, FLAG, 8),
    Departure(3, GLOBAL, 9, "via_hub"),
    Departure(4, HOPPER, 11),
    Departure(5, GLOBAL, 13),
    Departure(6, FLAG, 15, "via_hub"),
    Departure(7, FLAG, 18),
    Departure(8, THRIFT, 20),
    Departure(9, GLOBAL, 6),
    Departure(10, FLAG, 7, "across_town"),
    Departure(11, FLAG, 10),
    Departure(12, HOPPER, 16),
    Departure(13, GLOBAL, 17),
    Departure(14, GLOBAL, 19),
    Departure(15, FLAG, 22),
)
_STAND_IN_HOURS = (6, 9, 13, 18, 20)


def departures(airlines: Sequence[str]) -> Iterator[Departure]:
    """With a stand-in for each real airline that is asked for: its code, but never its name."""
    yield from _TIMETABLE
    for code in [code for code in airlines if code not in OWN_CODES][:_MOST_STAND_INS]:
        airline = FLAG._replace(name=f"Demo Stand-in {code}", code=code)
        yield from (Departure(20 + hour, airline, hour) for hour in _STAND_IN_HOURS)
