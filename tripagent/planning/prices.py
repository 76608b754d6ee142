"""Charges in any currency, as amounts in the request's."""

from collections.abc import Iterable
from decimal import Decimal

from tripagent.domain.money import ExchangeRates, Money, Rate
from tripagent.domain.offers import Accommodation

_FINE = 10**12


def fine(amount: Decimal | float) -> int:
    """As a whole number of very small units, which add up exactly and quickly."""
    return round(amount * _FINE)


def coarse(amount: int, currency: str) -> Money:
    return Money.of(Decimal(amount) / _FINE, currency)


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
        return self.rounded((stay.charge, *self.fees(stay, with_rate=True)))

    def fees(self, stay: Accommodation, *, with_rate: bool) -> tuple[Money, ...]:
        """What is due at the property. A fee with no rate cannot be counted in any price."""
        due = (fee for fee in stay.due_at_property if fee.amount)
        return tuple(fee for fee in due if self.can_convert(fee.currency) == with_rate)

    def _rate(self, currency: str) -> Rate | None:
        if currency == self.currency:
            return None
        if currency not in self._known:
            self._known[currency] = self._rates.rate(currency, self.currency)
        return self._known[currency]
