"""Numbers and prices as people write them. A doubtful one is decided by its column, or refused."""

import re
from collections.abc import Callable, Iterable
from decimal import Decimal
from functools import cache

from babel.numbers import get_currency_precision, list_currencies

from tripagent.domain.money import Money
from tripagent.suppliers.catalog.tables import BadRow

MAX_PRICE = 10**12

_GROUP_SPACE = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_DOUBTFUL = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")
_WITH_MARK = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?([eE][+-]?\d{1,2})?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d*)?([eE][+-]?\d{1,2})?"),
}
_PRICE = re.compile(r"([^\d.,+-]*)([+-]?[\d.,].*?)([^\d.,]*)")
_SYMBOLS = {
    "€": "EUR",
    "£": "GBP",
    "₩": "KRW",
    "₹": "INR",
    "US$": "USD",
    "R$": "BRL",
    "S/": "PEN",
    "¥": "JPY CNY",
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU DOP",
}


def number(text: str, mark: Callable[[], str | None] = lambda: None) -> Decimal:
    """`mark` is asked for the decimal mark only if the text leaves it open, as 1.234 does."""
    digits = _GROUP_SPACE.sub("", text).removeprefix("+")
    if digits.startswith("-"):
        raise BadRow("is negative")
    marks = _possible_marks(digits)
    if not marks:
        raise BadRow("is not a number")
    decimal_mark = mark() if _DOUBTFUL.fullmatch(digits) else marks[0]
    if decimal_mark is None:
        raise BadRow("could hold thousands or decimals; write it with no thousands separator")
    return with_mark(digits, decimal_mark)


def with_mark(digits: str, decimal_mark: str) -> Decimal:
    return Decimal(digits.replace("," if decimal_mark == "." else ".", "").replace(",", "."))


def _possible_marks(digits: str) -> list[str]:
    if len(digits) > 40 or not re.match(r"[.,]?\d", digits):
        return []
    return [mark for mark, pattern in _WITH_MARK.items() if pattern.fullmatch(digits)]


def decimal_mark_of(prices: Iterable[str]) -> str | None:
    """The mark that these prices show beyond doubt, if they agree."""
    parts = (_PRICE.fullmatch(text.strip()) for text in prices)
    readings = (_possible_marks(_GROUP_SPACE.sub("", part[2]).strip()) for part in parts if part)
    shown = {marks[0] for marks in readings if len(marks) == 1}
    return shown.pop() if len(shown) == 1 else None


def count(text: str, least: int = 0) -> int:
    value = number(text)
    if value != value.to_integral_value() or not least <= value < 10**9:
        raise BadRow(f"is not a whole number from {least} up")
    return int(value)


def currency_code(text: str) -> str:
    code = text.upper()
    meant = _SYMBOLS.get(code, code)
    if meant not in _currencies():
        raise BadRow("is not a currency code such as USD or EUR")
    return meant


def is_currency_sign(text: str) -> bool:
    return text in _SYMBOLS or text in _currencies()


def price(
    text: str, stated: str | None, default: str, mark: Callable[[], str | None]
) -> tuple[Decimal, str]:
    found = money(text, stated, default, mark)
    if not found.amount:
        raise BadRow("is not above zero")
    return found.amount, found.currency


def money(text: str, stated: str | None, default: str, mark: Callable[[], str | None]) -> Money:
    """A sign beside the amount must agree with the stated currency."""
    parts = _PRICE.fullmatch(text)
    if parts is None:
        raise BadRow("is not a number")
    sign = (parts[1] + parts[3]).strip().upper()
    currency = _signed(sign, stated, default) if sign else stated or default

    amount = number(parts[2].strip(), lambda: _mark_in(parts[2], currency, mark()))
    if amount >= MAX_PRICE:
        raise BadRow("is too large")
    return Money.of(amount, currency)


def _mark_in(doubtful: str, currency: str, shown: str | None) -> str | None:
    """The decimal mark for a price such as 1.234, given the one that its column shows."""
    separator, other = (".", ",") if "." in doubtful else (",", ".")
    match get_currency_precision(currency):
        case 0:  # 45.990 pesos beside 112.50 dollars must not become 46
            return None if shown == separator else other
        case 3 if separator == ".":
            return shown or separator
    return shown


def _signed(sign: str, stated: str | None, default: str) -> str:
    meanings = _SYMBOLS.get(sign, sign).split()
    if not _currencies().issuperset(meanings):
        raise BadRow("is not a number")
    if stated and stated not in meanings:
        raise BadRow(f"contradicts the currency {stated}")
    if stated or len(meanings) == 1:
        return stated or meanings[0]
    if default not in meanings:
        raise BadRow(f"does not say which currency {sign} is; add a currency column")
    return default


@cache
def _currencies() -> frozenset[str]:
    return frozenset(list_currencies())
