"""Cutting a large inventory down to the offers that can matter, before they are built as values.

One offer outdoes another of its kind if it is no dearer and no worse in any way. Put in the
other's place, it keeps a trip within every limit, and raises neither its price, its time nor its
score. So the minima, and the values at which a trip would fit, survive dropping the other.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from operator import itemgetter, le
from typing import TypeVar

T = TypeVar("T")
Drawbacks = tuple[float, ...]
Standing = tuple[Hashable, Decimal, Drawbacks]
"""The offer's kind, its price, and whatever else is better when it is lower."""


def shortlist(offers: Iterable[T], standing: Callable[[T], Standing], depth: int) -> list[T]:
    """The offers that fewer than `depth` others outdo.

    The spares are runners-up, and keep the result exact with up to `depth - 1` offers lost.
    Of offers at one price, give the better ones first: one is only held against those before it.
    """
    kinds: dict[Hashable, list[tuple[Decimal, Drawbacks, T]]] = defaultdict(list)
    for offer in offers:
        kind, price, drawbacks = standing(offer)
        kinds[kind].append((price, drawbacks, offer))
    kept = []
    for entries in kinds.values():
        entries.sort(key=itemgetter(0))
        cheaper: list[Drawbacks] = []
        hopeless: set[Drawbacks] = set()
        for _, drawbacks, offer in entries:
            if drawbacks in hopeless or _outdone(drawbacks, cheaper, depth):
                hopeless.add(drawbacks)
            else:
                cheaper.append(drawbacks)
                kept.append(offer)
    return kept


def _outdone(drawbacks: Drawbacks, cheaper: list[Drawbacks], times: int) -> bool:
    for other in reversed(cheaper):  # the dearest that were kept tend to be the best
        times -= all(map(le, other, drawbacks))
        if not times:
            return True
    return False
