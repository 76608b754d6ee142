"""Amounts that keep their currency, and the dated rates at which they are compared."""

from collections.abc import Iterable
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Protocol, Self

from babel.numbers import get_currency_precision

from tripagent.domain.value import Value


class Money(Value):
    amount: Decimal
    currency: str

    @classmethod
    def of(cls, amount: Decimal | int | str, currency: str) -> Self:
        """The amount, rounded to the currency's smallest unit."""
        rounded = Decimal(amount).quantize(smallest_unit(currency), ROUND_HALF_UP)
        return cls(amount=rounded, currency=currency)

    def __add__(self, other: "Money") -> "Money":
        if other.currency != self.currency:
            raise ValueError(f"cannot add {other.currency} to {self.currency}")
        return Money(amount=self.amount + other.amount, currency=self.currency)


@cache
def smallest_unit(currency: str) -> Decimal:
    return Decimal(1).scaleb(-get_currency_precision(currency))


def by_currency(amounts: Iterable[Money]) -> tuple[Money, ...]:
    """One sum for each currency, in order of first appearance."""
    sums: dict[str, Money] = {}
    for money in amounts:
        sums[money.currency] = sums[money.currency] + money if money.currency in sums else money
    return tuple(sums.values())


class Rate(Value):
    """One unit of `source` was worth `factor` units of `target` on the day `as_of`."""

    source: str
    target: str
    factor: Decimal
    as_of: date

    def convert(self, money: Money) -> Money:
        if money.currency != self.source:
            raise ValueError(f"a rate for {self.source} cannot convert {money.currency}")
        return Money.of(money.amount * self.factor, self.target)


class ExchangeRates(Protocol):
    def rate(self, source: str, target: str) -> Rate | None:
        """The latest known rate between two different currencies, if there is one."""
