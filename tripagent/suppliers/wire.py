"""What the live suppliers' replies have in common."""

import hashlib
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError

Amount = Annotated[Decimal, Field(ge=0, lt=10**12)]
Price = Annotated[Decimal, Field(gt=0, lt=10**12)]
Currency = Annotated[str, StringConstraints(pattern=r"^[A-Z]{3}$")]
Id = Annotated[str, StringConstraints(min_length=1)]


class Wire(BaseModel):
    """The part of a reply that we use. Other fields may come and go."""

    model_config = ConfigDict(
        frozen=True, hide_input_in_errors=True, coerce_numbers_to_str=True, defer_build=True
    )


def why_unreadable(error: ValueError) -> str:
    if not isinstance(error, ValidationError):
        return str(error)
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'entry'}: {first['msg']}"


def fingerprint(*terms: object) -> str:
    """An id that any search gives to the same thing. Waiting trips rely on it never changing."""
    return hashlib.sha256("\x1f".join(map(str, terms)).encode()).hexdigest()[:20]
