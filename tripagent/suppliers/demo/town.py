"""The districts and the properties that every invented town has."""

from math import cos, radians, sin
from typing import Literal, NamedTuple

from tripagent.places.geography import Position
from tripagent.suppliers.demo.chance import between

_KM_IN_A_DEGREE = 111.2

DISTRICTS = {
    "centre": 0.0,
    "old_town": 0.9,
    "station_district": 1.6,
    "market_district": 1.3,
    "park_side": 2.2,
    "university": 3.4,
    "business_district": 2.8,
    "outskirts": 8.0,
}
"""Each one's phrase, and its distance from the centre in kilometres."""


class Property(NamedTuple):
    name: str
    stars: int
    euros_a_night: int
    sleeps: int
    room: str
    """A phrase, as are `district` and `conditions`."""
    district: str | None
    """None for one that stands beside the spot that the traveller wants to be near."""
    breakfast: bool = False
    cancelling: Literal["free", "free_until_the_eve", "never"] = "free"
    conditions: tuple[str, ...] = ()


# A property's place in this list is part of its offers' ids, so new ones go at the end.
PROPERTIES = (
    Property("Demo Backpackers", 1, 24, 1, "dormitory", "station_district", conditions=("quiet",)),
    Property("Make-Believe Hostel", 1, 42, 2, "private", "university", conditions=("quiet",)),
    Property("Example Guesthouse", 2, 50, 2, "double", "market_district", conditions=("closes",)),
    Property("Placeholder Inn", 2, 58, 2, "twin", "station_district", True),
    Property("Demo City Hotel", 3, 68, 2, "double", "centre", conditions=("check_in",)),
    Property("Imaginary Garden Hotel", 3, 82, 2, "double", "park_side", True),
    Property("Sample Apartments", 3, 115, 4, "apartment", "old_town", conditions=("deposit",)),
    Property("Fictional Plaza", 4, 125, 2, "superior", "centre", conditions=("check_in", "card")),
    Property("Demo Boutique Hotel", 4, 150, 2, "deluxe", "old_town", True),
    Property("Grand Hotel Nowhere", 5, 270, 2, "suite", "centre", True, "free", ("age", "card")),
    Property("Mock Ring Road Hotel", 3, 56, 2, "double", "outskirts", False, "never"),
    Property("Pretend Business Hotel", 4, 108, 2, "double", "business_district", True, "never"),
    Property(
        "Storybook Family Hotel", 4, 165, 4, "family", "park_side", True, "free_until_the_eve"
    ),
    Property("Invented Residence", 5, 390, 6, "penthouse", "old_town", True, "free_until_the_eve"),
    Property("Demo Corner Hotel", 3, 76, 2, "double", None, False, "never", ("check_in",)),
    Property("Example Next Door Hotel", 4, 132, 2, "superior", None, True, "free_until_the_eve"),
    Property("Imaginary Suites", 5, 295, 4, "family", None, True, "free_until_the_eve", ("card",)),
)


def moved(start: Position, km: float, *seed: object) -> Position:
    """This far away, in a direction that the seed decides."""
    bearing = radians(between(0, 360, *seed, "bearing"))
    north = km * cos(bearing) / _KM_IN_A_DEGREE
    east = km * sin(bearing) / _KM_IN_A_DEGREE / max(cos(radians(start[0])), 0.01)
    latitude = min(max(start[0] + north, -90), 90)
    return round(latitude, 5), round((start[1] + east + 180) % 360 - 180, 5)
