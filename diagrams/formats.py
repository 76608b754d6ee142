"""The diagrams on offer, by file name."""

from collections.abc import Mapping
from types import MappingProxyType

from diagrams.dot import render_dot, to_dot
from diagrams.mermaid import to_mermaid
from diagrams.statechart import statechart
from statemachine import ProcessDescription, Progress

MEDIA_TYPES: Mapping[str, str] = MappingProxyType(
    {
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
        case "states.dot":
            return to_dot(statechart(process, progress))
        case "states.svg":
            return render_dot(to_dot(statechart(process, progress)))
        case "states.mmd":
            return to_mermaid(statechart(process, progress))
    raise ValueError(f"There is no diagram {name!r}; choose one of {', '.join(MEDIA_TYPES)}.")
