"""The islands and regions that are one place to stay, such as Tenerife, with their outlines."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from tripagent.domain.request import Place
from tripagent.places.gazetteer import rows
from tripagent.places.geography import Position, distance_km
from tripagent.places.lookup import city_for


@dataclass(frozen=True, slots=True)
class Region:
    corners: tuple[Position, ...]
    """Of an outline that runs two or three kilometres off the coast."""

    @property
    def middle(self) -> Position:
        norths, easts = zip(*self.corners, strict=True)
        return (min(norths) + max(norths)) / 2, (min(easts) + max(easts)) / 2

    @property
    def radius_km(self) -> float:
        """Of the circle around `middle` that holds all of it."""
        middle = self.middle
        return max(distance_km(middle, corner) for corner in self.corners)

    def __contains__(self, position: Position) -> bool:
        """From inside, a line due east crosses the outline an odd number of times."""
        north, east = position
        crossings = sum(
            east < a[1] + (b[1] - a[1]) * (north - a[0]) / (b[0] - a[0])
            for a, b in pairwise((*self.corners, self.corners[0]))
            if (a[0] > north) != (b[0] > north)
        )
        return crossings % 2 == 1


def region(place: Place) -> Region | None:
    """The island or region that the place stands for. None if it is only a city."""
    city = city_for(place)
    return _regions().get(f"{city.name}:{city.country}") if city else None


@cache
def _regions() -> dict[str, Region]:
    def corner(text: str) -> Position:
        north, east = text.split(",")
        return float(north), float(east)

    outlines = rows("outlines.tsv")
    return {city: Region(tuple(map(corner, corners.split()))) for city, corners in outlines}
