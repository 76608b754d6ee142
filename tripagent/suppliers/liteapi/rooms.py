"""What a rate's board tells of breakfast."""

import re

from tripagent.places.spelling import name_key

WITH_BREAKFAST = ("BB", "BB1", "BB2", "BB3", "BI", "BDI", "BLI", "HB", "FB", "AI", "TI")
_WITHOUT_BREAKFAST = frozenset({"RO", "LI", "DI", "LDI"})
_FOR_SO_MANY = re.compile(r"BB([1-9])")
_SAYS_BREAKFAST = re.compile(r"(bed (and )?)?breakfast( included)?")


def boards_with_breakfast(guests: int) -> list[str]:
    return [code for code in WITH_BREAKFAST if has_breakfast(code, None, guests)]


def has_breakfast(board_type: str | None, board_name: str | None, guests: int) -> bool | None:
    """For everyone in the room: `BB1` is breakfast for one. `guests` is 0 if it is not stated."""
    code = (board_type or "").upper()
    if counted := _FOR_SO_MANY.fullmatch(code):
        return int(counted[1]) >= guests if guests else None
    if code in WITH_BREAKFAST or _SAYS_BREAKFAST.fullmatch(name_key(board_name or "")):
        return True
    return False if code in _WITHOUT_BREAKFAST else None
