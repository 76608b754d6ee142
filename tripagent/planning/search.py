"""The exact minimum over every combination that fits, without trying every combination.

A ranking adds up over the parts of a trip, and budgets only cap sums of prices. So among parts
that can stand in for one another, one matters only if it ranks better than every cheaper one.
Those form a staircase, on which a bisection finds the best that the remaining money buys. The
ways out are taken from the last landing to the first, so the staircase of ways home only grows.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from decimal import ROUND_FLOOR, Decimal
from operator import attrgetter

from babel.numbers import get_currency_precision

from tripagent.domain.request import TripRequest
from tripagent.planning.pool import Candidate, Combination, Pool

Rank = tuple[Decimal | int, Decimal]
Ranking = Callable[[Candidate], Rank]
"""What is minimised, and what breaks a tie."""

BY_VALUE: Ranking = attrgetter("score", "price")
BY_PRICE: Ranking = attrgetter("price", "score")
BY_TIME: Ranking = attrgetter("minutes", "score")

_NO_LIMIT = Decimal("Infinity")
_NO_WAY_HOME = Candidate()


def best(pool: Pool, request: TripRequest, ranking: Ranking) -> Combination | None:
    bounds = _Bounds(request)
    stays = _by_check_in(filter(bounds.admit_stay, pool.stays), ranking)
    whole, outward, homeward = (
        list(filter(bounds.admit_flight, parts))
        for parts in (pool.whole, pool.outward, pool.homeward)
    )
    winner, lowest = None, None
    for firsts, seconds in ((whole, [_NO_WAY_HOME]), (outward, homeward)):
        for first, partners in _with_partners(firsts, seconds, pool.barred, ranking):
            for lodging in stays[first.check_in].parts:
                second = partners.best_below(bounds.flight_ceiling(lodging) - first.price)
                if second is None:
                    break
                a, b, c = ranking(first), ranking(second), ranking(lodging)
                rank = (a[0] + b[0] + c[0], a[1] + b[1] + c[1])
                if lowest is None or rank < lowest:
                    winner, lowest = Combination(first, second, lodging), rank
    return winner


def smallest_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency))


class _Bounds:
    def __init__(self, request: TripRequest) -> None:
        self._limits = limits = request.limits
        self._unit = smallest_unit(request.currency)
        self._flights = self._ceiling(limits.flight_budget if request.journeys else None)
        self._total = self._ceiling(limits.total_budget)

    def admit_flight(self, part: Candidate) -> bool:
        limits = self._limits
        return part.flight is None or (
            part.cabin == limits.cabin
            and (limits.max_stops is None or part.stops <= limits.max_stops)
        )

    def admit_stay(self, part: Candidate) -> bool:
        limits = self._limits
        whole, nightly = limits.accommodation_budget, limits.nightly_budget
        return part.stay is None or (
            part.stars >= (limits.min_stars or 0)
            and (whole is None or part.price <= whole)
            and (nightly is None or part.price <= nightly * part.stay.nights)
        )

    def flight_ceiling(self, lodging: Candidate) -> Decimal:
        return min(self._flights, self._total - lodging.price)

    def _ceiling(self, budget: Decimal | None) -> Decimal:
        """The lowest unrounded price that is over the budget once it is rounded."""
        if budget is None:
            return _NO_LIMIT
        return ((budget / self._unit).to_integral_value(ROUND_FLOOR) + Decimal("0.5")) * self._unit


class _Staircase:
    """Parts by rising price, each ranking better than the one before."""

    def __init__(self, ranking: Ranking, parts: Iterable[Candidate] = ()) -> None:
        self._ranking = ranking
        self.parts: list[Candidate] = []
        self._prices: list[Decimal] = []
        self._ranks: list[Rank] = []
        for part in parts:
            self.add(part)

    def add(self, part: Candidate) -> None:
        rank = self._ranking(part)
        end = bisect_right(self._prices, part.price)
        if end and self._ranks[end - 1] <= rank:
            return
        start = bisect_left(self._prices, part.price)
        while end < len(self._ranks) and self._ranks[end] >= rank:
            end += 1
        self.parts[start:end] = [part]
        self._prices[start:end] = [part.price]
        self._ranks[start:end] = [rank]

    def best_below(self, price: Decimal) -> Candidate | None:
        cheaper = bisect_left(self._prices, price)
        return self.parts[cheaper - 1] if cheaper else None


def _by_check_in(
    parts: Iterable[Candidate], ranking: Ranking
) -> defaultdict[date | None, _Staircase]:
    staircases: defaultdict[date | None, _Staircase] = defaultdict(lambda: _Staircase(ranking))
    for part in parts:
        staircases[part.check_in].add(part)
    return staircases


def _with_partners(
    firsts: Sequence[Candidate],
    seconds: Sequence[Candidate],
    barred: frozenset[tuple[str, str]],
    ranking: Ranking,
) -> Iterator[tuple[Candidate, _Staircase]]:
    """Each way out that can matter, with the ways home that may follow it."""
    if not seconds:
        return
    waiting = sorted(seconds, key=attrgetter("leaves"))
    with_bars = {out for out, _ in barred}
    choosy: list[Candidate] = []
    easy: list[Candidate] = []
    for first in firsts:
        goes_with_all = first.lands < waiting[0].leaves and first.id not in with_bars
        (easy if goes_with_all else choosy).append(first)
    easy = [part for stairs in _by_check_in(easy, ranking).values() for part in stairs.parts]

    later = _Staircase(ranking)
    for first in sorted(choosy + easy, key=attrgetter("lands"), reverse=True):
        while waiting and waiting[-1].leaves > first.lands:
            later.add(waiting.pop())
        if first.id in with_bars and any((first.id, home.id) in barred for home in later.parts):
            allowed = (
                second
                for second in seconds
                if second.leaves > first.lands and (first.id, second.id) not in barred
            )
            yield first, _Staircase(ranking, allowed)
        else:
            yield first, later
