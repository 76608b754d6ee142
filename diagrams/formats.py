"""The diagrams on offer, by file name."""

from collections.abc import Mapping
from functools import lru_cache
from types import MappingProxyType

from diagrams.bpmn.elements import Scope
from diagrams.bpmn.layout import lay_out
from diagrams.bpmn.mapping import to_elements
from diagrams.bpmn.svg import to_svg
from diagrams.bpmn.xml import to_bpmn
from diagrams.shared.geometry import Drawing
from diagrams.statechart.chart import statechart
from diagrams.statechart.dot import render_dot, to_dot
from diagrams.statechart.mermaid import to_mermaid
from statemachine import ProcessDescription, Progress

MEDIA_TYPES: Mapping[str, str] = MappingProxyType(
    {
        "process.bpmn": "application/xml",
        "process.svg": "image/svg+xml",
        "states.dot": "text/vnd.graphviz",
        "states.svg": "image/svg+xml",
        "states.mmd": "text/plain",
    }
)


def draw(
    name: str,
    process: ProcessDescription,
    *,
    progress: Progress | None = None,
    counts: Mapping[str, int] | None = None,
) -> str:
    """The diagram called `name`, one of `MEDIA_TYPES`. The same input gives the same text.

    `progress` marks one instance's path, running steps and incident. `counts`, the number of
    instances in each state, puts badges on `process.svg`. States that the process lacks are
    ignored in both, since stored instances can be older than the declaration.
    """
    match name:
        case "process.bpmn":
            return to_bpmn(process.name, *_laid_out(process), progress)
        case "process.svg":
            return to_svg(process.name, *_laid_out(process), progress, counts or {})
        case "states.dot":
            return to_dot(statechart(process, progress))
        case "states.svg":
            return render_dot(to_dot(statechart(process, progress)))
        case "states.mmd":
            return to_mermaid(statechart(process, progress))
    raise ValueError(f"There is no diagram {name!r}; choose one of {', '.join(MEDIA_TYPES)}.")


@lru_cache(maxsize=16)
def _laid_out(process: ProcessDescription) -> tuple[Scope, Drawing]:
    scope = to_elements(process)
    return scope, lay_out(scope)
