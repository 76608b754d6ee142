"""One spelling for all the ways in which a name is typed."""

import re
import unicodedata

_LETTERS = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i", "æ": "ae", "œ": "oe", "þ": "th"}
)
_MARKS = re.compile("[\u0300-\u036f'’‘ʻʼ`]")
_WORD = re.compile(r"[^\W_]+")
ABBREVIATIONS = {"saint": "st", "sainte": "ste", "ft": "fort", "mt": "mount"}
AIRPORT_WORDS = frozenset(
    {"airport", "international", "intl", "regional", "municipal", "aeropuerto", "internacional"}
)


def fold(text: str) -> str:
    """Lower case, without accents or apostrophes."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text).casefold()).translate(_LETTERS)


def name_key(name: str) -> str:
    """What names are compared by: "Saint-Étienne" and "ST. ETIENNE" both give "st etienne"."""
    return " ".join(ABBREVIATIONS.get(word, word) for word in _WORD.findall(fold(name)))


def without_airport_words(key: str) -> str:
    """The part of an airport's name that tells it from others."""
    bare = " ".join(word for word in key.split() if word not in AIRPORT_WORDS)
    return bare.removeprefix("de ") if key.startswith("aeropuerto") else bare
