"""What a chosen option comes to at other prices, and whether that may be paid. All pure.

Amounts are converted at the option's own rates, so only a supplier can make a total move.
"""

from collections.abc import Callable, Iterable, Sequence
from decimal import ROUND_DOWN, Decimal
from typing import NamedTuple

from tripagent.domain.money import Money, Rate, by_currency
from tripagent.domain.options import FlightItem, Item, TripOption
from tripagent.domain.request import Limits
from tripagent.domain.travellers import TripSelection

_SPENT: dict[str, Callable[[TripOption], Decimal | int]] = {
    "flight_budget": lambda option: sum(each.price.amount for each in option.flights),
    "accommodation_budget": lambda option: sum(each.price.amount for each in option.stays),
    "nightly_budget": lambda option: max(
        (each.price.amount / each.offer.nights for each in option.stays), default=0
    ),
    "total_budget": lambda option: option.total.amount,
}


class Cost(NamedTuple):
    """Of one item, in the currencies that are charged."""

    charges: tuple[Money, ...]
    due_at_property: tuple[Money, ...]

    @classmethod
    def offered(cls, item: Item) -> "Cost":
        return cls(item.offer.charges, item.offer.due_at_property)

    @property
    def whole(self) -> tuple[Money, ...]:
        return by_currency(self.charges + self.due_at_property)


def is_within(new: Iterable[Money], accepted: Iterable[Money]) -> bool:
    """In the currency charged: an amount in another currency is never within."""
    limits = {money.currency: money.amount for money in by_currency(accepted)}
    return all(money.amount <= limits.get(money.currency, 0) for money in by_currency(new))


def may_be_paid(selection: TripSelection, costs: Sequence[Cost]) -> bool:
    """`costs` has one for each item. What has no rate is in no total, so it may not rise at all."""
    option = selection.option
    offered = (money for item in option.items for money in Cost.offered(item).whole)
    asked = (money for cost in costs for money in cost.whole)
    if not is_within(_without_rate(option, asked), _without_rate(option, offered)):
        return False
    rise = total_at(option, costs).amount - option.total.amount
    return rise <= (selection.tolerance.amount if selection.tolerance else 0)


def broken_budgets(option: TripOption, costs: Sequence[Cost], limits: Limits) -> dict[str, Money]:
    """The stated budgets that a rise would break, by name. No tolerance stretches them."""
    items = tuple(item_at(option, *pair) for pair in zip(option.items, costs, strict=True))
    now = option.model_copy(update={"items": items, "total": total_at(option, costs)})
    broken = {}
    for name, spent in _SPENT.items():
        budget: Decimal | None = getattr(limits, name)
        if budget is not None and spent(now) > max(budget, spent(option)):
            broken[name] = Money.of(budget, option.total.currency)
    return broken


def total_at(option: TripOption, costs: Sequence[Cost]) -> Money:
    pairs = zip(option.items, costs, strict=True)
    rise = sum(item_at(option, item, cost).price.amount - item.price.amount for item, cost in pairs)
    return Money.of(option.total.amount + rise, option.total.currency)


def item_at(option: TripOption, item: Item, cost: Cost) -> Item:
    offered = Cost.offered(item)
    if cost == offered:
        return item
    # A charge that has no rate cannot be added up, so the offered one stands in for it.
    charges = offered.charges if _without_rate(option, cost.charges) else cost.charges
    price = _worth(option, charges + cost.due_at_property)
    if isinstance(item, FlightItem):
        flight = item.offer.model_copy(update={"charges": cost.charges})
        return FlightItem(offer=flight, price=price)
    asked = {"charge": cost.charges[0], "due_at_property": cost.due_at_property}
    due = _worth(option, cost.due_at_property)
    return item.model_copy(
        update={
            "offer": item.offer.model_copy(update=asked),
            "price": price,
            "due_at_property": due if due.amount else None,
            "due_on_top": _without_rate(option, cost.due_at_property),
        }
    )


def tolerance_below(limit: Money, rate: Rate | None, total: Money, tolerance: Money) -> Money:
    """As much of the tolerance as keeps the total within the limit, to which `rate` converts."""
    most = limit.amount / rate.factor if rate and rate.source == total.currency else limit.amount
    zero = Money.of(0, total.currency).amount
    room = max(most - total.amount, zero).quantize(zero, ROUND_DOWN)
    return Money.of(min(room, tolerance.amount), total.currency)


def _factors(option: TripOption) -> dict[str, Decimal]:
    return {rate.source: rate.factor for rate in option.rates} | {option.total.currency: Decimal(1)}


def _worth(option: TripOption, amounts: Iterable[Money]) -> Money:
    factors = _factors(option)
    exact = sum(money.amount * factors.get(money.currency, 0) for money in amounts)
    return Money.of(exact, option.total.currency)


def _without_rate(option: TripOption, amounts: Iterable[Money]) -> tuple[Money, ...]:
    factors = _factors(option)
    return tuple(money for money in amounts if money.currency not in factors)
