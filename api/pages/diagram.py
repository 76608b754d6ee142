"""The diagram on the console's pages: what `console/diagram.html` is given.

It is the overview, or the phase that the page's address names as `?phase=NAME`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import Request

from api.http.routes.drawings import drawing
from api.pages.rendering import own_address
from diagrams import MEDIA_TYPES
from statemachine import Census
from tripagent.desk import PROCESS, Desk, Visit


@dataclass(frozen=True, slots=True)
class Level:
    """A link to the overview, or to one phase."""

    phase: str | None
    address: str


@dataclass(frozen=True, slots=True)
class Diagram:
    svg: str
    phase: str | None
    levels: list[Level]
    place: str
    """The state that is brought into view."""
    folder: str
    """Where its other formats are, from the service's root."""
    of_a_trip: bool

    @property
    def formats(self) -> Mapping[str, str]:
        """Their addresses by name. A phase has no overview of its own."""
        names = [name for name in MEDIA_TYPES if not (self.phase and name == "overview.svg")]
        return {name: self.kept_open(f"{self.folder}/{name}") for name in names}

    def kept_open(self, address: str) -> str:
        """The address, at the same level as this diagram."""
        if self.phase is None:
            return address
        path, _, query = address.partition("?")
        return f"{path}?{query}{'&' * bool(query)}{urlencode({'phase': self.phase})}"


async def process_diagram(request: Request, census: Census) -> Diagram:
    """The process, with a count of the trips at each place."""
    under_way = [state.name for state in PROCESS.states if state.kind != "final"]
    busiest = max(under_way, key=lambda name: census.by_state.get(name, 0))
    phase = request.query_params.get("phase")
    svg = await drawing("overview.svg", phase=phase, census=census)
    return Diagram(svg, phase, _levels(request), busiest, "diagrams", of_a_trip=False)


async def trip_diagram(request: Request, desk: Desk, visit: Visit, state: str) -> Diagram:
    """The process, with the way that one trip has taken."""
    try:
        progress = await desk.progress(visit)
    except (ValueError, KeyError):  # damaged rows must not hide the page that tells of them
        progress = None
    phase, folder = request.query_params.get("phase"), f"trips/{visit.trip_id}/diagrams"
    svg = await drawing("overview.svg", phase=phase, progress=progress)
    return Diagram(svg, phase, _levels(request), state, folder, of_a_trip=True)


def _levels(request: Request) -> list[Level]:
    """Each keeps the rest of the page as it is, such as the filter on the trips."""
    others = {key: value for key, value in request.query_params.items() if key != "phase"}

    def level(phase: str | None) -> Level:
        query = urlencode(others if phase is None else others | {"phase": phase})
        return Level(phase, f"{own_address(request)}{'?' * bool(query)}{query}#diagram")

    return [level(None), *(level(phase.name) for phase in PROCESS.phases)]
