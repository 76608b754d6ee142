"""A complete, valid request: what the searches are run for."""

from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any, Literal, Self

from tripagent.domain.language import Language
from tripagent.domain.value import Value

Cabin = Literal["economy", "premium_economy", "business", "first"]
Part = Literal["flights", "accommodation"]

MAX_TRAVELLERS = 9
MAX_NIGHTS = 90
MAX_JOURNEYS = 6
MAX_DAYS_TO_LEAVE_ON = 31


class Place(Value):
    name: str
    """The city's English name."""
    country: str
    code: str
    """The IATA code that was given, or else the city's."""
    airports: tuple[str, ...]
    """The airports that are searched."""


class Party(Value):
    adults: int = 1
    children: int = 0
    child_ages: tuple[int, ...] = ()
    """On the day of leaving."""
    child_ages_at_end: tuple[int, ...] | None = None
    """On the day of the last flight, once dates of birth have shown that they differ."""

    @property
    def size(self) -> int:
        return self.adults + self.children


class Times(Value):
    """Local and inclusive."""

    leave_after: time | None = None
    leave_before: time | None = None
    arrive_by: time | None = None
    """The landing, on the day of leaving."""

    @property
    def leave_no_time(self) -> bool:
        """Whether the earliest time to leave is after the latest."""
        return (self.leave_after or time.min) > (self.leave_before or time.max)


class Near(Value):
    """A name, a position, or both. With neither, it is the centre."""

    name: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    km: float = 3


class Spot(Value):
    """What `Near` comes to in one city."""

    name: str | None
    """None for the city's centre, and for a position that was given without a name."""
    position: tuple[float, float] | None
    """None for a district with no known middle. A stay is near it if that is its `neighborhood`."""


class Journey(Value):
    """A way to be flown. An offer has one leg for each."""

    origin: Place
    destination: Place
    depart_on: date
    times: Times | None = None


class Stay(Value):
    """Nights to be spent in one place. A flight that lands on another day moves the check-in."""

    place: Place
    check_in: date
    check_out: date
    spot: Spot | None = None
    """Filled in by the search. Without it, `near` is not applied to this stay."""

    @property
    def nights(self) -> int:
        return (self.check_out - self.check_in).days


class Limits(Value):
    """All are hard and inclusive. Budgets are for the whole party, in the request's currency."""

    cabin: Cabin = "economy"
    max_stops: int | None = None
    min_stars: int | None = None
    total_budget: Decimal | None = None
    flight_budget: Decimal | None = None
    accommodation_budget: Decimal | None = None
    nightly_budget: Decimal | None = None
    checked_bags: int | None = None
    """At least this many for each traveller, in the price."""
    refundable_fare: bool | None = None
    airlines: tuple[str, ...] | None = None
    not_airlines: tuple[str, ...] | None = None
    free_cancellation: bool | None = None
    breakfast: bool | None = None
    rooms: int | None = None
    """Exactly this many. Without it, as few as hold the party."""
    shared_room: bool | None = None
    """Allows a bed in a dormitory."""
    hotel: str | None = None
    near: Near | None = None


class TripRequest(Value):
    """Journeys and stays are each in the order of travel, and there is at least one of either."""

    version = 2

    party: Party
    journeys: tuple[Journey, ...]
    stays: tuple[Stay, ...]
    limits: Limits
    currency: str
    wishes: str | None = None
    language: Language = "en"
    spare_days: int = 0
    """The whole trip may also be up to this many days later than its dates say."""
    by_legs: bool = False
    """It was asked for leg by leg, and not as a route with two dates."""
    assistance: str | None = None

    @property
    def origin(self) -> Place | None:
        return self.journeys[0].origin if self.journeys else None

    @property
    def destination(self) -> Place:
        return self.journeys[0].destination if self.journeys else self.stays[0].place

    @property
    def depart_on(self) -> date:
        return self.journeys[0].depart_on if self.journeys else self.stays[0].check_in

    @property
    def depart_until(self) -> date:
        """The last day on which the trip may begin."""
        return self.depart_on + timedelta(days=self.spare_days)

    @property
    def return_on(self) -> date | None:
        """The day of the last flight, or of checking out. None for one flight with no stay."""
        if self.flies_home:
            return self.journeys[-1].depart_on
        return self.stays[-1].check_out if self.stays else None

    @property
    def one_way(self) -> bool:
        return len(self.journeys) == 1

    @property
    def flies_home(self) -> bool:
        return len(self.journeys) > 1

    @property
    def nights(self) -> int:
        """Zero when no stay is wanted, and on a day trip."""
        return sum(stay.nights for stay in self.stays)

    def stay_until(self, check_out: date) -> Stay | None:
        """The stay that an offer is for. Its check-out tells, since its check-in can move."""
        return next((stay for stay in self.stays if stay.check_out == check_out), None)

    def stay_after(self, journey: int) -> Stay | None:
        """The nights between the journey at this position and the next, if a room is wanted."""
        begins, following = self.journeys[journey].depart_on, self.journeys[journey + 1 :]
        if following and following[0].depart_on == begins:
            return None
        return next((s for s in self.stays if s.check_in == begins and s.nights), None)

    def leaving_on(self, day: date) -> Self:
        """The same trip on fixed dates, all moved so that it begins on this day."""
        later = day - self.depart_on
        if not later and not self.spare_days:
            return self
        journeys = (j.model_copy(update={"depart_on": j.depart_on + later}) for j in self.journeys)
        stays = (
            s.model_copy(update={"check_in": s.check_in + later, "check_out": s.check_out + later})
            for s in self.stays
        )
        moved = {"journeys": tuple(journeys), "stays": tuple(stays), "spare_days": 0}
        return self.model_copy(update=moved)

    def with_child_ages_at_end(self, ages: tuple[int, ...] | None) -> Self:
        party = self.party.model_copy(update={"child_ages_at_end": ages})
        return self.model_copy(update={"party": party})

    def with_stays(self, located: tuple[Stay, ...]) -> Self:
        """With its stays as a search has located them, if there was anything to locate."""
        return self.model_copy(update={"stays": located}) if located else self

    def with_limits(self, **changes: object) -> Self:
        return self.model_copy(update={"limits": self.limits.model_copy(update=changes)})

    @classmethod
    def upgrade(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Version 1 was flat: one route, two dates, and the names of the parts to include."""
        home, away = data.pop("origin"), data.pop("destination")
        first, last = data.pop("depart_on"), data.pop("return_on")
        one_way, parts = data.pop("one_way"), data.pop("include")
        journeys, stays = [], []
        if "flights" in parts:
            journeys.append({"origin": home, "destination": away, "depart_on": first})
            if last and not one_way:
                journeys.append({"origin": away, "destination": home, "depart_on": last})
        if "accommodation" in parts and last:
            stays.append({"place": away, "check_in": first, "check_out": last})
        party = {name: data.pop(name) for name in ("adults", "children", "child_ages")}
        budgets = ("total_budget", "flight_budget", "accommodation_budget", "nightly_budget")
        limits = {name: data.pop(name) for name in ("cabin", "max_stops", "min_stars", *budgets)}
        return data | {"party": party, "journeys": journeys, "stays": stays, "limits": limits}
