"""The numbers of instances in a state: all of them, and in red those that are stuck."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element

from diagrams.shared.geometry import Box, Point
from diagrams.shared.lettering import Font, one_line, width_of
from diagrams.shared.marks import COLOURS
from diagrams.shared.markup import child
from diagrams.shared.names import identifier, sentence
from diagrams.shared.painting import INK, PAPER, bounds, write

HEIGHT = 18
_FONT = Font(11, 14, is_bold=True)
_GAP = 2


class Tally(NamedTuple):
    counts: Mapping[str, int]
    stuck: Mapping[str, int]


class Badge(NamedTuple):
    state: str
    is_stuck: bool
    number: int
    text: str

    @property
    def width(self) -> int:
        return max(HEIGHT + 2, width_of(self.text, _FONT) + 8)


def badges_of(state: str, tally: Tally) -> list[Badge]:
    count, stuck = tally.counts.get(state, 0), tally.stuck.get(state, 0)
    both = Badge(state, False, count, f"{count:,}"), Badge(state, True, stuck, f"{stuck:,} stuck")
    return [badge for badge in both if badge.number]


def within(width: int, badges: Sequence[Badge]) -> list[Badge]:
    """With shorter texts if they need them. Their titles keep the exact numbers."""
    bare = [badge._replace(text=f"{badge.number:,}") for badge in badges]
    rounded = [badge._replace(text=_rounded(badge.number)) for badge in badges]
    return next((row for row in (list(badges), bare) if row_width(row) <= width), rounded)


def _rounded(number: int) -> str:
    units = ((10**9, "G"), (10**6, "M"), (10**3, "k"))
    return next((f"{number // size}{unit}" for size, unit in units if number >= size), str(number))


def row_width(badges: Sequence[Badge]) -> int:
    return sum(badge.width + _GAP for badge in badges) - _GAP


def draw_badges(root: Element, badges: Sequence[Badge], corner: Point, is_final: bool) -> None:
    """Side by side, from the top left corner."""
    left, top = corner
    for badge in badges:
        role = "stuck" if badge.is_stuck else "count"
        kind = "count stuck-count" if badge.is_stuck else "count"
        group = child(root, "g", {"id": f"{role}-{identifier(badge.state)}", "class": kind})
        title = f"{sentence(badge.state)}: {badge.number:,}" + " stuck" * badge.is_stuck
        child(group, "title", text=title)
        calm = INK if is_final else COLOURS["current"].stroke
        fill = COLOURS["stuck"].stroke if badge.is_stuck else calm
        box = Box(left, top, left + badge.width, top + HEIGHT)
        child(group, "rect", {**bounds(box), "rx": HEIGHT // 2, "fill": fill})
        write(group, one_line(badge.text, _FONT), _FONT, box.centre, PAPER)
        left = box.right + _GAP
