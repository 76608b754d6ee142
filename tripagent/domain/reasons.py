"""Why something is so: a code with values, which `presenting.in_words` puts into any language."""

from datetime import date
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import Field, SerializeAsAny, StrictInt

from tripagent.domain.money import Money
from tripagent.domain.request import Place
from tripagent.domain.value import Value

Joint = Literal["and", "or", "semicolons", "sentences"]
_QUOTED = "reasons.quoted"


class Reason(Value):
    """Codes are stored, so a phrase keeps its key and its blanks for as long as trips do."""

    version = 2

    kind: Literal["reason"] = "reason"
    code: str
    """`topic.key`: the phrase `key` of `locales/<language>/<topic>.toml`."""
    values: dict[str, "Filling"] = Field(default_factory=dict)
    """What fills each of the phrase's blanks."""

    @classmethod
    def of(cls, code: str, /, **values: "Given") -> Self:
        return cls(code=code, values={name: _tagged(value) for name, value in values.items()})

    @classmethod
    def quoting(cls, text: str) -> Self:
        """Words that come with no code, such as a model's. They read the same in any language."""
        return cls.of(_QUOTED, text=text)

    @classmethod
    def together(cls, *reasons: "Reason | None") -> "Reason":
        """Those that are given, as one sentence after another."""
        given = [reason for reason in reasons if reason]
        if len(given) == 1:
            return given[0]
        if all(reason.code == _QUOTED for reason in given):
            # Prose was stored already joined, and replaying its parts must give the same again.
            return cls.quoting(" ".join(str(reason.values["text"]) for reason in given))
        return cls.of("reasons.together", reasons=Several.of(*given, joint="sentences"))

    @classmethod
    def upgrade(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Version 1 could not hold a `Town`."""
        return data


class Several(Value):
    version = 2

    kind: Literal["several"] = "several"
    members: tuple["Filling", ...]
    joint: Joint

    @classmethod
    def of(cls, *members: "Given", joint: Joint = "and") -> Self:
        return cls(members=tuple(map(_tagged, members)), joint=joint)

    @classmethod
    def upgrade(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Version 1 could not hold a `Town`."""
        return data


class Amount(Value):
    kind: Literal["amount"] = "amount"
    money: Money


class Day(Value):
    kind: Literal["day"] = "day"
    day: date


class Town(Value):
    kind: Literal["town"] = "town"
    place: Place


Given: TypeAlias = str | int | float | Money | date | Place | Several | Reason
_Tagged: TypeAlias = Annotated[Amount | Day | Town | Several | Reason, Field(discriminator="kind")]
# Left to itself, pydantic tries every member on every value: three times as slow for a whole trip.
Filling: TypeAlias = SerializeAsAny[
    Annotated[_Tagged | str | StrictInt | float, Field(union_mode="left_to_right")]
]
"""A `Given` as it is stored. In JSON, only a tag tells a date from a text that looks like one."""


def _tagged(value: Given) -> Filling:
    if isinstance(value, Money):
        return Amount(money=value)
    if isinstance(value, Place):
        return Town(place=value)
    return Day(day=value) if isinstance(value, date) else value


def from_prose(text: str | None) -> dict[str, Any] | None:
    """For an `upgrade`: text that was stored where a reason belongs, as a stored reason."""
    return None if text is None else {"kind": "reason", "code": _QUOTED, "values": {"text": text}}


Reason.model_rebuild()
Several.model_rebuild()
