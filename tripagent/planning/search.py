"""The exact minimum over every trip that fits, without trying every trip.

A ranking adds up over the parts of a trip, and budgets only cap sums of prices. So the best trip
is a shortest path through the network, within the budgets, and A* finds it:

- Beginnings of trips are taken in the order of the best rank that they could still come to.
- One is given up if even the cheapest way on would break a budget, or if a better one has got to
  the same point for no more money.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import ROUND_FLOOR, Decimal
from heapq import heappop, heappush
from itertools import count
from math import inf
from operator import attrgetter
from typing import NamedTuple

from tripagent.domain.money import smallest_unit
from tripagent.domain.request import Limits
from tripagent.planning.itinerary import comes_home, goes_on
from tripagent.planning.network import NOTHING, Network, Node
from tripagent.planning.pool import Bar, Candidate, Combination, Pool
from tripagent.planning.prices import fine


class Ranking(NamedTuple):
    """The weight of each thing that is minimised."""

    flight_price: int = 0
    stay_price: int = 0
    score: int = 0
    minutes: int = 0

    def of(self, part: Candidate) -> int:
        price = self.stay_price if part.stay else self.flight_price
        return price * part.price + self.score * part.score + self.minutes * part.minutes


_FIRST = 10**40
"""So great a weight that the others only break ties."""
BY_VALUE = Ranking(score=_FIRST, flight_price=1, stay_price=1)
BY_PRICE = Ranking(flight_price=_FIRST, stay_price=_FIRST, score=1)
BY_TIME = Ranking(minutes=_FIRST, score=1)
SPENDING = {
    "flight_budget": Ranking(flight_price=1),
    "accommodation_budget": Ranking(stay_price=1),
    "total_budget": Ranking(flight_price=1, stay_price=1),
}
"""What each budget caps."""


class _Point(NamedTuple):
    """All about a beginning that bears on how it may go on, but for what it has cost."""

    node: Node
    bars: tuple[Bar, ...]
    """Those that have held for every part so far."""
    home: str | None = None
    landed_at: str | None = None


_Place = tuple[Node, str | None, str | None]
"""A point without its bars."""


@dataclass(slots=True)
class _Beginning:
    point: _Point
    parts: Combination
    rank: int
    spent: tuple[int, ...]
    """Against each budget that is set."""


class _Step(NamedTuple):
    part: Candidate
    rank: int


_RANK = attrgetter("rank")
_Staircases = dict[_Point, list[_Step]]
"""The steps to each next point, from the best down. Each is cheaper than the one before."""


class Search:
    def __init__(self, pool: Pool, parts: Iterable[Candidate], limits: Limits) -> None:
        """`parts` meet every limit of their own, so that only the budgets are left to hold."""
        self._pool = pool
        self._network = Network(pool, parts)
        self._least: dict[Ranking, dict[Node, int]] = {}
        self._steps: dict[tuple[_Place, Ranking], dict[_Place, list[_Step]]] = {}
        self._budgets = [
            (spending, _ceiling(budget, pool.request.currency))
            for name, spending in SPENDING.items()
            if (budget := getattr(limits, name)) is not None
        ]
        journeys = range(len(pool.request.journeys))
        self._going_on = {at for at in journeys if goes_on(pool.request, at)}
        self._coming_home = {at for at in journeys if comes_home(pool.request, at)}

    def best(self, ranking: Ranking, bars: Sequence[Bar] = ()) -> Combination | None:
        ahead, ticks = self._least_ahead(ranking), count()
        queue: list[tuple[int, int, _Beginning, _Point, list[_Step], int]] = []
        onward: dict[_Point, _Staircases] = {}
        settled: dict[_Point, list[tuple[int, ...]]] = defaultdict(list)

        def offer(before: _Beginning, point: _Point, steps: list[_Step], index: int) -> None:
            if index < len(steps):
                at_best = before.rank + steps[index].rank + ahead[point.node]
                # Among equals the newest goes first, which finishes one trip before it begins more.
                heappush(queue, (at_best, -next(ticks), before, point, steps, index))

        def go_on(beginning: _Beginning) -> None:
            if (here := beginning.point) not in onward:
                onward[here] = self._staircases(here, ranking)
            for point, steps in onward[here].items():
                offer(beginning, point, steps, self._first_affordable(beginning, point, steps))

        start = _Point(self._network.start, (*self._pool.lost, *bars))
        go_on(_Beginning(start, (), 0, (0,) * len(self._budgets)))
        while queue:
            *_, before, point, steps, index = heappop(queue)
            part, rank = steps[index]
            parts = before.parts if part is NOTHING else (*before.parts, part)
            if point.node is self._network.end:
                return parts
            offer(before, point, steps, index + 1)
            costs = (spending.of(part) for spending, _ in self._budgets)
            spent = tuple(map(int.__add__, before.spent, costs))
            if not any(_is_within(other, spent) for other in settled[point]):
                settled[point] = [spent, *(o for o in settled[point] if not _is_within(spent, o))]
                go_on(_Beginning(point, parts, before.rank + rank, spent))
        return None

    def _least_ahead(self, ranking: Ranking) -> dict[Node, int]:
        """The least that the rest of a trip can add from each node. Dead ends are left out."""
        if ranking not in self._least:
            least = self._least[ranking] = {self._network.end: 0}
            for node in self._network.nodes:
                if ways := [ranking.of(part) + least[to] for part, to in node.edges if to in least]:
                    least[node] = min(ways)
        return self._least[ranking]

    def _staircases(self, here: _Point, ranking: Ranking) -> _Staircases:
        staircases: _Staircases = defaultdict(list)
        for (node, home, landed_at), steps in self._steps_from(here, ranking).items():
            cheapest: dict[tuple[Bar, ...], int] = {}
            for step in steps:
                part = step.part
                # A better step that is past every bar serves wherever this one would.
                if part.price >= cheapest.get((), inf):
                    continue
                holding = (bar for bar in here.bars if part is NOTHING or bar(part))
                if node is self._network.end and any(holding):
                    continue
                bars = tuple(holding)
                if part.price < cheapest.get(bars, inf):
                    cheapest[bars] = part.price if self._budgets else -1
                    staircases[_Point(node, bars, home, landed_at)].append(step)
        return staircases

    def _steps_from(self, here: _Point, ranking: Ranking) -> dict[_Place, list[_Step]]:
        """All the steps to each next place, from the best down. They hold whatever is barred."""
        if (key := ((here.node, here.home, here.landed_at), ranking)) not in self._steps:
            ahead, onward = self._least_ahead(ranking), defaultdict(list)
            for part, node in here.node.edges:
                if node in ahead:
                    detours = self._pool.other_airport * self._other_airports(here, part)
                    step = _Step(part, ranking.of(part) + ranking.score * detours)
                    onward[node, *_airports_after(here, part)].append(step)
            self._steps[key] = {place: sorted(steps, key=_RANK) for place, steps in onward.items()}
        return self._steps[key]

    def _other_airports(self, here: _Point, part: Candidate) -> int:
        """For a leg that is sold apart. A whole flight has them in its score already."""
        if len(part.legs) != 1:
            return 0
        leaves_elsewhere = part.position in self._going_on and part.legs[0].origin != here.landed_at
        ends_elsewhere = (
            part.position in self._coming_home and part.legs[0].destination != here.home
        )
        return leaves_elsewhere + ends_elsewhere

    def _first_affordable(self, before: _Beginning, point: _Point, steps: list[_Step]) -> int:
        first = 0
        for at, (spending, ceiling) in enumerate(self._budgets):
            left = ceiling - before.spent[at] - self._least_ahead(spending)[point.node]
            first = bisect_left(steps, True, first, key=lambda step: spending.of(step.part) < left)
        return first


def _is_within(spent: tuple[int, ...], other: tuple[int, ...]) -> bool:
    return all(map(int.__le__, spent, other))


def _airports_after(here: _Point, part: Candidate) -> tuple[str | None, str | None]:
    if len(part.legs) != 1:
        return here.home, here.landed_at
    return here.home or part.legs[0].origin, part.legs[0].destination


def _ceiling(budget: Decimal, currency: str) -> int:
    """The lowest unrounded price that is over the budget once it is rounded."""
    unit = smallest_unit(currency)
    return fine(((budget / unit).to_integral_value(ROUND_FLOOR) + Decimal("0.5")) * unit)
