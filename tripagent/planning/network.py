"""Every trip that some parts can make, as the paths through a network. It grows with the parts.

A node is a point in the trip, with all that decides what may follow: by how many days the trip is
moved, the day of checking in, and the first flight that can still be caught. An edge is a part.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta
from math import inf

from tripagent.planning.itinerary import LEAST_GAP_ELSEWHERE, check_in_after, last_landing_for
from tripagent.planning.pool import Candidate, Pool

NOTHING = Candidate(position=0, later=0, price=0, score=0, misses={})
"""An edge that takes no part, as when a flight is let go for a later one."""


@dataclass(slots=True, eq=False)
class Node:
    edges: list[tuple[Candidate, "Node"]] = field(default_factory=list)


class Network:
    def __init__(self, pool: Pool, parts: Iterable[Candidate], with_stays: bool = True) -> None:
        self._pool = pool
        self._housed = set(pool.stays) if with_stays else set()
        self.end = Node()
        self.nodes: list[Node] = []
        """All but the end. Each comes after those that it leads to."""
        self._rooms: dict[tuple[int, int, date], list[Candidate]] = defaultdict(list)
        self._lodgings: dict[tuple[int, int, date, Node], Node] = {}
        journeys = len(pool.request.journeys)
        whole: list[Candidate] = []
        apart: dict[int, list[list[Candidate]]] = defaultdict(lambda: [[] for _ in range(journeys)])
        for part in parts:
            if part.stay:
                self._rooms[part.position, part.later, part.stay.check_in].append(part)
            elif len(part.legs) == journeys:
                whole.append(part)
            else:
                apart[part.later][part.position].append(part)

        edges = [(part, self._after(part, self.end)) for part in whole]
        edges += [(NOTHING, self._flying(singles)) for singles in apart.values()]
        if not journeys:
            days = range(pool.request.spare_days + 1)
            edges += [(NOTHING, self._staying(later)) for later in days]
        self.start = self._node(edges)

    def has_a_path(self) -> bool:
        leading_on = {self.end}
        for node in self.nodes:
            if any(to in leading_on for _, to in node.edges):
                leading_on.add(node)
        return self.start in leading_on

    def _node(self, edges: list[tuple[Candidate, Node]]) -> Node:
        self.nodes.append(node := Node(edges))
        return node

    def _staying(self, later: int) -> Node:
        return self._lodging(0, later, self._pool.stays[0].check_in + timedelta(later), self.end)

    def _after(self, flights: Candidate, then: Node) -> Node:
        """The stays that these flights lead to, if any, and then the rest."""
        for position, leg in reversed(list(enumerate(flights.legs, flights.position))):
            if position in self._housed:
                then = self._lodging(position, flights.later, check_in_after(leg.arrives_at), then)
        return then

    def _lodging(self, position: int, later: int, check_in: date, then: Node) -> Node:
        if (key := (position, later, check_in, then)) not in self._lodgings:
            rooms = self._rooms.get(key[:3], ())
            self._lodgings[key] = self._node([(room, then) for room in rooms])
        return self._lodgings[key]

    def _flying(self, singles: Sequence[list[Candidate]]) -> Node:
        """From the last journey back to the first."""
        edges = [(part, self._after(part, self.end)) for part in singles[-1]]
        for earlier in reversed(singles[:-1]):
            edges = list(self._connecting(earlier, edges))
        return self._node(edges)

    def _connecting(
        self, earlier: list[Candidate], onward: list[tuple[Candidate, Node]]
    ) -> Iterator[tuple[Candidate, Node]]:
        """Each earlier flight, leading to those that can be caught after it."""
        landings = {part: part.legs[0].arrives_at.timestamp() for part in earlier}
        first_leaving = min((p.legs[0].departs_at.timestamp() for p, _ in onward), default=inf)
        if max(landings.values(), default=inf) + LEAST_GAP_ELSEWHERE <= first_leaving:
            gate = self._node(onward)
            yield from ((part, self._after(part, gate)) for part in earlier)
            return
        for airport in dict.fromkeys(part.legs[0].destination for part in earlier):
            closing = {part: last_landing_for(part.legs[0], airport) for part, _ in onward}
            times = sorted(closing.values())
            here = (part for part in earlier if part.legs[0].destination == airport)
            missed = {part: bisect_left(times, landings[part]) for part in here}
            in_order = sorted(onward, key=lambda edge: closing[edge[0]])
            gates = self._gates(in_order, set(missed.values()))
            yield from ((part, self._after(part, gates[n])) for part, n in missed.items())

    def _gates(self, flights: list[tuple[Candidate, Node]], missed: set[int]) -> dict[int, Node]:
        """For each number of flights missed, the rest. Each gate leads on to the next."""
        gates: dict[int, Node] = {}
        waiting: list[tuple[Candidate, Node]] = []
        until = len(flights)
        for first in sorted(missed, reverse=True):
            gates[first] = self._node(flights[first:until] + waiting)
            until, waiting = first, [(NOTHING, gates[first])]
        return gates
