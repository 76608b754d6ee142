"""Routes each jump from the end of its stub to the gateway that it enters: A* on the grid.

Flows to one gateway may join. Other flows may only cross, at a price. Running through a shape or
along a stranger has a price too, a forbidding one, so that there is always some way.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise

from diagrams.bpmn.elements import Flow, Node
from diagrams.shared.geometry import GRID, Box, Drawing, Point

APPROACH = 3 * GRID
"""A jump runs straight for this far before the centre of its target."""
_CLEARANCE = 12
_BEND, _CROSSING, _FORBIDDEN = 6 * GRID, 30 * GRID, 10_000 * GRID
_PATIENCE, _HASTE = 8000, 2
"""A search that has seen this many positions starts again, and overrates the distance left by
this factor. Its route has more bends than it must, but is found much sooner."""
_BORDER = 3 * GRID
_HEADINGS = ((GRID, 0), (0, GRID), (-GRID, 0), (0, -GRID))
_ACROSS, _UPRIGHT = 1, 2

Position = tuple[Point, int]
"""A grid point, and the index of the heading by which it was reached."""
Goals = dict[Point, list[Point]]
"""The points where a jump may end, each with the corners of the rest of its path."""


def route(drawing: Drawing, jumps: Sequence[Flow]) -> bool:
    """Complete the jumps' paths, the shortest first. False if one found no clean way."""

    def length(flow: Flow) -> int:
        span = Box.spanning(drawing.paths[flow.id][-1], drawing.shapes[flow.target.id].centre)
        return span.width + span.height

    router = _Router(drawing, jumps)
    prices = [router.complete(flow) for flow in sorted(jumps, key=length)]
    return all(price < _FORBIDDEN for price in prices)


class _Router:
    def __init__(self, drawing: Drawing, jumps: Sequence[Flow]) -> None:
        self._drawing = drawing
        self._solid = {p for box in drawing.solids() for p in box.grown(_CLEARANCE).grid_points()}
        self._wires: defaultdict[Point, int] = defaultdict(int)
        for path in drawing.paths.values():
            self._lay(path)
        self._doorsteps: dict[Flow, Point] = {}
        """The point beyond each waiting stub, kept free so that no other flow walls it in."""
        self._ways_home: dict[Node, Goals] = {}
        for flow in jumps:
            self._wires[drawing.paths[flow.id][-1]] = _ACROSS | _UPRIGHT
            self._doorsteps[flow] = _one_step_on(drawing.paths[flow.id])
            self._ways_home[flow.target] = dict(self._approaches(flow.target))
        for ways in self._ways_home.values():
            for start, (port,) in ways.items():
                self._solid.update(Box.spanning(start, port).grid_points())

    def _approaches(self, target: Node) -> Iterator[tuple[Point, list[Point]]]:
        shape = self._drawing.shapes[target.id]
        x, y = shape.centre
        yield (x, y + APPROACH), [(x, shape.bottom)]
        yield (x, y - APPROACH), [(x, shape.top)]

    def complete(self, flow: Flow) -> int:
        stub, ways_home = self._drawing.paths[flow.id], self._ways_home[flow.target]
        (x0, y0), (x1, y1) = stub[-1], self._doorsteps.pop(flow)
        heading = _HEADINGS.index((x1 - x0, y1 - y0))
        points, price = self._search((stub[-1], heading), ways_home)
        rest = ways_home[points[-1]]
        for index, point in enumerate(points[1:-1], 1):
            if not self._wires[point]:  # Joining at a crossing would be ambiguous.
                ways_home[point] = _corners([*points[index:], *rest])[1:]
        for point in points:  # Nor can a flow be joined any longer where this one crosses it.
            for target, others in self._ways_home.items():
                if target is not flow.target and point not in self._solid:
                    others.pop(point, None)
        self._drawing.paths[flow.id] = _corners([*stub[:-1], *points, *rest])
        self._lay(self._drawing.paths[flow.id])
        return price

    def _lay(self, path: Sequence[Point]) -> None:
        for a, b in pairwise(path):
            for point in Box.spanning(a, b).grid_points():
                self._wires[point] |= _ACROSS if a[1] == b[1] else _UPRIGHT

    def _search(self, start: Position, goals: Goals, haste: int = 1) -> tuple[list[Point], int]:
        aim = Box.around(Box.spanning(goal, goal) for goal in goals)
        field = self._drawing.extent().grown(_BORDER)
        closed = self._solid.union(self._doorsteps.values())
        prices = {start: 0}
        came_from: dict[Position, Position] = {}
        queue = [(0, 0, start)]
        while True:
            _, gain, position = heappop(queue)
            if position[0] in goals:
                return _trace(position, came_from), -gain
            if haste == 1 and len(prices) > _PATIENCE:
                return self._search(start, goals, _HASTE)
            if -gain > prices[position]:
                continue
            for onward, toll in self._moves(position, goals, closed):
                (x, y), price = onward[0], toll - gain
                is_inside = field.left <= x <= field.right and field.top <= y <= field.bottom
                if is_inside and price < prices.get(onward, price + 1):
                    prices[onward], came_from[onward] = price, position
                    dx = max(aim.left - x, 0, x - aim.right)
                    dy = max(aim.top - y, 0, y - aim.bottom)
                    estimate = haste * (dx + dy) + (_BEND if dx and dy else 0)
                    heappush(queue, (price + estimate, -price, onward))

    def _moves(
        self, position: Position, goals: Goals, closed: set[Point]
    ) -> Iterator[tuple[Position, int]]:
        (x, y), heading = position
        for turn in (heading, (heading + 1) % 4, (heading - 1) % 4):
            dx, dy = _HEADINGS[turn]
            point, toll = (x + dx, y + dy), GRID if turn == heading else GRID + _BEND
            if point in goals:
                next_x, next_y = goals[point][0]
                goes_straight_on = (_sign(next_x - x), _sign(next_y - y)) == (_sign(dx), _sign(dy))
                toll += _BEND * (len(goals[point]) - goes_straight_on)
            elif point in closed:
                toll += _FORBIDDEN
            elif wires := self._wires.get(point):
                toll += _FORBIDDEN if wires & (_ACROSS if dx else _UPRIGHT) else _CROSSING
            yield (point, turn), toll


def _one_step_on(path: Sequence[Point]) -> Point:
    (x0, y0), (x1, y1) = path[-2:]
    return x1 + _sign(x1 - x0) * GRID, y1 + _sign(y1 - y0) * GRID


def _trace(position: Position, came_from: dict[Position, Position]) -> list[Point]:
    points = [position[0]]
    while position in came_from:
        position = came_from[position]
        points.append(position[0])
    return points[::-1]


def _corners(points: Sequence[Point]) -> list[Point]:
    """The same path without the points that lie on a straight line."""
    inner = zip(points, points[1:], points[2:], strict=False)
    return [points[0], *(b for a, b, c in inner if a[0] != c[0] and a[1] != c[1]), points[-1]]


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
