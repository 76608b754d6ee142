"""Adds BPMN elements to a scope one after another, under ids that are unique and stable."""

from collections import Counter
from dataclasses import dataclass

from diagrams.bpmn.elements import Flow, Node, Scope
from diagrams.shared.marks import Cue
from diagrams.shared.names import identifier


@dataclass(frozen=True)
class Exit:
    """A flow that has left its source and has no target yet."""

    source: Node
    cue: Cue
    name: str = ""
    condition: str = ""
    is_default: bool = False
    is_refusal: bool = False


class Builder:
    def __init__(self, outer: "Builder | None" = None) -> None:
        self.scope = Scope()
        self._uses: Counter[str] = outer._uses if outer else Counter()

    def id(self, role: str, *names: str) -> str:
        """Such as `step-Paying-charge_card`. Made of names, so other changes leave it alone."""
        return self._unique("-".join([role, *map(identifier, names)]))

    def add(self, node: Node, *ways_in: Exit) -> Exit:
        """Add the node at the end of these flows, and give the flow that leaves it."""
        self.scope.nodes.append(node)
        for way_in in ways_in:
            self.connect(way_in, node)
        return Exit(node, lambda progress: node.cue(progress) and "visited")

    def connect(self, way: Exit, target: Node) -> None:
        flow_id = self._unique(f"{way.source.id}--{target.id}")
        self.scope.flows.append(Flow(flow_id, target=target, **vars(way)))

    def _unique(self, wanted: str) -> str:
        self._uses[wanted] += 1
        return wanted if self._uses[wanted] == 1 else f"{wanted}-{self._uses[wanted]}"
