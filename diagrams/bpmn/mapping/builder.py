"""Adds BPMN elements to a scope one after another, under ids that are unique and stable."""

from collections import Counter
from dataclasses import dataclass
from typing import Self

from diagrams.bpmn.elements import Flow, Node, Scope
from diagrams.shared import marks
from diagrams.shared.names import identifier
from statemachine import ProcessDescription


@dataclass(frozen=True)
class Exit:
    """A flow that has left its source and has no target yet."""

    source: Node
    cue: marks.Cue
    name: str = ""
    condition: str = ""
    is_default: bool = False
    rank: int = 0
    resumes: bool = False


class Builder:
    def __init__(self, process: ProcessDescription, uses: Counter[str] | None = None) -> None:
        self.process = process
        self.scope = Scope()
        self._uses: Counter[str] = Counter() if uses is None else uses

    def inner(self) -> Self:
        """For the inside of a sub-process, whose ids must differ from all others too."""
        return type(self)(self.process, self._uses)

    def id(self, role: str, *names: str) -> str:
        """Such as `step-Paying-charge_card`. Made of names, so other changes leave it alone."""
        return self._unique("-".join([role, *map(identifier, names)]))

    def add(self, node: Node, *ways_in: Exit) -> Exit:
        """Add the node at the end of these flows, and give the flow that leaves it."""
        self.scope.nodes.append(node)
        for way_in in ways_in:
            self.connect(way_in, node)
        return Exit(node, marks.passed(node.cue))

    def connect(self, way: Exit, target: Node) -> None:
        flow_id = self._unique(f"{way.source.id}--{target.id}")
        self.scope.flows.append(Flow(flow_id, target=target, **vars(way)))

    def _unique(self, wanted: str) -> str:
        self._uses[wanted] += 1
        return wanted if self._uses[wanted] == 1 else f"{wanted}-{self._uses[wanted]}"
