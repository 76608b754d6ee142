"""Routes each jump from the end of its stub to the node that it enters.

Flows to one node may join. Other flows may only cross, at a price.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from diagrams.bpmn.elements import Flow, Node
from diagrams.shared.geometry import GRID, Box, Drawing, Point, snap_up
from diagrams.shared.maze import BEND, HEADINGS, STEPS, Maze, Position, corners, heading_of

APPROACH = 3 * GRID
"""A jump runs straight for this far before the centre of its gateway."""
CLEARANCE = 12
_TANGLE = 12
"""Among more jumps than this, long detours and the shortest ways take time and spare little."""
_CROSSING, _CROSSING_IN_A_TANGLE = 300, 32
"""Prices, in steps."""

WaysHome = dict[Point, list[Point]]
"""The points where a jump may end, each with the corners of the rest of its path."""


class Router:
    def __init__(
        self, drawing: Drawing, jumps: Sequence[Flow], row_starts: Collection[Node], field: Box
    ) -> None:
        self._drawing, self._jumps = drawing, jumps
        if len(jumps) > _TANGLE:
            self._maze = Maze(field, GRID, _CROSSING_IN_A_TANGLE, stride=8)
        else:
            self._maze = Maze(field, GRID, _CROSSING)
        for box in drawing.solids():
            self._maze.wall(box.grown(CLEARANCE))
        for path in drawing.paths.values():
            self._maze.lay(path)
        self._doorsteps = {flow: _one_step_on(drawing.paths[flow.id]) for flow in jumps}
        """The point beyond each waiting stub, kept free so that no other flow walls it in."""
        self._ways_home = {
            flow.target: dict(self._approaches(flow.target, flow.target in row_starts))
            for flow in jumps
        }
        self._doors = {start for ways in self._ways_home.values() for start in ways}
        for ways in self._ways_home.values():
            for start, (port,) in ways.items():
                self._maze.wall(Box.spanning(start, port))
        for flow in jumps:
            self._maze.wall(Box.spanning(*[drawing.paths[flow.id][-1]] * 2))

    def route(self, *, force: bool) -> bool:
        """Complete the jumps' paths, the shortest first. False as soon as one is walled in."""
        return all(self._complete(flow, force) for flow in sorted(self._jumps, key=self._length))

    def _length(self, flow: Flow) -> int:
        target = self._drawing.shapes[flow.target.id]
        span = Box.spanning(self._drawing.paths[flow.id][-1], target.centre)
        return span.width + span.height

    def _approaches(self, target: Node, starts_row: bool) -> Iterator[tuple[Point, list[Point]]]:
        shape = self._drawing.shapes[target.id]
        x, y = shape.centre[0], self._drawing.axes[target.id]
        if starts_row:
            yield (-snap_up(GRID - shape.left), y), [(shape.left, y)]
        if target.is_merge:
            yield (x, y + APPROACH), [(x, shape.bottom)]
            yield (x, y - APPROACH), [(x, shape.top)]

    def _complete(self, flow: Flow, force: bool) -> bool:
        stub, ways_home = self._drawing.paths[flow.id], self._ways_home[flow.target]
        del self._doorsteps[flow]
        start, goals = {(stub[-1], heading_of(*stub[-2:])): 0}, dict(_goals(ways_home))
        way = self._maze.search(start, goals, self._doorsteps.values())
        if not (way or force):
            return False
        points = (way or self._maze.force(start, goals)).points
        rest = ways_home[points[-1]]
        path = corners([*stub[:-1], *points, *rest])
        for onward, point in pairwise(reversed(points[1:])):
            rest = corners([point, onward, *rest])[1:]
            if not self._maze.has_line(point):  # Joining at a crossing would be ambiguous.
                ways_home[point] = rest
        crossed = set(points) - self._doors  # Nor can a flow be joined where this one crosses it.
        for target, others in self._ways_home.items():
            if target is not flow.target:
                for point in crossed.intersection(others):
                    del others[point]
        self._drawing.paths[flow.id] = path
        self._maze.lay(path)
        return True


def _goals(ways_home: WaysHome) -> Iterator[tuple[Position, int]]:
    """Each is priced by the bends that are still to come."""
    for point, rest in ways_home.items():
        onward = heading_of(point, rest[0])
        for heading in HEADINGS:
            if heading != (onward + 2) % 4:
                yield (point, heading), BEND * (len(rest) - (heading == onward))


def _one_step_on(path: Sequence[Point]) -> Point:
    (x, y), (dx, dy) = path[-1], STEPS[heading_of(*path[-2:])]
    return x + dx * GRID, y + dy * GRID
