"""What a trip asks for: as far as it was understood, and in full."""

from datetime import date
from decimal import Decimal

from pydantic import model_validator

from api.http.answers.answer import Answer, Partial
from tripagent.domain import criteria, request
from tripagent.domain.language import Language
from tripagent.domain.request import Cabin, Part


class Place(Answer):
    name: str
    country: str
    code: str
    airports: tuple[str, ...]


class TripRequest(Partial):
    """Budgets are for the whole party, in `currency`. All limits are inclusive."""

    origin: Place | None
    destination: Place
    depart_on: date
    return_on: date | None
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

    @model_validator(mode="before")
    @classmethod
    def _flat(cls, value: object) -> object:
        return criteria.Criteria.of(value) if isinstance(value, request.TripRequest) else value


class Criteria(Partial):
    """What was understood. Whatever was not stated is None."""

    origin: Place | None = None
    destination: Place | None = None
    depart_on: date | None = None
    return_on: date | None = None
    one_way: bool | None = None
    adults: int | None = None
    children: int | None = None
    child_ages: tuple[int, ...] | None = None
    cabin: Cabin | None = None
    max_stops: int | None = None
    min_stars: int | None = None
    currency: str | None = None
    total_budget: Decimal | None = None
    flight_budget: Decimal | None = None
    accommodation_budget: Decimal | None = None
    nightly_budget: Decimal | None = None
    include: tuple[Part, ...] | None = None
    wishes: str | None = None
    language: Language | None = None


class Question(Answer):
    """What the traveller must still say, in their language, and the field that answers it."""

    field: str
    question: str


class Interpretation(Answer):
    criteria: Criteria
    email: str | None
    questions: tuple[Question, ...]
