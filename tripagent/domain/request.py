"""A complete, valid request: what the searches are run for."""

from datetime import date
from decimal import Decimal
from typing import Literal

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


class TripRequest(Value):
    """Budgets are for the whole party, in `currency`. All limits are inclusive."""

    origin: Place | None
    """None only when no flights are wanted."""
    destination: Place
    depart_on: date
    return_on: date | None
    """The day of the flight home, or of checking out. None for a one-way flight with no stay."""
    one_way: bool = False
    adults: int = 1
    children: int = 0
    child_ages: tuple[int, ...] = ()
    cabin: Cabin = "economy"
    max_stops: int | None = None
    min_stars: int | None = None
    currency: str
    total_budget: Decimal | None = None
    flight_budget: Decimal | None = None
    accommodation_budget: Decimal | None = None
    nightly_budget: Decimal | None = None
    include: tuple[Part, ...] = ("flights", "accommodation")
    wishes: str | None = None
    language: Language = "en"

    @property
    def party_size(self) -> int:
        return self.adults + self.children

    @property
    def wants_flights(self) -> bool:
        return "flights" in self.include

    @property
    def wants_accommodation(self) -> bool:
        return "accommodation" in self.include
