"""Offers in, options out."""

from collections.abc import Iterable, Iterator, Sequence

from tripagent.domain.money import ExchangeRates, Money
from tripagent.domain.offers import AccommodationOffers, FlightOffers, LostOffer
from tripagent.domain.options import FlightItem, Item, Plan, StayItem, TripOption
from tripagent.domain.request import TripRequest
from tripagent.planning import wording
from tripagent.planning.choosing import choose
from tripagent.planning.obstacle import obstacle
from tripagent.planning.pool import Combination, gather
from tripagent.planning.prices import Prices
from tripagent.planning.score import Weights
from tripagent.planning.screening import Screen
from tripagent.planning.wording import Offered


def plan(
    request: TripRequest,
    flights: FlightOffers,
    stays: AccommodationOffers,
    *,
    rates: ExchangeRates,
    lost: Sequence[LostOffer],
    id_prefix: str,
) -> Plan:
    """Up to five options that fit, numbered from 1 after `id_prefix`, or what is in the way.

    A lost offer is known by its `charges`, whatever is due at the property.
    """
    prices = Prices(request.currency, rates)
    screen = Screen(request, prices)
    weights = Weights.of(request, rates)
    pool = gather(request, screen.flights(flights), screen.stays(stays), lost, prices, weights)
    dropped = tuple(screen.dropped)

    choices = choose(pool, request)
    if not choices:
        return Plan(obstacle=obstacle(pool, request, screen), dropped=dropped)
    offered = [Offered(choice, tuple(_items(choice.combination, prices))) for choice in choices]
    options = tuple(
        TripOption(
            id=f"{id_prefix}{number}",
            labels=each.choice.labels,
            why=wording.why(each, offered),
            total=each.total,
            items=each.items,
            rates=prices.rates_for(_amounts(each.items)),
            warnings=tuple(wording.warnings(request, each.items)),
        )
        for number, each in enumerate(offered, 1)
    )
    return Plan(options=options, dropped=dropped)


def _items(combination: Combination, prices: Prices) -> Iterator[Item]:
    if flight := combination.flight:
        yield FlightItem(offer=flight, price=prices.rounded(flight.charges))
    if stay := combination.lodging.stay:
        due = [money for money in stay.due_at_property if money.amount]
        yield StayItem(
            offer=stay,
            price=prices.of_stay(stay),
            due_at_property=prices.rounded(due) if due else None,
        )


def _amounts(items: Iterable[Item]) -> Iterator[Money]:
    for item in items:
        yield from item.offer.charges
        yield from (money for money in item.offer.due_at_property if money.amount)
