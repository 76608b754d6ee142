"""How callers write a time of day, an airline and a currency."""

import re
from datetime import time
from typing import Annotated

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, Field, PlainSerializer, WithJsonSchema

_HH_MM = "^([01][0-9]|2[0-3]):[0-5][0-9](:00)?$"


def _to_the_minute(given: object) -> object:
    """Seconds or a zone would be lost, since times are compared on the airport's clock."""
    written = given.isoformat() if isinstance(given, time) else given
    if not (isinstance(written, str) and re.fullmatch(_HH_MM, written)):
        raise ValueError("give a local time as HH:MM, from 00:00 to 23:59, with no zone")
    return written


TimeOfDay = Annotated[
    time,
    BeforeValidator(_to_the_minute),
    PlainSerializer(lambda clock: f"{clock:%H:%M}", return_type=str, when_used="json"),
    WithJsonSchema({"type": "string", "pattern": _HH_MM, "examples": ["18:00"]}),
]


def _airline(code: str) -> str:
    if not re.fullmatch("[A-Za-z0-9]{2}", code.strip()):
        raise ValueError("give an airline's IATA code of two characters, such as BA or U2")
    return code.strip().upper()


Airlines = Annotated[
    tuple[Annotated[str, AfterValidator(_airline)], ...],
    Field(max_length=100),
    AfterValidator(lambda codes: tuple(dict.fromkeys(codes))),
]


def known_currency(code: str) -> str:
    if not is_currency(code) or code in {"XXX", "XTS"}:
        raise ValueError("give an ISO 4217 currency code, such as USD or EUR")
    return code
