"""Lets a language model fill what the grammar left open, and believes only what the text bears out.

A suggestion counts if the grammar read nothing for its field, has no doubt of its own about it,
and left over the very words or figures that the suggestion rests on. So a model can give a role
to something that the traveller wrote, and cannot bring in anything else.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import cache
from typing import Any, Protocol

from babel.dates import get_month_names
from pydantic import BaseModel, ConfigDict, Field

from tripagent.domain.criteria import LARGEST_BUDGET
from tripagent.domain.request import Place
from tripagent.places import find_places
from tripagent.places.spelling import fold
from tripagent.reading.budgets import BUDGETS
from tripagent.reading.calendar_days import readings
from tripagent.reading.dates import When
from tripagent.reading.draft import Draft
from tripagent.reading.legs import REPLACED, has_legs
from tripagent.reading.names import POSSIBLE
from tripagent.reading.patterns import Pattern, Terms

MONTH_LANGUAGES = ("fr", "de", "it", "pt", "nl", "ca")
"""Whose month names can bear out a date, though the grammar does not read these languages."""


def _require_every_field(schema: dict[str, Any]) -> None:
    schema["required"] = list(schema["properties"])


class Suggestion(BaseModel):
    """What a trip request says. Null for anything that it does not say."""

    # Told that a field may be left out, a small model leaves out all but the last.
    model_config = ConfigDict(json_schema_extra=_require_every_field)

    origin: str | None = Field(None, description="The city to leave from, as written.")
    destination: str | None = Field(None, description="The city to go to, as written.")
    depart_on: date | None = None
    return_on: date | None = None
    total_budget: float | None = Field(None, description="The most to pay for the whole trip.")
    flight_budget: float | None = Field(None, description="The most to pay for the flights.")
    accommodation_budget: float | None = Field(None, description="The most for the whole stay.")


class GapFiller(Protocol):
    async def suggest(self, text: str, today: date) -> Suggestion:
        """Raises `NoSuggestion` if the model is slow, down or makes no sense."""


class NoSuggestion(Exception):
    """The request is read without the model."""


@dataclass(frozen=True)
class Leftovers:
    """What the text holds that the grammar gave no role to."""

    places: frozenset[Place]
    days: frozenset[date]
    amounts: frozenset[Decimal]

    def can_fill(self, field: str) -> frozenset[object]:
        if field in BUDGETS:
            return self.amounts
        return self.days if field.endswith("_on") else self.places


async def fill_gaps(filler: GapFiller, terms: Terms, draft: Draft) -> str | None:
    """Says what the model did, or None if it could have added nothing."""
    leftovers = _leftovers(terms, draft)
    gaps = [field for field in _open_fields(draft) if leftovers.can_fill(field)]
    if not gaps:
        return None
    try:
        suggestion = await filler.suggest(terms.text, draft.today)
    except NoSuggestion as failure:
        return f"Read without the model: {failure}."
    offered = {field: getattr(suggestion, field) for field in gaps}
    values = {field: _value(given) for field, given in offered.items() if given is not None}
    claims = list(values.values())
    filled = {
        field: value
        for field, value in values.items()
        if value in leftovers.can_fill(field) and claims.count(value) == 1
    }
    draft.read.update(filled)
    said = f"The model filled in {', '.join(filled) or 'nothing'}."
    refused = [field for field in values if field not in filled]
    return f"{said} Not borne out by the text: {', '.join(refused)}." if refused else said


def _open_fields(draft: Draft) -> Iterator[str]:
    parts = draft.criteria().parts
    unwanted = set()
    if "flights" not in parts:
        unwanted |= {"origin", "flight_budget"}
    if "accommodation" not in parts:
        unwanted |= {"accommodation_budget", *(["return_on"] if draft["one_way"] else [])}
    if has_legs(draft):
        unwanted |= {*REPLACED}
    if draft["nights"] is not None or draft["depart_until"]:
        unwanted.add("return_on")
    for field in Suggestion.model_fields:
        if draft[field] is None and field not in {*draft.questions, *unwanted}:
            yield field


def _value(given: str | date | float) -> object:
    if isinstance(given, str):
        places = find_places(given[:200])
        return places[0] if len(places) == 1 else None
    if isinstance(given, date):
        return given
    if not 0 < given <= LARGEST_BUDGET:
        return None
    return Decimal(int(given) if given == int(given) else str(given))


_RULED_OUT = Pattern("[not via person near] [^pause piece]{0,3}")
_COUNTED = Pattern("dash? counted")
_A_WORD = Pattern("[word name place]")
_DAY_AND_WORD = Pattern("day stop? of? [word name] (of? year)?")


def _leftovers(terms: Terms, draft: Draft) -> Leftovers:
    taken = {draft["origin"], draft["destination"]}
    names = [it for it in terms.tagged("name") if it[1].capitalised and it[1].doubt <= POSSIBLE]
    places = {
        name.places[0]
        for at, name in terms.tagged("place") + names
        if len(name.places) == 1 and not _RULED_OUT.precedes(terms, at)
    }
    days = set(_foreign_dates(terms, draft.today))
    return Leftovers(frozenset(places - taken), frozenset(days), frozenset(_loose_amounts(terms)))


def _loose_amounts(terms: Terms) -> Iterator[Decimal]:
    """Not "5500 points" or "Boeing 737", unless the words around are in another language."""
    foreign = len(terms.tagged("word")) > len(terms) / 3
    for at, number in terms.tagged("large"):
        labelled = _A_WORD.precedes(terms, at) or _A_WORD.follows(terms, at)
        if not _COUNTED.follows(terms, at) and (foreign or not labelled):
            yield Decimal(number)


def _foreign_dates(terms: Terms, today: date) -> Iterator[date]:
    for start, end in _DAY_AND_WORD.spans(terms):
        months = (_months().get(fold(terms.quote(at))) for at in range(start + 1, end))
        if month := next(filter(None, months), None):
            year = terms[end - 1].meanings.get("year")
            yield from readings(When(terms[start]["day"], month, year), today, today, True)


@cache
def _months() -> dict[str, int]:
    return {
        fold(name): number
        for language in MONTH_LANGUAGES
        for number, name in get_month_names("wide", "stand-alone", language).items()
    }
