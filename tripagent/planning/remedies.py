"""When nothing fits: the fewest limits that must give way, and by how little."""

from bisect import bisect_left
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain, combinations, islice
from math import inf
from typing import get_args

from tripagent.domain.request import Cabin
from tripagent.planning.pool import Combination, Limit, Misses, Pool
from tripagent.planning.prices import coarse
from tripagent.planning.search import BY_PRICE, SPENDING, Ranking, Search

MOST_SETS_TRIED = 300
"""Past this, the set that is named has no limit to spare, but a smaller one may exist."""


@dataclass(frozen=True, slots=True)
class Remedy:
    cabin: Cabin
    slack: Misses = field(default_factory=dict)
    """How far each limit must give way. Infinite if it must go altogether."""
    trip: Combination = ()
    """One that would then fit."""


def remedies(pool: Pool) -> list[Remedy]:
    """Every single limit that would do by itself, or else one smallest set of them.

    Another cabin is named only if that which was asked for has no trip at all.
    """
    asked, cabins = pool.request.limits.cabin, get_args(Cabin)
    for cabin in sorted(cabins, key=lambda other: abs(cabins.index(other) - cabins.index(asked))):
        if found := _Loosening(pool, cabin).remedies():
            return found if cabin == asked else found[:1]
    return []


class _Loosening:
    def __init__(self, pool: Pool, cabin: Cabin) -> None:
        self._pool, self._cabin = pool, cabin
        self._parts = [part for part in pool.parts if part.is_in(cabin)]
        limits = pool.request.limits
        budgets = [Limit(name) for name in SPENDING if getattr(limits, name) is not None]
        missed = {limit for part in self._parts for limit in part.misses}
        self._limits = budgets + sorted(missed, key=_how_unwelcome)

    def remedies(self) -> list[Remedy]:
        if not self._would_do(*self._limits):
            return []
        if self._would_do():
            return [self._tightened(())]
        singles: list[tuple[Limit, ...]] = [(one,) for one in self._limits if self._would_do(one)]
        return [self._tightened(lifted) for lifted in singles or [self._smallest_set()]]

    def _smallest_set(self) -> tuple[Limit, ...]:
        enough = self._limits
        for limit in reversed(self._limits):
            if self._would_do(*(fewer := [each for each in enough if each != limit])):
                enough = fewer
        needed = [one for one in enough if not self._would_do(*{*self._limits} - {one})]
        others = [limit for limit in self._limits if limit not in needed]
        sizes = range(len(enough) - len(needed))
        smaller = chain.from_iterable(combinations(others, size) for size in sizes)
        for added in islice(smaller, MOST_SETS_TRIED):
            if self._would_do(*needed, *added):
                return tuple(limit for limit in self._limits if limit in (*needed, *added))
        return tuple(enough)

    def _tightened(self, lifted: tuple[Limit, ...]) -> Remedy:
        slack: Misses = dict.fromkeys(lifted, inf)
        for limit in lifted:
            slack[limit] = self._least_slack(limit, slack)
        return Remedy(self._cabin, slack, self._best(slack) or ())

    def _least_slack(self, limit: Limit, slack: Misses) -> float | Decimal:
        request = self._pool.request
        if spending := SPENDING.get(limit.name):
            spent = sum(map(spending.of, self._best(slack, spending) or ()))
            budget: Decimal = getattr(request.limits, limit.name)
            return coarse(spent, request.currency).amount - budget
        misses = sorted({part.misses[limit] for part in self._parts if limit in part.misses})
        return misses[bisect_left(misses, True, key=lambda m: bool(self._best(slack | {limit: m})))]

    def _would_do(self, *lifted: Limit) -> bool:
        return self._best(dict.fromkeys(lifted, inf)) is not None

    def _best(self, slack: Misses, ranking: Ranking = BY_PRICE) -> Combination | None:
        limits = self._pool.request.limits
        budgets = {
            limit.name: None if more == inf else getattr(limits, limit.name) + more
            for limit, more in slack.items()
            if limit.name in SPENDING
        }
        parts = (
            part
            for part in self._parts
            if all(miss <= slack.get(limit, 0) for limit, miss in part.misses.items())
        )
        return Search(self._pool, parts, limits.model_copy(update=budgets)).best(ranking)


def _how_unwelcome(limit: Limit) -> tuple[bool, bool, int, str]:
    """Money is named first, and a dormitory last."""
    is_money = limit.name == "nightly_budget"
    return not is_money, limit.name == "shared_room", limit.journey or 0, limit.name
