"""The score of which `best_value` is the minimum: the price, with comfort counted as money.

It adds up over legs and stay, which is what lets the search avoid trying every combination.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from tripagent.domain.money import ExchangeRates
from tripagent.domain.request import TripRequest
from tripagent.rates import about_a_euro

# In euros, for each traveller.
HOUR = Decimal(15)
STOP = Decimal(25)
STAR_FOR_A_NIGHT = Decimal(10)


@dataclass(frozen=True, slots=True)
class Weights:
    """For the whole party and the whole trip, in the request's currency."""

    minute: Decimal
    stop: Decimal
    star: Decimal

    @classmethod
    def of(cls, request: TripRequest, rates: ExchangeRates) -> Self:
        scale = about_a_euro(request.currency, rates) * request.party.size
        return cls(
            minute=HOUR / 60 * scale,
            stop=STOP * scale,
            star=STAR_FOR_A_NIGHT * request.nights * scale,
        )
