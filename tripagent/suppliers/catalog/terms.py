"""The cells that state a fare's or a room's terms, as people write them in English or Spanish."""

import re
from typing import NamedTuple

from tripagent.places.spelling import fold
from tripagent.suppliers.catalog import numbers
from tripagent.suppliers.catalog.rows import NEVER_FREE
from tripagent.suppliers.catalog.tables import BadRow

MOST_NOTICE_DAYS = 730

_YES = re.compile(
    r"y(es)?|si?|t(rue)?|verdadero|1([.,]0+)?|[✓✔☑]|inclu(ded|id[oa])|re(fund|embols)able"
)
_NO = re.compile(
    r"no?|f(alse|also)?|0([.,]0+)?|[✗✘☐]|no[nt]?[ -]?(inclu(ded|id[oa])|re(fund|embols)able)"
)
_BAGS = re.compile(r"(.+?) ?(?:pcs?|pieces?|bags?|maletas?|piezas?|[x×] ?\d+ ?(?:kg|lbs?))?")
_DAYS = re.compile(r"(.+?) ?(?:d|days?|dias?)?")
_AIRLINE = "[A-Z][A-Z0-9]|[0-9][A-Z]"
_FLIGHT_NUMBER = re.compile(rf"\b({_AIRLINE})?[ -]?(\d{{1,4}}[A-Z]?)\b")
_DEGREES = re.compile(r"([+-]?\d{1,3}(?:[.,]\d+)?) ?[°º]? ?([NSEWO]?)")


class Airlines(NamedTuple):
    """As a leg has them."""

    numbers: tuple[str, ...]
    airlines: tuple[str, ...]
    operators: tuple[str, ...]


def yes_or_no(text: str) -> bool:
    word = fold(text).removesuffix(".")
    if _YES.fullmatch(word) or _NO.fullmatch(word):
        return not _NO.fullmatch(word)
    raise BadRow("is not yes or no")


def bags(text: str) -> int:
    word = fold(text)
    if _YES.fullmatch(word) or _NO.fullmatch(word):
        return int(yes_or_no(word))
    count = numbers.count(_bare(_BAGS, word))
    if count > 9:
        raise BadRow("is too many; give the number of bags, not their weight")
    return count


def notice_days(text: str) -> int:
    word = fold(text)
    if not word[:1].isdigit():
        if _NO.fullmatch(word):
            return NEVER_FREE
        raise BadRow("is not a number of days, or no")
    if (days := numbers.count(_bare(_DAYS, word))) > MOST_NOTICE_DAYS:
        raise BadRow(f"is over {MOST_NOTICE_DAYS} days")
    return days


def _bare(with_unit: re.Pattern[str], text: str) -> str:
    return found[1] if (found := with_unit.fullmatch(text)) else text


def is_airline_code(text: str) -> bool:
    return bool(re.fullmatch(_AIRLINE, text.upper()))


def airlines(airline: str, flight_number: str) -> Airlines:
    """The airline is the column's, or else the numbers'. A bare number takes the last code."""
    stated = [airline.upper()] if is_airline_code(airline) else []
    written = flight_number.upper()
    if not written or re.search(r"\w", _FLIGHT_NUMBER.sub("", written)):
        return Airlines((flight_number,) if written else (), tuple(stated), ())
    codes, numbered = list(stated), []
    for code, digits in _FLIGHT_NUMBER.findall(written):
        codes += [code] if code else []
        numbered.append((codes[-1] if codes else "") + digits)
    every = tuple(dict.fromkeys(codes))
    # One flight under another airline's number is a code share; several may be a connection.
    sellers = every[:1] if len(numbered) == 1 else every
    return Airlines(tuple(numbered), sellers, every[len(sellers) :])


def latitude(text: str) -> float:
    return _degrees(text, 90, "N", "S")


def longitude(text: str) -> float:
    return _degrees(text, 180, "E", "WO")


def _degrees(text: str, most: int, plus: str, minus: str) -> float:
    found = _DEGREES.fullmatch(text.upper().replace("−", "-"))
    if (
        found
        and found[2] in plus + minus
        and abs(value := float(found[1].replace(",", "."))) <= most
    ):
        return -abs(value) if found[2] and found[2] in minus else value
    raise BadRow(f"is not in decimal degrees from -{most} to {most}")
