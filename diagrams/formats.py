"""The diagrams on offer, by file name."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from diagrams.bpmn.elements import Scope
from diagrams.bpmn.layout import lay_out
from diagrams.bpmn.mapping.process import one_phase, whole
from diagrams.bpmn.svg import to_svg
from diagrams.bpmn.xml import to_bpmn
from diagrams.overview.arrows import Routed
from diagrams.overview.layout import lay_out as lay_out_overview
from diagrams.overview.parts import Overview, overview_of
from diagrams.overview.svg import to_overview
from diagrams.shared.badges import Tally
from diagrams.shared.geometry import Drawing
from diagrams.statechart.chart import statechart
from diagrams.statechart.dot import render_dot, to_dot
from diagrams.statechart.mermaid import to_mermaid
from statemachine import PhaseDescription, ProcessDescription, Progress

MEDIA_TYPES: Mapping[str, str] = MappingProxyType(
    {
        "overview.svg": "image/svg+xml",
        "process.bpmn": "application/xml",
        "process.svg": "image/svg+xml",
        "states.dot": "text/vnd.graphviz",
        "states.svg": "image/svg+xml",
        "states.mmd": "text/plain",
    }
)
_PHASE_WIDTH = 1300


class UnknownDiagram(ValueError):
    """The message names those that there are."""


def draw(
    name: str,
    process: ProcessDescription,
    *,
    phase: str | None = None,
    progress: Progress | None = None,
    counts: Mapping[str, int] | None = None,
    stuck: Mapping[str, int] | None = None,
) -> str:
    """The diagram called `name`, one of `MEDIA_TYPES`. The same input gives the same text.

    `phase` draws that phase alone, in full: for `overview.svg` that is its BPMN. `progress` marks
    one instance's path, running steps and incident. `counts`, the number of instances in each
    state, and `stuck`, the number with an incident, put badges on `overview.svg` and
    `process.svg`. States that the process lacks are ignored in all three, since stored instances
    can be older than the declaration.
    """
    part = None if phase is None else _phase_called(phase, process)
    tally = Tally(counts or {}, stuck or {})
    match name:
        case "overview.svg" if part is None:
            return to_overview(process, *_overview(process), progress, tally)
        case "overview.svg" | "process.svg":
            return to_svg(process.name, phase, *_bpmn(process, part), progress, tally)
        case "process.bpmn":
            return to_bpmn(process.name, *_bpmn(process, part), progress, is_whole=part is None)
        case "states.dot":
            return to_dot(statechart(process, part, progress))
        case "states.svg":
            return render_dot(to_dot(statechart(process, part, progress)))
        case "states.mmd":
            return to_mermaid(statechart(process, part, progress))
    raise UnknownDiagram(f"There is no diagram {name!r}; choose one of {', '.join(MEDIA_TYPES)}.")


def _phase_called(name: str, process: ProcessDescription) -> PhaseDescription:
    phases = {phase.name: phase for phase in process.phases}
    if name not in phases:
        known = f"choose one of {', '.join(phases)}" if phases else "it has none"
        raise UnknownDiagram(f"The process {process.name} has no phase {name!r}; {known}.")
    return phases[name]


@lru_cache(maxsize=16)
def _overview(process: ProcessDescription) -> tuple[Overview, Routed]:
    overview = overview_of(process)
    return overview, lay_out_overview(overview)


@lru_cache(maxsize=32)
def _bpmn(process: ProcessDescription, phase: PhaseDescription | None) -> tuple[Scope, Drawing]:
    scope = one_phase(process, phase) if phase else whole(process)
    return scope, lay_out(scope, _PHASE_WIDTH if phase else None)
