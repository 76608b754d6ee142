"""A complete, valid request: what the searches are run for."""

from datetime import date
from decimal import Decimal
from typing import Any, Literal, Self

from tripagent.domain.language import Language
from tripagent.domain.value import Value

Cabin = Literal["economy", "premium_economy", "business", "first"]
Part = Literal["flights", "accommodation"]

MAX_TRAVELLERS = 9
MAX_NIGHTS = 90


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

    @property
    def size(self) -> int:
        return self.adults + self.children


class Journey(Value):
    """A way to be flown. An offer has one leg for each."""

    origin: Place
    destination: Place
    depart_on: date


class Stay(Value):
    """Nights to be spent in one place. A flight that lands on another day moves the check-in."""

    place: Place
    check_in: date
    check_out: date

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
    def return_on(self) -> date | None:
        """The day of the flight home, or of checking out. None for one flight with no stay."""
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
