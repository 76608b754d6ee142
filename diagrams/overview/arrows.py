"""Routes the overview's arrows, the main way first, and finds each label a place by its arrow."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, product

from diagrams.overview.parts import Arrow, Overview, frame_id
from diagrams.overview.sizes import PITCH, label_box, label_texts, title_box
from diagrams.shared.geometry import Box, Drawing, Point
from diagrams.shared.lettering import Text
from diagrams.shared.maze import (
    DOWN,
    LEFT,
    RIGHT,
    STEPS,
    UP,
    Maze,
    Position,
    corners,
)

_OFF_THE_LINE = 4
_CROSSING, _NO_LABEL, _WALLED_IN = 30, 300, 3000
"""Their prices, in steps."""
_TANGLE = 30
"""Among more arrows than this, the shortest ways take time and spare little."""


@dataclass
class Routed:
    drawing: Drawing
    texts: dict[str, Text] = field(default_factory=dict)
    """By arrow. One whose label found no place has none."""
    price: int = 0
    is_clean: bool = True
    """Whether each arrow has a way of its own, and its label."""


def route(overview: Overview, drawing: Drawing, page: Box) -> Routed:
    def order(arrow: Arrow) -> tuple[bool, int, bool]:
        source, target = drawing.shapes[arrow.source], drawing.shapes[arrow.target]
        # Of two bent arrows between the same boxes, only the upward one leaves the other a way.
        bends_down = target.top > source.top and target.centre[0] != source.centre[0]
        return not arrow.is_main, source.distance_to(target.centre), bends_down

    router = _Router(overview, drawing, page)
    for arrow in sorted(overview.arrows, key=order):
        router.add(arrow)
    return router.routed


class _Router:
    def __init__(self, overview: Overview, drawing: Drawing, page: Box) -> None:
        self.routed, self._page = Routed(drawing), page
        stride = 4 if len(overview.arrows) > _TANGLE else 1
        self._maze = Maze(page, PITCH, _CROSSING, stride)
        self._frames: set[str] = set()
        self._taken: list[Box] = []
        self._texts: list[Box] = []
        for phase in (group.phase for group in overview.groups if group.phase is not None):
            left, top, right, bottom = frame = drawing.shapes[frame_id(phase)]
            self._frames.add(frame_id(phase))
            self._lay([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)])
            drawing.labels[frame_id(phase)] = title_box(phase, frame)
            self._add_text(title_box(phase, frame))
        for key, box in drawing.shapes.items():
            if key not in self._frames:
                self._maze.wall(box.grown(PITCH))
                self._taken.append(box)

    def add(self, arrow: Arrow) -> None:
        routed = self.routed
        source, target = routed.drawing.shapes[arrow.source], routed.drawing.shapes[arrow.target]
        is_shared = arrow.source in self._frames
        starts = self._gates(source, target) if is_shared else self._doors(source)
        goals = {
            (point, (out + 2) % 4): price for (point, out), price in self._doors(target).items()
        }
        way = self._maze.search(starts, goals)
        if way is None:
            way = self._maze.force(starts, goals)
            routed.price, routed.is_clean = routed.price + _WALLED_IN, False
        first = [] if is_shared else [_nearest(source, way.points[0])]
        path = corners([*first, *way.points, _nearest(target, way.points[-1])])
        routed.drawing.paths[arrow.id] = path
        routed.price += way.price
        self._lay(path)
        self._label(arrow, path)

    def _doors(self, box: Box) -> dict[Position, int]:
        """The free points just outside a box. Those in the middle of a side are cheapest."""
        doors = {
            (_step(point, heading), heading): _door_price(heading, off_centre)
            for point, heading, off_centre in _along(box)
        }
        free = {door: price for door, price in doors.items() if self._is_free(door[0])}
        return free or doors

    def _gates(self, frame: Box, target: Box) -> dict[Position, int]:
        """A shared move leaves from anywhere on its phase's frame that no arrow crosses."""
        turn = 2 if frame.holds(target) else 0
        gates = [(point, (heading + turn) % 4) for point, heading, _ in _along(frame)]
        return dict.fromkeys([gate for gate in gates if self._is_free(_step(*gate))] or gates, 0)

    def _is_free(self, point: Point) -> bool:
        spot = Box.spanning(point, point).grown(_OFF_THE_LINE)
        return not (self._maze.has_line(point) or spot.meets_any(self._texts))

    def _label(self, arrow: Arrow, path: Sequence[Point]) -> None:
        for a, b in sorted(pairwise(path), key=lambda ends: not _is_long(*ends)):
            segment = Box.spanning(a, b)
            near = [box for box in self._taken if segment.grown(200).meets_any([box])]
            for is_first_choice, text in product((True, False), label_texts(arrow)):
                for box in _beside(segment, label_box(arrow, text), is_first_choice):
                    if self._page.holds(box) and not box.grown(_OFF_THE_LINE - 1).meets_any(near):
                        self.routed.texts[arrow.id] = text
                        self.routed.drawing.labels[arrow.id] = box
                        self._add_text(box)
                        return
        self.routed.price, self.routed.is_clean = self.routed.price + _NO_LABEL, False

    def _lay(self, path: Sequence[Point]) -> None:
        self._maze.lay(path)
        self._taken += [Box.spanning(a, b) for a, b in pairwise(path)]

    def _add_text(self, box: Box) -> None:
        self._maze.wall(box.grown(_OFF_THE_LINE + 2))
        self._taken.append(box.grown(2))
        self._texts.append(box)


def _door_price(heading: int, off_centre: int) -> int:
    """Beside a box's middle runs the main way, so the rest of its left and right is dear."""
    if not off_centre:
        return 0
    return 2 * off_centre // PITCH + (16 if heading in (LEFT, RIGHT) else 4)


def _along(box: Box) -> Iterator[tuple[Point, int, int]]:
    """The grid points of its sides, each with the heading away and how far off centre it is."""
    x0, y0 = box.centre
    for x in range(box.left + PITCH, box.right, PITCH):
        yield (x, box.top), UP, abs(x - x0)
        yield (x, box.bottom), DOWN, abs(x - x0)
    for y in range(box.top + PITCH, box.bottom, PITCH):
        yield (box.left, y), LEFT, abs(y - y0)
        yield (box.right, y), RIGHT, abs(y - y0)


def _step(point: Point, heading: int) -> Point:
    return point[0] + STEPS[heading][0] * PITCH, point[1] + STEPS[heading][1] * PITCH


def _nearest(box: Box, point: Point) -> Point:
    return min(max(point[0], box.left), box.right), min(max(point[1], box.top), box.bottom)


def _is_long(a: Point, b: Point) -> bool:
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) >= 4 * PITCH


def _beside(segment: Box, label: Box, is_first_choice: bool) -> Iterator[Box]:
    """Places along it, from its middle outwards. The first choice is above, or to the right."""
    x, y = segment.centre
    if segment.width:
        top = y - _OFF_THE_LINE - label.height if is_first_choice else y + _OFF_THE_LINE
        middle, spare = label.moved(x - label.width // 2, top), segment.width - label.width
    else:
        left = x + _OFF_THE_LINE + 2 if is_first_choice else x - _OFF_THE_LINE - 2 - label.width
        middle, spare = label.moved(left, y - label.height // 2), segment.height - label.height
    reach = max(spare // 2, 0) // 2
    for shift in sorted(range(-reach, reach + 1), key=abs):
        yield middle.moved(2 * shift, 0) if segment.width else middle.moved(0, 2 * shift)
