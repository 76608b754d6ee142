"""Measures and wraps text with no font at hand, so that every machine gets the same layout."""

from functools import lru_cache
from typing import NamedTuple
from unicodedata import east_asian_width

# In hundredths of the font size: Arial's widths, by group and rounded up.
_WIDTHS = {
    letter: width
    for letters, width in {
        "ijl'|": 24,
        "ftI .,:;!/[]": 29,
        "r()-": 34,
        "cksvxyzJ": 51,
        "abdeghnopqu0123456789?_L": 57,
        "ABEFKPSTVXYZ": 68,
        "CDHNRUw": 73,
        "GOQ": 79,
        "mM": 84,
        "W@%": 102,
    }.items()
    for letter in letters
}


class Font(NamedTuple):
    size: int
    line_height: int
    is_bold: bool = False


LABEL_FONT = Font(11, 14)
ACTIVITY_FONT = Font(12, 15)
TITLE_FONT = Font(12, 15, is_bold=True)
PHASE_FONT = Font(15, 19, is_bold=True)
LABEL_WIDTH = 90
"""Where bpmn-js wraps a label."""


class Text(NamedTuple):
    lines: tuple[str, ...]
    width: int
    height: int


def width_of(text: str, font: Font) -> int:
    hundredths = sum(
        _WIDTHS.get(letter) or (102 if east_asian_width(letter) in "WF" else 75) for letter in text
    )
    if font.is_bold:
        hundredths += 6 * sum(letter.isalpha() for letter in text)
    return -(-hundredths * font.size // 100)


def longest_word(text: str, font: Font) -> int:
    return max((width_of(word, font) for word in text.split()), default=0)


def one_line(text: str, font: Font) -> Text:
    return Text((text,), width_of(text, font), font.line_height)


@lru_cache(maxsize=4096)
def wrap(text: str, font: Font = LABEL_FONT, limit: int = LABEL_WIDTH) -> Text:
    """Break between words, and inside a word only if it is longer than a line."""
    lines: list[str] = []
    for word in text.split():
        if lines and width_of(f"{lines[-1]} {word}", font) <= limit:
            lines[-1] += f" {word}"
            continue
        lines.append("")
        for letter in word:
            if lines[-1] and width_of(lines[-1] + letter, font) > limit:
                lines.append("")
            lines[-1] += letter
    width = max((width_of(line, font) for line in lines), default=0)
    return Text(tuple(lines), width, len(lines) * font.line_height)
