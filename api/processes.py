"""The processes that can be drawn, by name."""

from diagrams import UnknownDiagram
from statemachine import ProcessDescription
from tripagent.desk import PROCESS

_PROCESSES = {PROCESS.name: PROCESS}


def process_called(name: str | None) -> ProcessDescription:
    """The trip, unless another is named."""
    if name is not None and name not in _PROCESSES:
        known = ", ".join(_PROCESSES)
        raise UnknownDiagram(f"There is no process {name!r}; choose one of {known}.")
    return _PROCESSES[name or PROCESS.name]
