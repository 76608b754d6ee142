"""Offers in, options out."""

from collections.abc import Sequence

from tripagent.domain.money import ExchangeRates, Money
from tripagent.domain.offers import AccommodationOffers, FlightOffers, LostOffer
from tripagent.domain.options import Plan, TripOption
from tripagent.domain.request import TripRequest
from tripagent.planning import wording
from tripagent.planning.choosing import Choice, choose
from tripagent.planning.obstacle import obstacle
from tripagent.planning.pool import gather
from tripagent.planning.prices import Prices
from tripagent.planning.score import Weights
from tripagent.planning.screening import Screen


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

    A lost flight is known by its `charges`, and a lost stay by its `charge` alone.
    """
    prices = Prices(request.currency, rates)
    screen = Screen(request, prices)
    weights = Weights.of(request, rates)
    pool = gather(request, screen.flights(flights), screen.stays(stays), lost, prices, weights)
    dropped = tuple(screen.dropped)

    choices = choose(pool, request)
    if not choices:
        return Plan(obstacle=obstacle(pool, request, screen), dropped=dropped)
    drafts = [
        _option(f"{id_prefix}{number}", choice, request, prices)
        for number, choice in enumerate(choices, 1)
    ]
    options = tuple(
        draft.model_copy(update={"why": wording.why(draft, each.reason, drafts, request.language)})
        for draft, each in zip(drafts, choices, strict=True)
    )
    return Plan(options=options, dropped=dropped)


def _option(option_id: str, choice: Choice, request: TripRequest, prices: Prices) -> TripOption:
    flight, stay = choice.combination.flight, choice.combination.lodging.stay
    flight_price = prices.rounded(flight.charges) if flight else None
    stay_price = prices.of_stay(stay) if stay else None
    due = [money for money in stay.due_at_property if money.amount] if stay else []
    charges = [*(flight.charges if flight else ()), *([stay.charge] if stay else ()), *due]
    return TripOption(
        id=option_id,
        labels=choice.labels,
        why="",
        total=sum(filter(None, (flight_price, stay_price)), Money.of(0, request.currency)),
        flight=flight,
        flight_price=flight_price,
        accommodation=stay,
        accommodation_price=stay_price,
        due_at_property=prices.rounded(due) if due else None,
        rates=prices.rates_for(charges),
        warnings=tuple(wording.warnings(request, flight, stay)),
    )
