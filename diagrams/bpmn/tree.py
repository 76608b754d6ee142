"""Reads a scope as a tree that grows to the right, and says by which side each flow leaves.

A flow that is the first way to its target is part of the tree. Any other is a jump: it gets a
stub that holds its label, and the router takes it on from there.
"""

from collections.abc import Iterator
from enum import Enum, auto

from diagrams.bpmn.elements import Flow, Node, Scope


class Side(Enum):
    AHEAD = auto()
    """To the right, on the same row."""
    BRANCH = auto()
    """Down, then to the right on a row of its own."""
    DOWN = auto()
    UP = auto()


class Tree:
    def __init__(self, scope: Scope) -> None:
        self.root = scope.nodes[0]
        self.flows: dict[Node, list[Flow]] = {node: [] for node in scope.nodes}
        """The flows out of each node, from the top row down."""
        self.boundaries: dict[Node, list[Node]] = {node: [] for node in scope.nodes}
        self.order: list[Node] = []
        """Each node comes before all that it leads to, loops aside."""
        self.jumps: list[Flow] = []
        self.loops: set[Flow] = set()
        """The jumps that lead back."""
        self.sides: dict[Flow, Side] = {}

        for flow in sorted(scope.flows, key=lambda flow: flow.is_refusal):
            self.flows[flow.source].append(flow)
        for node in scope.nodes:
            if node.host:
                self.boundaries[node.host].append(node)
        self._explore()
        self._put_onward_flows_first()
        self._choose_sides()

    def _explore(self) -> None:
        """Depth first and in declared order, so the happy path claims its states first."""
        stack = [(self.root, self._successors(self.root))]
        seen, finished = {self.root}, set()
        while stack:
            node, successors = stack[-1]
            for flow, successor in successors:
                if successor not in seen:
                    seen.add(successor)
                    stack.append((successor, self._successors(successor)))
                    break
                if flow:
                    self.jumps.append(flow)
                    if successor not in finished:
                        self.loops.add(flow)
            else:
                stack.pop()
                finished.add(node)
                self.order.append(node)
        self.order.reverse()

    def _successors(self, node: Node) -> Iterator[tuple[Flow | None, Node]]:
        yield from ((flow, flow.target) for flow in self.flows[node])
        yield from ((None, boundary) for boundary in self.boundaries[node])

    def _put_onward_flows_first(self) -> None:
        """A branch that only turns back goes to the bottom, where its way back is free."""
        turns_back = set(self.loops)
        for node in reversed(self.order):
            for flow in self.flows[node]:
                onward = self.flows[flow.target]
                if flow not in self.jumps and onward and turns_back.issuperset(onward):
                    turns_back.add(flow)
            self.flows[node].sort(key=turns_back.__contains__)

    def _choose_sides(self) -> None:
        rows: dict[Node, Node] = {}  # A row is known by its first node.
        for node in self.order:
            row = rows.setdefault(node, node)
            below = list(self.flows[node])
            if below and not node.host:
                ahead = below.pop(0)
                self.sides[ahead] = Side.AHEAD
                if ahead not in self.jumps:
                    rows[ahead.target] = row
            loop = below[-1] if below and below[-1] in self.loops and not node.host else None
            if loop and row in (self.root, rows.get(loop.target)):  # The way above is free.
                self.sides[below.pop()] = Side.UP
            for flow in below:
                ends_soon = flow in self.jumps or (node.host and flow.target.tag == "endEvent")
                self.sides[flow] = Side.DOWN if ends_soon and len(below) == 1 else Side.BRANCH
