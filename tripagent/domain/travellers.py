"""Who travels, and the traveller's choice."""

import re
import unicodedata
from datetime import date
from typing import Annotated, Literal

import phonenumbers
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StringConstraints

from tripagent.domain.money import Money
from tripagent.domain.options import TripOption
from tripagent.domain.reasons import Reason
from tripagent.domain.value import Value


def _dialable(phone: str) -> str:
    try:
        number = phonenumbers.parse(phone)
    except phonenumbers.NumberParseException:
        raise ValueError("give the number with its country code, such as +351912345678") from None
    if not phonenumbers.is_possible_number(number):
        raise ValueError(
            f"a number with the country code +{number.country_code} has another length"
        )
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def _printable(name: str) -> str:
    if any(unicodedata.category(char) in ("Cc", "Zl", "Zp") for char in name):
        raise ValueError("a name cannot hold line breaks or control characters")
    # Persian and Indic names need their joiners; other invisible characters came with a paste.
    kept = (c for c in name if c.isprintable() or c.isspace() or c in "\u200c\u200d")
    if not (name := " ".join("".join(kept).split())):
        raise ValueError("a name cannot be empty")
    return name


def _lower(text: object) -> object:
    return text.lower().removesuffix(".") if isinstance(text, str) else text


Phone = Annotated[str, StringConstraints(max_length=40), AfterValidator(_dialable)]
Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100),
    AfterValidator(_printable),
]


class Passport(Value):
    model_config = ConfigDict(extra="forbid")

    number: str = Field(pattern=r"^[A-Za-z0-9]{4,20}$", repr=False)
    country: Annotated[str, AfterValidator(str.upper)] = Field(
        pattern=r"^[A-Za-z]{2}$", description="The issuing country's ISO code."
    )
    expires_on: date


_OF_A_PASSPORT = {f"passport.{name}" for name in Passport.model_fields}
_OF_A_TRAVELLER = re.compile(r"travellers\.(\d{1,6})(?:\.(.+))?")


# It is stored, so a stricter rule belongs in `desk.details`, which judges what comes in.
class Traveller(Value):
    model_config = ConfigDict(extra="forbid")

    given_name: Name
    family_name: Name
    born_on: date = Field(ge=date(1900, 1, 1))
    gender: Annotated[Literal["f", "m"], BeforeValidator(_lower)]
    title: Annotated[Literal["mr", "ms", "mrs", "miss", "dr"], BeforeValidator(_lower)] | None = (
        None
    )
    passport: Passport | None = None

    def age_on(self, day: date) -> int:
        birthday_to_come = (day.month, day.day) < (self.born_on.month, self.born_on.day)
        return day.year - self.born_on.year - birthday_to_come


class TripSelection(Value):
    option: TripOption
    travellers: tuple[Traveller, ...]
    phone: str
    tolerance: Money | None = None
    """By how much the option's total may rise, in its currency."""


class Objection(Value):
    """Why a detail cannot be used. `field` is a path such as `travellers.0.given_name`."""

    field: str
    reason: Reason

    @property
    def named(self) -> Reason:
        """The field as a person would call it, such as "Traveller 1, date of birth"."""
        return name_of_field(self.field)


def name_of_field(path: str) -> Reason:
    if path in ("travellers", "phone"):
        return Reason.of(f"travellers.{path}")
    if not (found := _OF_A_TRAVELLER.fullmatch(path)):
        return Reason.quoting(_spelt_out(path))
    traveller, detail = Reason.of("travellers.traveller", number=int(found[1]) + 1), found[2]
    if detail is None:
        return traveller
    is_known = detail in Traveller.model_fields or detail in _OF_A_PASSPORT
    known = Reason.of(f"travellers.{detail.replace('.', '_')}")
    name = known if is_known else _spelt_out(detail)
    return Reason.of("travellers.detail", traveller=traveller, detail=name)


def _spelt_out(path: str) -> str:
    """`criteria.legs.1.depart_on` is "criteria, legs (number 2), depart_on"."""
    counted = re.sub(r"\.(\d{1,6})\b", lambda index: f" (number {int(index[1]) + 1})", path)
    return counted.replace(".", ", ")
