"""The score of which `best_value` is the minimum: the price, with comfort counted as money.

It adds up over legs and stay, which is what lets the search avoid trying every combination.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from tripagent.money import ExchangeRates
from tripagent.planning.itinerary import nights_asked
from tripagent.request import TripRequest

# In euros, for each traveller.
HOUR = Decimal(15)
STOP = Decimal(25)
STAR_FOR_A_NIGHT = Decimal(10)

# About how many units make a euro, where no rate is published. This sizes the three weights above
# and never converts a price, so the order of magnitude is enough. Any other currency counts as 1.
_ROUGH_UNITS = {
    "0.4": "BHD KWD OMR",
    "3": "AED AWG AZN BAM BBD BGN BYN BZD FJD GEL ILS PEN PGK QAR SAR TMT TND TOP WST XCD XCG",
    "10": "BOB BWP GHS GTQ LYD MAD MOP SBD SCR TJS TTD",
    "30": "CUP ERN HNL LSL MDL MRU MVR NAD NIO SLE SRD STN SZL TWD UAH UYU ZMW",
    "100": "AFN ALL BDT BTN CVE DOP DZD EGP ETB GMD HTG JMD KES KGS MKD MUR MZN NPR RSD RUB XPF",
    "300": "AMD DJF GYD KMF KZT LKR LRD PKR VES YER",
    "1000": "AOA ARS CLP CRC IQD NGN RWF SDG SOS XAF XOF",
    "3000": "BIF CDF COP KHR MGA MMK MNT MWK TZS UGX",
    "10000": "GNF LAK PYG UZS",
    "30000": "IRR VND",
    "100000": "LBP",
}


@dataclass(frozen=True, slots=True)
class Weights:
    """For the whole party and the whole trip, in the request's currency."""

    minute: Decimal
    stop: Decimal
    star: Decimal

    @classmethod
    def of(cls, request: TripRequest, rates: ExchangeRates) -> Self:
        scale = _euro_in(request.currency, rates) * request.party_size
        return cls(
            minute=HOUR / 60 * scale,
            stop=STOP * scale,
            star=STAR_FOR_A_NIGHT * nights_asked(request) * scale,
        )


def _euro_in(currency: str, rates: ExchangeRates) -> Decimal:
    if currency != "EUR" and (rate := rates.rate("EUR", currency)):
        return rate.factor
    sizes = (units for units, codes in _ROUGH_UNITS.items() if currency in codes.split())
    return Decimal(next(sizes, 1))
