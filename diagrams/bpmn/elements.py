"""The BPMN elements that a process is drawn with, before they have a place."""

from collections.abc import Iterator, Mapping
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
    "scriptTask",
    "subProcess",
    "dataStoreReference",
    "textAnnotation",
]


@dataclass(frozen=True)
class EventDefinition:
    kind: Literal[
        "message", "signal", "error", "escalation", "timer", "cycle", "conditional", "terminate"
    ]
    name: str = ""
    """Of what is thrown or caught, or the expression of a timer or a condition."""


@dataclass(frozen=True)
class Items:
    """What makes an activity multi-instance."""

    count: str
    """An expression."""
    in_sequence: bool


@dataclass(frozen=True, eq=False)
class Node:
    id: str
    tag: Tag
    cue: Cue
    name: str = ""
    note: str = ""
    definition: EventDefinition | None = None
    interrupts: bool = True
    """Of a boundary event, or of the start of an event sub-process."""
    attempts: int = 1
    items: Items | None = None
    lane: str = ""
    script: str = ""
    state: str | None = None
    """The state in which an instance rests at this node."""
    phase: str | None = None
    """The phase that this sub-process is."""
    host: "Node | None" = None
    """The activity that a boundary event sits on."""
    body: "Scope | None" = None
    aliases: Mapping[str, Cue] = field(default_factory=dict)
    """The ids of what it stands for too, such as each state's own share of a phase's move."""

    @property
    def is_event(self) -> bool:
        return self.tag.endswith("Event")

    @property
    def is_gateway(self) -> bool:
        return self.tag.endswith("Gateway")

    @property
    def is_merge(self) -> bool:
        return self.is_gateway and not self.name

    @property
    def is_event_sub_process(self) -> bool:
        return self.body is not None and self.body.nodes[0].definition is not None


@dataclass(frozen=True, eq=False)
class Flow:
    id: str
    source: Node
    target: Node
    cue: Cue
    name: str = ""
    condition: str = ""
    is_default: bool = False
    rank: int = 0
    """Among the flows out of its gateway."""
    resumes: bool = False
    """It leads back to the wait, after a signal that was refused or that stays."""


@dataclass(frozen=True)
class Scope:
    """A process or the inside of a sub-process. Its first node is its start event."""

    nodes: list[Node] = field(default_factory=list)
    flows: list[Flow] = field(default_factory=list)
    openings: set[Node] = field(default_factory=set)
    """The first nodes of states and stages: where a new row reads best."""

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
