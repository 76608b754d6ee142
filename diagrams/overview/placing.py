"""Places the overview's boxes and frames: first the inside of each phase, then the whole.

The main way runs from left to right. Where it is too long it turns down and runs back, so that the
eye never has to jump. Whatever is off it stands below the states that lead to it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from diagrams.overview.parts import START, Arrow, Card, Group, Overview, frame_id
from diagrams.overview.sizes import PITCH, card_box, label_texts, title_text
from diagrams.shared.geometry import Box, Drawing, snap_up

_HEAD, _FOOT = 60, 20
"""Inside a frame. The ways back run through its head."""
_BESIDE_A_LABEL = 12
_START = Box(-10, -10, 10, 10)


class Spacing(NamedTuple):
    across: int
    down: int
    """Between two boxes, at the least."""
    inset: int
    """Between a frame's sides and its boxes."""


class _Block(NamedTuple):
    """Boxes whose line is at y = 0, and the two at which the main way enters and leaves them."""

    drawing: Drawing
    first: str
    last: str


def place(overview: Overview, width: int, spacing: Spacing) -> Drawing:
    def block(group: Group) -> _Block:
        if group.phase is None:
            return _box(group.line[0])
        shelves = _Shelves(overview.arrows, width - 2 * (spacing.inset + spacing.across), spacing)
        inside = shelves.fill([*map(_box, group.line)], [*map(_box, group.others)])
        return _Block(_framed(group.phase, inside, spacing), group.line[0].id, group.line[-1].id)

    start = _Block(Drawing(shapes={START: _START}), START, START)
    shelves = _Shelves(overview.arrows, width, spacing)
    return shelves.fill([start, *map(block, overview.line)], [*map(block, overview.others)])


def _box(card: Card) -> _Block:
    return _Block(Drawing(shapes={card.id: card_box(card)}), card.id, card.id)


def _framed(phase: str, inside: Drawing, spacing: Spacing) -> Drawing:
    (left, top, right, bottom), title = inside.extent(), title_text(phase)
    right = max(right, left + snap_up(title.width, PITCH))
    frame = Box(left - spacing.inset, top - _HEAD, right + spacing.inset, bottom + _FOOT)
    return Drawing(shapes={frame_id(phase): frame, **inside.shapes})


class _Shelves:
    def __init__(self, arrows: Sequence[Arrow], width: int, spacing: Spacing) -> None:
        self._arrows, self._width, self._spacing = arrows, width, spacing
        self._drawing = Drawing()
        self._way_down: Box | None = None
        """The box under which the main way goes on to the next row."""

    def fill(self, line: Sequence[_Block], others: Sequence[_Block]) -> Drawing:
        # The best places go to the boxes that lead on. One that only leads back fits anywhere.
        waiting = sorted((block.drawing for block in others), key=self._ways_on, reverse=True)
        rows = list(self._rows(line))
        for index, row in enumerate(rows):
            self._add_row(_mirrored(row.drawing) if index % 2 else row.drawing, row.first)
            self._way_down = None if row is rows[-1] else self._drawing.shapes[row.last]
            while block := next((block for block in waiting if self._sources(block)), None):
                waiting.remove(block)
                self._add_aside(block, self._sources(block))
        for block in waiting:
            self._add_aside(block, self._sources(block) or [self._drawing.extent()])
        return self._drawing

    def _rows(self, line: Sequence[_Block]) -> Iterator[_Block]:
        row = line[0]
        for block in line[1:]:
            so_far, extent = row.drawing.extent(), block.drawing.extent()
            left = so_far.right + self._gap(row, block)
            if left + extent.width - so_far.left > self._width:
                yield row
                row = block
            else:
                row.drawing.add(block.drawing, dx=left - extent.left)
                row = row._replace(last=block.last)
        yield row

    def _gap(self, row: _Block, block: _Block) -> int:
        """Wide enough for the label of the main way."""
        between = (a for a in self._arrows if (a.source, a.target) == (row.last, block.first))
        label = min((text.width for arrow in between for text in label_texts(arrow)), default=0)
        least = self._spacing.across if len(block.drawing.shapes) == 1 else 2 * PITCH
        return snap_up(max(least, label + _BESIDE_A_LABEL), PITCH)

    def _add_row(self, row: Drawing, first: str) -> None:
        """Its first box goes under the last of the row above, as far as the width allows."""
        extent = row.extent()
        dx, dy = -extent.left, 0
        if self._way_down:
            under = self._way_down.centre[0] - row.shapes[first].centre[0]
            dx = max(dx, min(under, self._width - extent.right))
            dy = self._drawing.extent().bottom + self._spacing.down - extent.top
        self._drawing.add(row, dx, dy)

    def _ways_on(self, block: Drawing) -> int:
        targets = {arrow.target for arrow in self._arrows if arrow.source in block.shapes}
        sources = {arrow.source for arrow in self._arrows if arrow.target in block.shapes}
        return len(targets - sources - block.shapes.keys())

    def _sources(self, block: Drawing) -> list[Box]:
        placed = self._drawing.shapes
        return [
            placed[arrow.source]
            for arrow in self._arrows
            if arrow.target in block.shapes and arrow.source in placed
        ]

    def _add_aside(self, block: Drawing, sources: Sequence[Box]) -> None:
        extent, taken, gap = block.extent(), self._drawing.solids(), self._spacing.across
        aim = sum(source.centre[0] for source in sources) // len(sources)

        def is_above(box: Box, left: int) -> bool:
            return box.left < left + extent.width + gap and left < box.right + gap

        def top_at(left: int) -> int:
            above = [box for box in taken if is_above(box, left)]
            return max(box.bottom for box in [*sources, *above]) + self._spacing.down

        def cost(left: int) -> tuple[bool, int]:
            is_in_the_way = self._way_down is not None and is_above(self._way_down, left)
            sticking_out = max(0, left + extent.width - max(box.right for box in taken))
            off_aim = abs(left + extent.width // 2 - aim)
            return is_in_the_way, off_aim + 2 * top_at(left) + 2 * sticking_out

        left = min(range(0, max(self._width - extent.width, 0) + 1, PITCH), key=cost)
        self._drawing.add(block, left - extent.left, top_at(left) - extent.top)


def _mirrored(row: Drawing) -> Drawing:
    boxes = row.shapes.items()
    return Drawing(shapes={key: Box(-b.right, b.top, -b.left, b.bottom) for key, b in boxes})
