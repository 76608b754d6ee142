"""The form for the travellers. Its fields are named by their paths in the JSON API's body."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import date
from functools import cache
from typing import Any

from api.pages.forms import Form
from api.pages.rendering import say
from tripagent.desk import Happening
from tripagent.domain.language import Language
from tripagent.domain.options import TripOption
from tripagent.domain.request import TripRequest
from tripagent.locales.phrasebook import LOCALES

EARLIEST_BIRTH = date(1900, 1, 1)
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}


def choice_in(form: Form, request: TripRequest, option: TripOption | None) -> dict[str, Any]:
    """What was typed, laid out as the body of `book`."""
    with_passport = bool(option and needs_passports(option))
    people = [f"travellers.{index}" for index in range(request.party.size)]
    return {
        "option_id": option and option.id,
        "travellers": [_traveller(form, person, with_passport) for person in people],
        "phone": re.sub(r"^00", "+", form.value("phone")),
    }


def needs_passports(option: TripOption) -> bool:
    return any(flights.offer.needs_passports for flights in option.flights)


def _traveller(form: Form, person: str, with_passport: bool) -> dict[str, Any]:
    details: dict[str, Any] = {
        name: " ".join(form.value(f"{person}.{name}").split())
        for name in ("given_name", "family_name", "born_on", "gender")
    }
    if with_passport:
        details["passport"] = {
            "number": re.sub(r"[\s-]", "", form.value(f"{person}.passport.number")),
            "country": form.value(f"{person}.passport.country"),
            "expires_on": form.value(f"{person}.passport.expires_on"),
        }
    return details


def names_given_before(history: Sequence[Happening]) -> Form:
    """Spares retyping after a lost offer. Whoever has the link sees no birthday or passport."""
    parties = [each.gist.travellers for each in history if each.gist.travellers]
    form = Form()
    for index, traveller in enumerate(parties[-1] if parties else ()):
        form.typed[f"travellers.{index}.given_name"] = traveller.given_name
        form.typed[f"travellers.{index}.family_name"] = traveller.family_name
    return form


def roles(request: TripRequest) -> list[str]:
    """Who each block of the form is for."""
    language = request.language
    children = [say(language, "child_aged", age=age) for age in request.party.child_ages]
    children += [say(language, "child")] * (request.party.children - len(children))
    return [say(language, "adult")] * request.party.adults + children


@cache
def countries(language: Language) -> list[tuple[str, str]]:
    names = LOCALES[language].territories.items()
    known = [(code, name) for code, name in names if code.isalpha() and code not in _NOT_COUNTRIES]
    return sorted(known, key=lambda country: unicodedata.normalize("NFD", country[1]))
