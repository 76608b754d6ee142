"""Turns the names of a declaration into labels for people and ids for machines."""

import re
from collections.abc import Iterable

_BETWEEN_WORDS = re.compile(r"[_\s]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def printable(name: str) -> str:
    """The name on one line and without control characters, which XML cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in name)


def phrase(name: str) -> str:
    """`PayOrder` and `pay_order` both read "pay order"; `ParseXML` reads "parse XML"."""
    words = [word for word in _BETWEEN_WORDS.split(printable(name)) if word]
    return " ".join(w if len(w) > 1 and w.isupper() else w.lower() for w in words) or "unnamed"


def sentence(name: str) -> str:
    text = phrase(name)
    return text[0].upper() + text[1:]


def claim(guards: Iterable[str]) -> str:
    """Such as "Was offered, needs approval"."""
    text = ", ".join(map(phrase, guards))
    return text[:1].upper() + text[1:]


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def identifier(name: str) -> str:
    """A valid XML id. It is the name itself where that is one; different names never share one."""
    return re.sub(r"^[0-9]|[^A-Za-z0-9_]", lambda found: f"_.{ord(found[0]):x}.", name) or "_."
