"""The diagram on the console's pages: what `console/diagram.html` is given."""

from collections.abc import Mapping
from dataclasses import dataclass

from api.http.routes.drawings import drawing
from diagrams import MEDIA_TYPES
from statemachine import Census, Engine


@dataclass(frozen=True, slots=True)
class Diagram:
    svg: str
    place: str
    """The state that is brought into view."""
    folder: str
    """Where its other formats are, from the service's root."""
    of_a_trip: bool

    @property
    def formats(self) -> Mapping[str, str]:
        return MEDIA_TYPES


async def process_diagram(engine: Engine, census: Census) -> Diagram:
    """The process, with a count of the trips at each place."""
    under_way = [name for name, state in engine.process.states.items() if not state.is_final]
    busiest = max(under_way, key=lambda name: census.by_state.get(name, 0))
    svg = await drawing("process.svg", counts=census.by_state)
    return Diagram(svg, busiest, "diagrams", of_a_trip=False)


async def trip_diagram(engine: Engine, trip_id: str, state: str) -> Diagram:
    """The process, with the way that one trip has taken."""
    try:
        progress = await engine.progress(trip_id)
    except (ValueError, KeyError):  # damaged rows must not hide the page that tells of them
        progress = None
    svg = await drawing("process.svg", progress=progress)
    return Diagram(svg, state, f"trips/{trip_id}/diagrams", of_a_trip=True)
