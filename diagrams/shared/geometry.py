"""Points, boxes and drawings, in whole pixels, with y growing downwards."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

GRID = 20
"""Nodes are centred on this grid and flows run along it, so two flows are never merely close."""

Point = tuple[int, int]


def snap_up(length: int, pitch: int = GRID) -> int:
    return -(-length // pitch) * pitch


class Box(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def spanning(cls, a: Point, b: Point) -> "Box":
        return cls(min(a[0], b[0]), min(a[1], b[1]), max(a[0], b[0]), max(a[1], b[1]))

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) // 2, (self.top + self.bottom) // 2

    def moved(self, dx: int, dy: int) -> "Box":
        return Box(self.left + dx, self.top + dy, self.right + dx, self.bottom + dy)

    def grown(self, margin: int) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, other: "Box") -> bool:
        return Box.around([self, other]) == self

    def meets_any(self, others: Iterable["Box"]) -> bool:
        """Whether one of them, which may be a flat segment, reaches inside this box."""
        left, top, right, bottom = self
        return any(
            other.left < right and left < other.right and other.top < bottom and top < other.bottom
            for other in others
        )

    def distance_to(self, point: Point) -> int:
        """From its centre, along the grid."""
        return abs(self.centre[0] - point[0]) + abs(self.centre[1] - point[1])


@dataclass
class Drawing:
    """Where things are, by element id."""

    shapes: dict[str, Box] = field(default_factory=dict)
    labels: dict[str, Box] = field(default_factory=dict)
    paths: dict[str, list[Point]] = field(default_factory=dict)
    axes: dict[str, int] = field(default_factory=dict)
    """The height at which a flow enters a shape from the left."""
    kept_free: list[Box] = field(default_factory=list)
    """Room for flows that are yet to be routed."""

    def add(self, other: "Drawing", dx: int = 0, dy: int = 0) -> None:
        self.shapes |= {key: box.moved(dx, dy) for key, box in other.shapes.items()}
        self.labels |= {key: box.moved(dx, dy) for key, box in other.labels.items()}
        self.paths |= {
            key: [(x + dx, y + dy) for x, y in path] for key, path in other.paths.items()
        }
        self.axes |= {key: y + dy for key, y in other.axes.items()}
        self.kept_free += [box.moved(dx, dy) for box in other.kept_free]

    def solids(self) -> list[Box]:
        return [*self.shapes.values(), *self.labels.values()]

    def segments(self) -> list[Box]:
        return [Box.spanning(a, b) for path in self.paths.values() for a, b in pairwise(path)]

    def footprint(self) -> list[Box]:
        return [*self.solids(), *self.segments(), *self.kept_free]

    def extent(self) -> Box:
        return Box.around(self.footprint())
