"""A request before it is complete: as stated, as understood, and what is still to be asked."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Self

from babel.numbers import is_currency
from pydantic import AfterValidator, ConfigDict, Field, StringConstraints

from tripagent.domain.language import Language
from tripagent.domain.request import Cabin, Journey, Limits, Part, Party, Place, Stay, TripRequest
from tripagent.domain.text import printable
from tripagent.domain.value import Value

LARGEST_BUDGET = Decimal(10) ** 12
OLDEST_CHILD = 17
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2999, 12, 31)
"""Far enough from the calendar's ends that no sum of days overflows."""


def _known_currency(code: str) -> str:
    if not is_currency(code) or code in {"XXX", "XTS"}:
        raise ValueError("give an ISO 4217 currency code, such as USD or EUR")
    return code


def _each_once(parts: tuple[Part, ...]) -> tuple[Part, ...]:
    return tuple(sorted(set(parts), reverse=True))


_Name = Annotated[str, StringConstraints(max_length=200), AfterValidator(printable)]
_Code = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, max_length=3)]
_Day = Annotated[date, Field(ge=FIRST_DAY, le=LAST_DAY)]
_Age = Annotated[int, Field(ge=0, le=OLDEST_CHILD)]
_Budget = Annotated[Decimal, Field(ge=Decimal("0.01"), le=LARGEST_BUDGET, max_digits=30)]
_Parts = Annotated[tuple[Part, ...], Field(min_length=1), AfterValidator(_each_once)]
_Wishes = Annotated[str, StringConstraints(max_length=4000), AfterValidator(printable)]


class StatedPlace(Value):
    """A place in the form in which it comes out, so that an answer can be posted back."""

    model_config = ConfigDict(extra="forbid")

    name: _Name
    country: _Code
    code: _Code
    airports: tuple[_Code, ...] = Field(min_length=1, max_length=20)


class StatedCriteria(Value):
    """Criteria given field by field. They win over whatever the question says."""

    model_config = ConfigDict(extra="forbid")

    origin: _Name | StatedPlace | None = Field(None, description="A city, airport or IATA code.")
    destination: _Name | StatedPlace | None = None
    depart_on: _Day | None = None
    return_on: _Day | None = Field(None, description="The flight home, or the check-out.")
    one_way: bool | None = None
    # A party that is merely too large gets a question, in the traveller's language.
    adults: int | None = Field(None, ge=1, le=1000)
    children: int | None = Field(None, ge=0, le=1000)
    child_ages: tuple[_Age, ...] | None = Field(None, max_length=100)
    cabin: Cabin | None = None
    max_stops: int | None = Field(None, ge=0, le=9)
    min_stars: int | None = Field(None, ge=0, le=5)
    currency: Annotated[_Code, AfterValidator(_known_currency)] | None = None
    total_budget: _Budget | None = Field(None, description="Like every budget, for the party.")
    flight_budget: _Budget | None = None
    accommodation_budget: _Budget | None = None
    nightly_budget: _Budget | None = None
    include: _Parts | None = Field(None, description="Both by default; flights alone if one way.")
    wishes: _Wishes | None = None
    language: Language | None = None


class Criteria(Value):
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

    @property
    def parts(self) -> tuple[Part, ...]:
        """`include`, or else its default."""
        return self.include or (("flights",) if self.one_way else ("flights", "accommodation"))

    @classmethod
    def of(cls, request: TripRequest) -> Self:
        """The request, laid out flat as callers state it."""
        wanted: dict[Part, object] = {"flights": request.journeys, "accommodation": request.stays}
        return cls(
            origin=request.origin,
            destination=request.destination,
            depart_on=request.depart_on,
            return_on=request.return_on,
            one_way=request.one_way,
            currency=request.currency,
            include=tuple(part for part, some in wanted.items() if some),
            wishes=request.wishes,
            language=request.language,
            **dict(request.party),
            **dict(request.limits),
        )

    def request(self, default_currency: str) -> TripRequest:
        """With defaults for what was not stated. Places and dates have none, and must be there."""
        return TripRequest(
            party=Party(**self._given(*Party.model_fields)),
            journeys=self._journeys() if "flights" in self.parts else (),
            stays=self._stays() if "accommodation" in self.parts else (),
            limits=Limits(**self._given(*Limits.model_fields)),
            currency=self.currency or default_currency,
            **self._given("wishes", "language"),
        )

    def _journeys(self) -> tuple[Journey, ...]:
        home, away = self.origin, self.destination
        if not (home and away and self.depart_on):
            raise ValueError("flights need an origin, a destination and a day")
        out = Journey(origin=home, destination=away, depart_on=self.depart_on)
        if self.one_way or self.return_on is None:
            return (out,)
        return out, Journey(origin=away, destination=home, depart_on=self.return_on)

    def _stays(self) -> tuple[Stay, ...]:
        if not (self.destination and self.depart_on and self.return_on):
            raise ValueError("a stay needs a destination, a check-in and a check-out")
        return (Stay(place=self.destination, check_in=self.depart_on, check_out=self.return_on),)

    def _given(self, *names: str) -> dict[str, Any]:
        return {name: value for name in names if (value := getattr(self, name)) is not None}


class Question(Value):
    """What the traveller must still say, in their language, and the field that answers it."""

    field: str
    question: str
