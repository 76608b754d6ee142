"""The BPMN elements that a process is drawn with, before they have a place."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from diagrams.shared.marks import Cue, mark_of
from statemachine import Progress

Tag = Literal[
    "startEvent",
    "endEvent",
    "intermediateCatchEvent",
    "intermediateThrowEvent",
    "boundaryEvent",
    "exclusiveGateway",
    "eventBasedGateway",
    "parallelGateway",
    "serviceTask",
    "sendTask",
    "subProcess",
]


@dataclass(frozen=True)
class EventDefinition:
    kind: Literal["message", "timer", "error"]
    name: str
    """Of the message, of the error, or of the function that gives the timer's date."""


@dataclass(frozen=True, eq=False)
class Node:
    id: str
    tag: Tag
    cue: Cue
    name: str = ""
    note: str = ""
    definition: EventDefinition | None = None
    attempts: int = 1
    state: str | None = None
    """The state in which an instance rests at this node."""
    host: "Node | None" = None
    """The activity that a boundary event sits on."""
    body: "Scope | None" = None

    @property
    def is_event(self) -> bool:
        return self.tag.endswith("Event")

    @property
    def is_gateway(self) -> bool:
        return self.tag.endswith("Gateway")


@dataclass(frozen=True, eq=False)
class Flow:
    id: str
    source: Node
    target: Node
    cue: Cue
    name: str = ""
    condition: str = ""
    is_default: bool = False
    is_refusal: bool = False
    """It leads a refused signal back to the wait."""


@dataclass(frozen=True)
class Scope:
    """A process or the inside of a sub-process. Its first node is its start event."""

    nodes: list[Node] = field(default_factory=list)
    flows: list[Flow] = field(default_factory=list)

    def with_nested(self) -> Iterator["Scope"]:
        yield self
        for node in self.nodes:
            if node.body:
                yield from node.body.with_nested()

    def flows_to_paint(self, progress: Progress | None) -> list[Flow]:
        """Flows share stretches, so those taken come last and lie on top."""
        return sorted(self.flows, key=lambda flow: bool(mark_of(flow.cue, progress)))

    def all_nodes(self) -> list[Node]:
        return [node for scope in self.with_nested() for node in scope.nodes]

    def all_flows(self) -> list[Flow]:
        return [flow for scope in self.with_nested() for flow in scope.flows]
