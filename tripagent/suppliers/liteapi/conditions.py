"""Turns a hotel's remarks, which are HTML or plain text, into lines of plain text."""

import re
from collections.abc import Iterable, Iterator
from html.parser import HTMLParser

_LONGEST = 20_000
"""In characters of one remark. A longer one is cut, and ends in an ellipsis."""
_BLOCKS = frozenset({"br", "div", "h1", "h2", "h3", "h4", "h5", "h6", "li", "ol", "p", "tr", "ul"})
_CELLS = frozenset({"td", "th"})
_UNSEEN = frozenset({"script", "style"})
_NO_TAG = re.compile(r"<(?!/?[a-z][a-z0-9:]*(\s[^<>]*)?/?>|!--)", re.IGNORECASE)
"""As in `<desk@hotel.example>`, which the parser would swallow."""
_LEAST_AGE = re.compile(
    r"(?:minimum check.?in age|minimum age (?:at|for|to|of) check.?in)\D{0,20}(\d\d)\b"
    r"|must be (?:at least )?(\d\d)\b[a-z +]{0,30} to check.?in",
    re.IGNORECASE,
)


def conditions(*remarks: object) -> tuple[str, ...]:
    """Each line once. Remarks come in any shape, and none may make a booking unreadable."""
    return tuple(dict.fromkeys(line for text in _texts(list(remarks)) for line in _lines(text)))


def least_age(stated: Iterable[str]) -> int:
    """For checking in, if the conditions put it in one of the usual ways. Otherwise 0."""
    found = (match for line in stated for match in _LEAST_AGE.finditer(line))
    return max((int(match[1] or match[2]) for match in found), default=0)


def _texts(remark: object) -> Iterator[str]:
    if isinstance(remark, str):
        yield remark if len(remark) <= _LONGEST else f"{remark[:_LONGEST]}…"
    elif isinstance(remark, list | dict):
        for part in remark.values() if isinstance(remark, dict) else remark:
            yield from _texts(part)


def _lines(markup: str) -> Iterator[str]:
    reader = _Reader()
    reader.feed(_NO_TAG.sub("&lt;", markup))
    reader.close()
    for line in "".join(reader.text).splitlines():
        printable = "".join(letter if letter.isprintable() else " " for letter in line)
        if any(map(str.isalnum, printable)):
            yield " ".join(printable.split())


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text: list[str] = []
        self._unseen = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._unseen = tag in _UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self._unseen = False
        self.text.append("\n" if tag in _BLOCKS else " " if tag in _CELLS else "")

    def handle_data(self, data: str) -> None:
        if not self._unseen:
            self.text.append(data)
