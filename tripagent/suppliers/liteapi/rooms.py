"""What a rate's board and name tell of breakfast, and of strangers in the room."""

import re

from tripagent.places.spelling import name_key

WITH_BREAKFAST = ("BB", "BB1", "BB2", "BB3", "BI", "BDI", "BLI", "HB", "FB", "AI", "TI")
_WITHOUT_BREAKFAST = frozenset({"RO", "LI", "DI", "LDI"})
_FOR_SO_MANY = re.compile(r"BB([1-9])")
_SAYS_BREAKFAST = re.compile(r"(bed (and )?)?breakfast( included)?")

_DORMITORY = re.compile(
    r"\b(dorms?|dormitory|dortoir|schlafsaal|capsule|shared (room|accommodation)"
    r"|(habitacion|dormitorio) compartid[ao]|bed (mixed|female|male))\b"
    r"|^((1|one|single|bunk) )*bed in\b|^cama en\b"
)
_ALL_OF_IT = re.compile(r"\b(private|entire|whole) (\d+ beds? )?(dorm|dormitory)\b")


def has_breakfast(board_type: str | None, board_name: str | None, guests: int) -> bool | None:
    """For everyone in the room: `BB1` is breakfast for one. `guests` is 0 if it is not stated."""
    code = (board_type or "").upper()
    if counted := _FOR_SO_MANY.fullmatch(code):
        return int(counted[1]) >= guests if guests else None
    if code in WITH_BREAKFAST or _SAYS_BREAKFAST.fullmatch(name_key(board_name or "")):
        return True
    return False if code in _WITHOUT_BREAKFAST else None


def is_shared(room: str) -> bool | None:
    """LiteAPI has no field for it, so the name must tell. A shared bathroom does not count."""
    key = name_key(room)
    return bool(_DORMITORY.search(key) and not _ALL_OF_IT.search(key)) if key else None
