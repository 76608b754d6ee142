"""Dates and times as people write them. The order of day and month is never guessed."""

import re
from collections.abc import Callable, Iterable
from datetime import date, datetime, time, timedelta
from functools import cache

from babel.dates import get_day_names, get_month_names

from tripagent.locales.phrasebook import LOCALES
from tripagent.suppliers.catalog.tables import BadRow

_TIME = re.compile(
    r"(?:[\s,]+(?:at\s+)?|(?<=\d)T)(\d{1,2})(?::(\d\d)(?::(\d\d)(?:[.,]\d+)?)?|(?=\s*[ap]\.?\s?m))"
    r"\s*(?:([ap])\.?\s?m\.?)?\s*(?:UTC|GMT)?(Z|(?<=UTC)|(?<=GMT)|[+-]\d\d(?::?\d\d)?)?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?) ?(\d{1,2})\2 ?(\d{1,2})\.?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_SPREADSHEET_SERIAL = re.compile(r"([4-7]\d{4})(?:[.,](\d+))?")
_SPREADSHEET_DAY_ZERO = datetime.combine(date(1899, 12, 30), time())
_FILLERS = {"de", "del", "of", "st", "nd", "rd", "th"}
_NOT_A_DATE = "is not a date such as 2027-05-07"


class DoubtfulDate(Exception):
    """Day and month could be either way round, and nothing in the file says which."""


def moment(text: str, day_first: Callable[[], bool | None]) -> tuple[date, time | None]:
    """`day_first` is asked only if the text leaves the order open, as 05/07/2027 does."""
    try:
        day, clock = _moment(text, day_first)
    except ValueError:
        raise BadRow("is not a real date or time") from None
    if day.year < 1900:
        raise BadRow(_NOT_A_DATE)
    return day, clock


def _moment(text: str, day_first: Callable[[], bool | None]) -> tuple[date, time | None]:
    if serial := _SPREADSHEET_SERIAL.fullmatch(text):
        minutes = round(float(f"{serial[1]}.{serial[2] or 0}") * 24 * 60)
        whole = _SPREADSHEET_DAY_ZERO + timedelta(minutes=minutes)
        return whole.date(), whole.time() if serial[2] else None
    if clock := _TIME.search(text):
        return _day(text[: clock.start()], day_first), _time(*clock.groups())
    return _day(text, day_first), None


def _time(
    hour: str, minute: str | None, second: str | None, half: str | None, offset: str | None
) -> time:
    hours = int(hour)
    if half:
        if not 1 <= hours <= 12:
            raise ValueError
        hours = hours % 12 + 12 * (half.lower() == "p")
    zone = "" if offset is None else offset.upper() or "Z"
    return time.fromisoformat(f"{hours:02}:{minute or '00'}:{second or '00'}{zone}")


def _day(text: str, day_first: Callable[[], bool | None]) -> date:
    if (found := _YEAR_FIRST.fullmatch(text)) and (found[2] or len(text) == 8):
        return date(int(found[1]), int(found[3]), int(found[4]))
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second = int(found[1]), found[2], int(found[3])
        if mark == "-" and len(found[4]) == 2:
            raise BadRow("needs a year of four digits")
        order = _order_shown(first, second)
        if order is None:
            # Nobody who writes dots puts the month first.
            order = first == second or mark == "." or day_first()
        if order is None:
            raise DoubtfulDate
        return date(_year(found[4]), *((second, first) if order else (first, second)))
    return _day_in_words(text)


def _day_in_words(text: str) -> date:
    months, weekdays = _names()
    numbers = re.findall(r"\d+", text)
    words = [word for word in re.findall(r"[^\W\d]+", text.casefold()) if word not in _FILLERS]
    if len(words) == 2 and words[0] in weekdays:
        del words[0]
    if len(words) != 1 or words[0] not in months or len(numbers) != 2:
        raise BadRow(_NOT_A_DATE)
    day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
    if len(day) > 2 or len(year) not in (2, 4):
        raise BadRow(_NOT_A_DATE)
    return date(_year(year), months[words[0]], int(day))


def _year(digits: str) -> int:
    return int(digits) + (2000 if len(digits) == 2 else 0)


def _order_shown(first: int, second: int) -> bool | None:
    return first > 12 if max(first, second) > 12 else None


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """The order that these dates show beyond doubt, if they agree."""
    found = (_YEAR_LAST.match(text.strip()) for text in texts)
    pairs = [(int(each[1]), int(each[3])) for each in found if each]
    shown = {_order_shown(*pair) for pair in pairs if min(pair) <= 12 and max(pair) <= 31} - {None}
    return shown.pop() if len(shown) == 1 else None


@cache
def _names() -> tuple[dict[str, int], set[str]]:
    months: dict[str, int] = {}
    weekdays: set[str] = set()
    for locale in LOCALES.values():
        for number, name in get_month_names("wide", locale=locale).items():
            months |= dict.fromkeys((name.lower(), name.lower()[:3], name.lower()[:4]), number)
        for name in get_day_names("wide", locale=locale).values():
            weekdays |= {name.lower(), name.lower()[:3]}
    return months, weekdays
