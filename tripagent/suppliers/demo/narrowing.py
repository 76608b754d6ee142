"""Cuts the invented offers down to what a search's scope asks for."""

from collections.abc import Callable, Hashable, Iterable
from operator import le
from typing import TypeVar

from tripagent.planning.demands import Demand, Traits

T = TypeVar("T")


def meets(traits: Traits, demands: Iterable[Demand[Traits]]) -> bool:
    return not any(demand.miss(traits) for demand in demands)


def unbeaten(
    offers: Iterable[T], standing: Callable[[T], tuple[Hashable, tuple[float, ...]]]
) -> list[T]:
    """Leaves out an offer if another of its kind is no worse in any figure. Lower is better."""
    kept: list[tuple[Hashable, tuple[float, ...], T]] = []
    ranked = sorted(((*standing(offer), offer) for offer in offers), key=lambda entry: entry[1])
    for kind, figures, offer in ranked:
        if not any(kind == other and all(map(le, better, figures)) for other, better, _ in kept):
            kept.append((kind, figures, offer))
    return [offer for *_, offer in kept]
