"""Finds the cheapest way for a line on a grid: around walls, and across other lines at a price.

This is Dijkstra's search, with each set of grid points held as the bits of one integer. A shift
then moves a whole front one step, so the time goes by the price of the way, not by the area.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from diagrams.shared.geometry import Box, Point, snap_up

HEADINGS = RIGHT, DOWN, LEFT, UP = range(4)
STEPS = ((1, 0), (0, 1), (-1, 0), (0, -1))
_ACROSS = ((DOWN, UP), (LEFT, RIGHT), (UP, DOWN), (RIGHT, LEFT))
BEND = 6
"""Its price, in steps."""

Position = tuple[Point, int]
"""A grid point, and the heading by which it was reached."""
Fronts = list[int]
"""A set of points for each heading."""


class Way(NamedTuple):
    points: list[Point]
    price: int


class _Ground(NamedTuple):
    """Where a step may lead, by its heading."""

    free: Fronts
    tolled: Fronts


class _Trail:
    """How each point was first left in each heading, which is also the cheapest way to leave it.

    That is enough to trace a way back. Keeping every price's fronts would take a hundred megabytes
    for a large process.
    """

    def __init__(self, field: int) -> None:
        self._not_left = [field] * 4
        self._turned = {(heading, before): 0 for heading in HEADINGS for before in _ACROSS[heading]}

    def leave(self, fronts: Fronts, turning: Fronts) -> Fronts:
        """The points that are now left for the first time: straight on, or else by a turn."""
        leaving = []
        for heading in HEADINGS:
            not_left = self._not_left[heading]
            not_left ^= fronts[heading] & not_left
            for before in _ACROSS[heading]:
                if turned := turning[before] & not_left:
                    not_left ^= turned
                    self._turned[heading, before] |= turned
            leaving.append(self._not_left[heading] ^ not_left)
            self._not_left[heading] = not_left
        return leaving

    def heading_before(self, point: int, heading: int) -> int:
        turns = (before for before in _ACROSS[heading] if self._turned[heading, before] & point)
        return next(turns, heading)


class Maze:
    def __init__(self, field: Box, pitch: int, crossing: int, stride: int = 1) -> None:
        """`crossing` is the price of one, in steps.

        A line advances by up to `stride` steps at once, a power of two, and always pays for all.
        A longer stride is quicker, but may miss the shortest way.
        """
        self._pitch, self._stride = pitch, stride
        self._bend, self._crossing = snap_up(BEND, stride), snap_up(crossing, stride)
        self._left, self._top = -(-field.left // pitch), -(-field.top // pitch)
        self._columns = field.right // pitch - self._left + 1
        self._rows = field.bottom // pitch - self._top + 1
        self._span = self._columns + 1  # The spare bit keeps a step from reaching the next row.
        self._field = self._area(field)
        self._walls = 0
        self._lines = [0, 0]  # the level ones, and the upright ones

    def wall(self, box: Box) -> None:
        self._walls |= self._area(box)

    def lay(self, path: Sequence[Point]) -> None:
        for a, b in pairwise(path):
            self._lines[a[1] != b[1]] |= self._area(Box.spanning(a, b))

    def has_line(self, point: Point) -> bool:
        return any(lines >> self._index(point) & 1 for lines in self._lines)

    def search(
        self,
        starts: Mapping[Position, int],
        goals: Mapping[Position, int],
        closed: Iterable[Point] = (),
    ) -> Way | None:
        """Each start and goal has a price of its own. A goal may lie in a wall or on a line."""
        room = self._field & ~(self._walls | self._points(closed))
        clear = room & ~(self._lines[0] | self._lines[1])
        across = [room & ~clear & ~self._lines[heading % 2] for heading in HEADINGS]
        return self._search(starts, goals, _Ground([clear] * 4, across))

    def force(self, starts: Mapping[Position, int], goals: Mapping[Position, int]) -> Way:
        """For a line that is walled in: it passes anything at the price of a crossing."""
        taken = self._field & (self._walls | self._lines[0] | self._lines[1])
        way = self._search(starts, goals, _Ground([self._field ^ taken] * 4, [taken] * 4))
        assert way, "a start or a goal lies outside the field"
        return way

    def _search(
        self, starts: Mapping[Position, int], goals: Mapping[Position, int], ground: _Ground
    ) -> Way | None:
        ends = [self._points(point for point, h in goals if h == heading) for heading in HEADINGS]
        runways = [self._runways(ground.free[h] & ~ends[h], h) for h in HEADINGS]
        ground = _Ground(
            [free | end for free, end in zip(ground.free, ends, strict=True)],
            [tolled & ~end for tolled, end in zip(ground.tolled, ends, strict=True)],
        )
        due: defaultdict[int, Fronts] = defaultdict(lambda: [0] * 4)
        for (point, heading), price in starts.items():
            due[snap_up(price, self._stride)][heading] |= self._points([point])
        trail = _Trail(self._field)
        recent: dict[int, Fronts] = {}
        arrivals: list[tuple[int, int, Position]] = []
        while due and not (arrivals and min(arrivals)[0] <= min(due)):
            price = min(due)
            fronts = recent[price] = due.pop(price)
            for heading in HEADINGS:
                if arrived := fronts[heading] & ends[heading]:
                    fronts[heading] ^= arrived
                    found = [(point, heading) for point in self._each(arrived)]
                    arrivals += [(price + goals[goal], price, goal) for goal in found]
            if any(fronts):
                due.setdefault(price + self._bend, [0] * 4)
            leaving = trail.leave(fronts, turning=recent.pop(price - self._bend, [0] * 4))
            for heading, front in enumerate(leaving):
                moved = self._advance(front, heading, runways[heading])
                if free := moved & ground.free[heading]:
                    due[price + self._stride][heading] |= free
                if tolled := moved & ground.tolled[heading]:
                    due[price + self._stride + self._crossing][heading] |= tolled
        if not arrivals:
            return None
        total, _, goal = min(arrivals)
        return Way(self._trace(goal, starts, trail), total)

    def _runways(self, clear: int, heading: int) -> dict[int, int]:
        """For 1, 2, 4… steps short of the stride: the points that begin so many clear ones."""
        runways, steps = {}, 1
        while steps < self._stride:
            runways[steps] = clear
            clear &= self._shifted(clear, (heading + 2) % 4, steps)
            steps *= 2
        return runways

    def _advance(self, front: int, heading: int, runways: dict[int, int]) -> int:
        """All that one stride enters, including the point that stops it."""
        entered = self._shifted(front, heading, 1)
        for steps, runway in runways.items():
            entered |= self._shifted(entered & runway, heading, steps)
        return entered

    def _shifted(self, points: int, heading: int, steps: int) -> int:
        bits = steps * (self._span if heading % 2 else 1)
        return points << bits if heading in (RIGHT, DOWN) else points >> bits

    def _trace(self, goal: Position, starts: Container[Position], trail: _Trail) -> list[Point]:
        (x, y), heading = goal
        points = [(x, y)]
        while ((x, y), heading) not in starts:
            x, y = x - STEPS[heading][0] * self._pitch, y - STEPS[heading][1] * self._pitch
            heading = trail.heading_before(1 << self._index((x, y)), heading)
            points.append((x, y))
        return points[::-1]

    def _area(self, box: Box) -> int:
        left = max(-(-box.left // self._pitch) - self._left, 0)
        right = min(box.right // self._pitch - self._left + 1, self._columns)
        top = max(-(-box.top // self._pitch) - self._top, 0)
        bottom = min(box.bottom // self._pitch - self._top + 1, self._rows)
        row, rows = (1 << max(right - left, 0)) - 1, 0
        for _ in range(top, bottom):
            rows = rows << self._span | row
        return rows << top * self._span + left

    def _points(self, points: Iterable[Point]) -> int:
        bits = bytearray(self._rows * self._span // 8 + 1)
        for index in map(self._index, points):
            bits[index // 8] |= 1 << index % 8
        return int.from_bytes(bits, "little") & self._field

    def _index(self, point: Point) -> int:
        """For a point outside the field, that of a spare bit."""
        column, row = point[0] // self._pitch - self._left, point[1] // self._pitch - self._top
        is_inside = 0 <= column < self._columns and 0 <= row < self._rows
        return row * self._span + column if is_inside else self._columns

    def _each(self, bits: int) -> Iterator[Point]:
        while bits:
            index = bits.bit_length() - 1
            bits ^= 1 << index
            row, column = divmod(index, self._span)
            yield (self._left + column) * self._pitch, (self._top + row) * self._pitch


def heading_of(start: Point, end: Point) -> int:
    dx, dy = end[0] - start[0], end[1] - start[1]
    return STEPS.index(((dx > 0) - (dx < 0), (dy > 0) - (dy < 0)))


def corners(points: Sequence[Point]) -> list[Point]:
    """The same path without the points that lie on a straight line."""
    inner = zip(points, points[1:], points[2:], strict=False)
    return [points[0], *(b for a, b, c in inner if a[0] != c[0] and a[1] != c[1]), points[-1]]
