"""What is uncomfortable about a trip, in euros. The best value is the least price plus this.

It adds up over legs and stays, which is what lets the search avoid trying every combination.
docs/options.md gives the same figures as a table.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import ceil
from typing import Self

from tripagent.domain.money import ExchangeRates
from tripagent.domain.request import Cabin, Place, Stay, TripRequest
from tripagent.places import centre, distance_km, region
from tripagent.places.geography import Position
from tripagent.planning.traits import DAY, LegTraits, RoomTraits
from tripagent.rates import about_a_euro

# For each traveller.
HOUR = 15
STOP = 25
CHANGE_OF_AIRPORT = 80
"""Within a connection, with the luggage and against the clock."""
OTHER_AIRPORT = 20
"""Leaving a city from another airport than that of landing, or coming home to another."""
UNSOCIAL_HOUR = 25
MOST_UNSOCIAL_HOURS = 3
NIGHT_ABOARD = 60
EVENING_ENDS, MORNING_BEGINS = 22 * 60, 7 * 60 + 30
MISSED_HOUR = 15
"""Of the working day, on a visit of one night or none."""
WORK_BEGINS, WORK_ENDS = 10 * 60, 17 * 60
_NIGHT_IS_OVER = DAY + 4 * 60

# For each night, and each two travellers or each room that was asked for.
BELOW_FIVE_STARS = (0, 10, 30)
"""For five, four and three stars."""
BELOW_THREE_STARS = 90
"""For each star that is missing. An unrated room counts as two stars, and none as less than one."""
DORMITORY = 100
NO_BREAKFAST = 8
NOT_FREE_TO_CANCEL = 5
KILOMETRE = 5
UNKNOWN_DISTANCE_KM = 4
KILOMETRE_ON_AN_ISLAND = 2
"""Past the first four, and once for the whole stay."""
WITH_A_BUDGET = 3
"""Who states a budget has the money for a decent room, so a poor one counts this many times."""

CABINS: dict[Cabin, float] = {"economy": 1, "premium_economy": 1.5, "business": 3, "first": 4}
"""Who pays for comfort in the air values all of it this much more."""


def leg_discomfort(leg: LegTraits) -> float:
    return (
        HOUR * leg.minutes / 60
        + STOP * leg.stops
        + CHANGE_OF_AIRPORT * leg.airport_changes
        + UNSOCIAL_HOUR * (_unsocial_hours(leg.leaves) + _unsocial_hours(leg.lands % DAY))
        + NIGHT_ABOARD * (leg.lands >= _NIGHT_IS_OVER)
    )


def missed_daytime(request: TripRequest, journey: int) -> Callable[[LegTraits], float] | None:
    """What is added to `leg_discomfort` if this journey begins or ends a short visit.

    Without it, the best day trip could land at three and fly home at four.
    """
    days = [(b.depart_on - a.depart_on).days for a, b in pairwise(request.journeys)]
    short = {before for before, between in enumerate(days) if between <= 1}
    begins, ends = journey in short, journey - 1 in short

    def missed(leg: LegTraits) -> float:
        before_landing = min(max(leg.lands, WORK_BEGINS), WORK_ENDS) - WORK_BEGINS
        after_leaving = WORK_ENDS - min(max(leg.leaves, WORK_BEGINS), WORK_ENDS)
        return MISSED_HOUR * (begins * before_landing + ends * after_leaving) / 60

    return missed if begins or ends else None


def _unsocial_hours(minute: int) -> float:
    """How deep in the night this time of day lies."""
    if MORNING_BEGINS <= minute <= EVENING_ENDS:
        return 0
    depth = min((minute - EVENING_ENDS) % DAY, (MORNING_BEGINS - minute) % DAY)
    return min(depth / 60, MOST_UNSOCIAL_HOURS)


@dataclass(frozen=True, slots=True)
class Comfort:
    """Turns discomfort into money: for the whole party, in the request's currency."""

    in_the_air: float
    """What a euro of `leg_discomfort` comes to."""
    for_a_night: float
    poor_rooms: float

    @classmethod
    def of(cls, request: TripRequest, rates: ExchangeRates) -> Self:
        limits, size = request.limits, request.party.size
        euro = float(about_a_euro(request.currency, rates)) * CABINS[limits.cabin]
        has_budget = limits.total_budget or limits.accommodation_budget or limits.nightly_budget
        rooms = max(ceil(size / 2), limits.rooms or 0)
        return cls(euro * size, euro * rooms, WITH_A_BUDGET if has_budget else 1)

    def of_standard(self, room: RoomTraits, stay: Stay) -> float:
        """Over the nights that were asked for, so that landing a day later gains nothing here."""
        stars = max(room.stars or 2, 1)
        poor = BELOW_THREE_STARS * max(3 - stars, 0) + DORMITORY * bool(room.shared)
        euros = (
            BELOW_FIVE_STARS[5 - max(int(stars), 3)]
            + self.poor_rooms * poor
            + NO_BREAKFAST * (not room.breakfast)
            + NOT_FREE_TO_CANCEL * (not room.free_cancellation)
        )
        return euros * stay.nights * self.for_a_night

    def of_distance(self, km: float | None, stay: Stay) -> float:
        km, beyond = UNKNOWN_DISTANCE_KM if km is None else km, 0.0
        # Who asks for an island need not be near its capital each day, but must get there and back.
        if km > UNKNOWN_DISTANCE_KM and not stay.spot and _is_a_region(stay.place):
            km, beyond = UNKNOWN_DISTANCE_KM, km - UNKNOWN_DISTANCE_KM
        return (KILOMETRE * km * stay.nights + KILOMETRE_ON_AN_ISLAND * beyond) * self.for_a_night


@lru_cache(1000)
def _is_a_region(place: Place) -> bool:
    return region(place) is not None


def wanted_position(stay: Stay) -> Position:
    """From where a room's distance is measured."""
    return (stay.spot and stay.spot.position) or centre(stay.place)


def distance_of(room: RoomTraits, wanted: Position) -> float | None:
    return room.position and distance_km(wanted, room.position)
