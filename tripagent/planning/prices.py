"""Charges in any currency, as amounts in the request's."""

from collections.abc import Iterable
from decimal import Decimal

from tripagent.domain.money import ExchangeRates, Money, Rate
from tripagent.domain.offers import Accommodation


class Prices:
    def __init__(self, currency: str, rates: ExchangeRates) -> None:
        self.currency = currency
        self._rates = rates
        self._known: dict[str, Rate | None] = {}

    def can_convert(self, currency: str) -> bool:
        return currency == self.currency or self._rate(currency) is not None

    def rates_for(self, charges: Iterable[Money]) -> tuple[Rate, ...]:
        currencies = dict.fromkeys(charge.currency for charge in charges)
        return tuple(rate for currency in currencies if (rate := self._rate(currency)))

    def exact(self, charges: Iterable[Money]) -> Decimal:
        """Not rounded, so that the prices of two legs add up to the price of the pair."""
        total = Decimal(0)
        for charge in charges:
            rate = self._rate(charge.currency)
            total += charge.amount * rate.factor if rate else charge.amount
        return total

    def rounded(self, charges: Iterable[Money]) -> Money:
        return Money.of(self.exact(charges), self.currency)

    def of_stay(self, stay: Accommodation) -> Money:
        return self.rounded((stay.charge, *stay.due_at_property))

    def _rate(self, currency: str) -> Rate | None:
        if currency == self.currency:
            return None
        if currency not in self._known:
            self._known[currency] = self._rates.rate(currency, self.currency)
        return self._known[currency]
