"""Reads a scope as a tree that grows to the right, and says by which side each flow leaves.

A flow that is the first way to its target is part of the tree. Any other is a jump: it gets a
stub that holds its label, and the router takes it on from there. Where the drawing must wrap, the
tree is cut: the flow becomes a jump, and its target the root of a new row.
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
        self.roots = [scope.nodes[0]]
        """From the top row down."""
        self.parents: dict[Node, Node] = {}
        """Of each node but the first, in the order in which they were found."""
        self.flows: dict[Node, list[Flow]] = {node: [] for node in scope.nodes}
        """The flows out of each node, from the top row down."""
        self.boundaries: dict[Node, list[Node]] = {node: [] for node in scope.nodes}
        self.order: list[Node] = []
        """Each node comes before all that it leads to, loops aside."""
        self.jumps: list[Flow] = []
        self.loops: set[Flow] = set()
        """The jumps that lead back."""
        self.sides: dict[Flow, Side] = {}

        for flow in sorted(scope.flows, key=lambda flow: (flow.resumes, flow.rank)):
            self.flows[flow.source].append(flow)
        for node in scope.nodes:
            if node.host:
                self.boundaries[node.host].append(node)
        self._explore()
        self._put_onward_flows_first()
        self._choose_sides()

    def cut(self, node: Node) -> None:
        flows = self.flows[self.parents[node]]
        self.jumps.append(next(f for f in flows if f.target is node and f not in self.jumps))
        self.roots[1:] = [other for other in self.parents if other is node or other in self.roots]
        self._choose_sides()

    def lineage(self, node: Node) -> Iterator[Node]:
        """The node and those before it, up to and without the root of its row."""
        while node not in self.roots:
            yield node
            node = self.parents[node]

    def root_of(self, node: Node) -> Node:
        while node not in self.roots:
            node = self.parents[node]
        return node

    def _explore(self) -> None:
        """Depth first and in declared order, so the happy path claims its states first."""
        (root,) = self.roots
        stack = [(root, self._successors(root))]
        seen, finished = {root}, set()
        while stack:
            node, successors = stack[-1]
            for flow, successor in successors:
                if successor not in seen:
                    seen.add(successor)
                    self.parents[successor] = node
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
        """A branch that only turns back goes to the bottom, where its way back is free.

        Of several, the one that goes furthest back is the highest, as it must pass around the rest.
        """
        places = {node: index for index, node in enumerate(self.order)}
        back_to = {flow: places[flow.target] for flow in self.loops}
        for node in reversed(self.order):
            for flow in self.flows[node]:
                onward = self.flows[flow.target]
                if flow not in self.jumps and onward and all(way in back_to for way in onward):
                    back_to[flow] = min(back_to[way] for way in onward)
            self.flows[node].sort(key=lambda flow: back_to.get(flow, -1))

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
            if loop and row in (*self.roots, rows.get(loop.target)):  # The way above is free.
                self.sides[below.pop()] = Side.UP
            for flow in below:
                ends_soon = flow in self.jumps or (node.host and flow.target.tag == "endEvent")
                self.sides[flow] = Side.DOWN if ends_soon and len(below) == 1 else Side.BRANCH
