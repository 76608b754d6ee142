"""Text that comes from outside."""

import re

# Spaces, control characters, line separators, overrides of the writing direction, lone surrogates.
_GAP = re.compile(r"[\x00-\x20\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]+")


def one_line(text: str) -> str:
    """Someone else's words, unable to start a line of their own or to reorder ours."""
    return _GAP.sub(" ", text).strip()


def printable(text: str) -> str:
    """What someone stated, without invisible characters and with plain spaces only.

    A request's `Idempotency-Key` is held against the result, so this must not change.
    """
    return " ".join("".join(char if char.isprintable() else " " for char in text).split())
