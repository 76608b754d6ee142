"""Whether a room's name tells of strangers in the room, for suppliers that do not say."""

import re

from tripagent.places.spelling import name_key

_DORMITORY = re.compile(
    r"\b(dorms?|dormitory|dortoir|schlafsaal|capsule|mehrbettzimmer|camerata"
    r"|shared (\d+ beds? |triple |quad\w* )?(room|accommodation)|(mixed|female|male) \d+ beds?"
    r"|(bed|bunk) in (an? )?\d+ beds?|habitacion (mixta|femenina|masculina)"
    r"|(habitacion|dormitorio|cuarto) compartid[ao]|dormitorio (mixto|femenino|masculino)"
    r"|bed (mixed|female|male))\b"
    r"|^((1|one|single|bunk) )*(bed|bunk) in\b|^(cama|litera) en\b"
)
_ALL_OF_IT = re.compile(
    r"\b((private|entire|whole) (\d+ beds? )?(dorm|dormitory|room)|habitacion privada)\b"
)


def is_shared(room: str) -> bool | None:
    """None for no name. A shared bathroom does not count, nor does the Spanish for a bedroom."""
    key = name_key(room)
    return bool(_DORMITORY.search(key) and not _ALL_OF_IT.search(key)) if key else None
