"""The form for the travellers. Its fields are named by their paths in the JSON API's body."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any, Self

from api.pages.drafts import Draft
from api.pages.forms import Form
from api.pages.rendering import say
from tripagent.desk import Desk, Particulars, Visit
from tripagent.domain.language import Language
from tripagent.domain.options import TripOption
from tripagent.domain.request import TripRequest
from tripagent.domain.travellers import Passport, Traveller
from tripagent.locales.phrasebook import LOCALES

EARLIEST_BIRTH = date(1900, 1, 1)
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
_NAMES = ("given_name", "family_name")
_SHOWN_AGAIN = (*_NAMES, "gender")
_DETAILS = (*_SHOWN_AGAIN, "born_on", *(f"passport.{name}" for name in Passport.model_fields))


@dataclass(frozen=True, slots=True)
class Block:
    """The part of the form that is for one traveller."""

    path: str
    role: str
    seat: str
    """Such as `child.0`. Unlike `path`, it stays the same if an adult joins the party."""
    on_file: Traveller | None
    """Who had this seat in a booking that fell through."""


@dataclass(frozen=True, slots=True)
class BookingForm:
    blocks: tuple[Block, ...]
    phone_on_file: str

    @classmethod
    async def of(cls, desk: Desk, visit: Visit, trip: Particulars) -> Self:
        history = await desk.history(visit) if trip.round > 1 and trip.options else []
        given = next((each.gist for each in reversed(history) if each.gist.travellers), None)
        blocks = _blocks(trip.request, given.travellers if given else ())
        return cls(tuple(blocks), given.phone if given else "")

    def filled_in(self, draft: Draft) -> dict[str, str]:
        """What this browser has typed, or else as much of what is on file as anyone may see."""
        names = _names_in_a_draft(self.blocks)
        typed = {name: draft[kept] for name, kept in names.items() if kept in draft}
        for block in self.blocks:
            if block.on_file and not any(name.startswith(f"{block.path}.") for name in typed):
                typed |= {f"{block.path}.{n}": getattr(block.on_file, n) for n in _SHOWN_AGAIN}
        return {"phone": self.phone_on_file} | typed

    def choice_in(self, form: Form, option: TripOption | None) -> dict[str, Any]:
        """What was typed, laid out as the body of `book`."""
        with_passport = bool(option and needs_passports(option))
        return {
            "option_id": option and option.id,
            "travellers": [_traveller(form, block, with_passport) for block in self.blocks],
            "phone": re.sub(r"^00", "+", form.value("phone")),
        }


def noting(form: Form, request: TripRequest, earlier: Draft) -> Draft:
    """The travellers in a posted form, laid over those of an earlier draft."""
    kept = {
        name: v for name, v in earlier.items() if name.startswith(("adult.", "child.", "phone"))
    }
    names = _names_in_a_draft(_blocks(request, ()))
    kept |= {seat: form.value(name) for name, seat in names.items() if name in form.typed}
    return {name: value for name, value in kept.items() if value}


def _names_in_a_draft(blocks: Iterable[Block]) -> dict[str, str]:
    names = {f"{b.path}.{name}": f"{b.seat}.{name}" for b in blocks for name in _DETAILS}
    return names | {"phone": "phone"}


def needs_passports(option: TripOption) -> bool:
    return any(flights.offer.needs_passports for flights in option.flights)


def _blocks(request: TripRequest, earlier: Sequence[Traveller]) -> Iterator[Block]:
    party, language = request.party, request.language
    ages: list[int | None] = [*party.child_ages, *[None] * (party.children - len(party.child_ages))]
    adults, children = list(earlier), []
    for age in ages:  # the API takes travellers in any order, so a child is told by their age
        child = next((each for each in adults if each.age_on(request.depart_on) == age), None)
        children.append(child)
        if child:
            adults.remove(child)
    for at in range(party.adults):
        adult = adults[at] if at < len(adults) else None
        yield Block(f"travellers.{at}", say(language, "adult"), f"adult.{at}", adult)
    for at, (age, child) in enumerate(zip(ages, children, strict=True)):
        role = say(language, "child") if age is None else say(language, "child_aged", age=age)
        yield Block(f"travellers.{party.adults + at}", role, f"child.{at}", child)


def _traveller(form: Form, block: Block, with_passport: bool) -> dict[str, Any]:
    def typed(name: str) -> str:
        return " ".join(form.value(f"{block.path}.{name}").split())

    details: dict[str, Any] = {name: typed(name) for name in (*_SHOWN_AGAIN, "born_on")}
    passport = {name: typed(f"passport.{name}") for name in Passport.model_fields}
    if with_passport:
        details["passport"] = passport | {"number": re.sub(r"[\s-]", "", passport["number"])}
    known = block.on_file
    if known and all(typed(name).casefold() == getattr(known, name).casefold() for name in _NAMES):
        details["born_on"] = details["born_on"] or known.born_on
        details["title"] = known.title if details["gender"] == known.gender else None
        if with_passport and known.passport and not any(passport.values()):
            details["passport"] = dict(known.passport)
    return details


@cache
def countries(language: Language) -> list[tuple[str, str]]:
    names = LOCALES[language].territories.items()
    known = [(code, name) for code, name in names if code.isalpha() and code not in _NOT_COUNTRIES]
    return sorted(known, key=lambda country: unicodedata.normalize("NFD", country[1]))
