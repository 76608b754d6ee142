"""Cutting a large inventory down to the offers that can matter, before they are built as values.

One offer outdoes another that it could stand in for if it is no dearer, measures no worse and has
no greater drawback. Put in the other's place, it keeps a trip within every limit and ranks it no
lower. So the minima, and the values at which a trip would fit, survive dropping the other.
"""

from bisect import insort
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import islice
from math import inf
from operator import le
from typing import TypeVar

T = TypeVar("T", bound=Hashable)
Measure = tuple[float, ...]
"""What is minimised: compared as a whole, so that the later parts only break ties."""
Drawbacks = Sequence[float]
"""Each is compared by itself, and is 0 at best: by how much a limit is missed, for one."""

A_CHOICE = 16
"""So many offers for each leg and stay, at the least, for the runners-up and for `more`."""


class Staircase:
    """Is shown offers from the cheapest up, and admits those that fewer than `depth` outdo."""

    def __init__(self, depth: int) -> None:
        self.bar: Measure = (inf,)
        """No offer is admitted any more unless it measures less than this."""
        self._depth = depth
        self._admitted: list[tuple[Measure, Drawbacks]] = []
        self._flawless: list[Measure] = []

    def admits(self, measure: Measure, drawbacks: Drawbacks = ()) -> bool:
        if measure >= self.bar or (any(drawbacks) and self._is_outdone(measure, drawbacks)):
            return False
        self._admitted.append((measure, drawbacks))
        if not any(drawbacks):
            insort(self._flawless, measure)
            if len(self._flawless) >= self._depth:
                self.bar = self._flawless[self._depth - 1]
        return True

    def _is_outdone(self, measure: Measure, drawbacks: Drawbacks) -> bool:
        spare = self._depth
        for other, its_drawbacks in reversed(self._admitted):  # the dearest tend to be the best
            if other <= measure and all(map(le, its_drawbacks, drawbacks)):
                spare -= 1
                if not spare:
                    return True
        return False


def with_variety(
    kept: Iterable[T], ranked: Sequence[T], facets: Sequence[Callable[[T], Hashable]]
) -> list[T]:
    """`kept`, filled up to `A_CHOICE` from `ranked`, which has the best first.

    The facets take turns to add the best offer of a sort that is still missing, such as another
    time of day. Any places left go to the best of the rest.
    """
    chosen = dict.fromkeys(kept)
    missing = []
    for facet in facets:
        sorts = list(map(facet, ranked))
        first_sorts = islice(dict.fromkeys(sorts), A_CHOICE)  # these alone would fill every place
        best = (ranked[sorts.index(sort)] for sort in first_sorts)
        missing += list(enumerate(offer for offer in best if offer not in chosen))
    in_turns = [offer for _, offer in sorted(missing, key=lambda turn: turn[0])]
    for offer in (*in_turns, *ranked[:A_CHOICE]):
        if len(chosen) >= A_CHOICE:
            break
        chosen[offer] = None
    return list(chosen)
