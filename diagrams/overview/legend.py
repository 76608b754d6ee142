"""The lines at the overview's foot: what its symbols mean, and the lanes and projections."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from diagrams.overview import symbols
from diagrams.overview.parts import Kind, Overview, Sign
from diagrams.shared.geometry import Box
from diagrams.shared.lettering import LABEL_FONT, Text, wrap
from diagrams.shared.markup import child
from diagrams.shared.names import counted, phrase
from diagrams.shared.painting import FAINT, PAPER, write_from
from statemachine import ProcessDescription

_SYMBOL, _BETWEEN = Box(0, 0, 24, 14), 16
_KINDS: dict[Kind, str] = {
    "working": "works",
    "waiting": "waits",
    "settled": "finished, but takes events",
    "final": "finished",
}
_SIGNS: dict[Sign, str] = {
    "timer": "deadline or timer",
    "notice": "sends a message",
    "stays": "an event that leaves it in its state",
    "items": "a step for each",
}

Symbol = Callable[[Element, Box], None]


class Entry(NamedTuple):
    symbol: Symbol | None
    text: Text
    box: Box


def legend_of(process: ProcessDescription, overview: Overview, area: Box) -> list[Entry]:
    """In rows, from the top of `area` down."""
    entries: list[Entry] = []
    for paragraph in _symbols(overview), _surroundings(process):
        x, y = area.left, entries[-1].box.bottom + 6 if entries else area.top
        for symbol, words in paragraph:
            text = wrap(words, LABEL_FONT, area.width)
            width = text.width + (_SYMBOL.width + 5 if symbol else 0)
            if x + width > area.right:
                x, y = area.left, entries[-1].box.bottom + 6
            entries.append(Entry(symbol, text, Box(x, y, x + width, y + text.height)))
            x += width + _BETWEEN
    return entries


def draw_legend(root: Element, entries: list[Entry]) -> None:
    group = child(root, "g", {"class": "legend", "stroke": FAINT, "fill": PAPER})
    for symbol, text, box in entries:
        if symbol:
            symbol(group, _SYMBOL.moved(box.left, box.top))
        write_from(group, text, LABEL_FONT, (box.right - text.width, box.top), FAINT)


def _symbols(overview: Overview) -> Iterator[tuple[Symbol | None, str]]:
    """Only those that the picture has."""
    kinds = {card.kind for card in overview.cards}
    signs = {sign for card in overview.cards for sign, _ in card.details}
    signs |= {sign for arrow in overview.arrows for sign in arrow.signs}
    yield from ((partial(_kind, kind), words) for kind, words in _KINDS.items() if kind in kinds)
    if any(arrow.is_failure for arrow in overview.arrows):
        yield _failure, "a step failed"
    yield from ((partial(_sign, sign), words) for sign, words in _SIGNS.items() if sign in signs)


def _surroundings(process: ProcessDescription) -> Iterator[tuple[Symbol | None, str]]:
    if process.lanes:
        lanes = (
            f"{phrase(lane.name)} ({counted(lane.workers, 'worker')})" for lane in process.lanes
        )
        yield None, f"Lanes: {', '.join(lanes)}."
    if process.projections:
        yield (
            None,
            f"Tables written with each change: {', '.join(map(phrase, process.projections))}.",
        )


def _kind(kind: Kind, group: Element, box: Box) -> None:
    symbols.outline(group, kind, box)


def _sign(sign: Sign, group: Element, box: Box) -> None:
    symbols.sign(group, sign, (box.right - 6, box.centre[1]))


def _failure(group: Element, box: Box) -> None:
    line = f"M{box.left} {box.centre[1]}H{box.right}"
    child(group, "path", {"d": line, "stroke-dasharray": symbols.FAILURE_DASHES})
