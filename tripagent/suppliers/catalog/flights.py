"""Offering and selling the catalog's flights."""

from collections.abc import Sequence
from datetime import datetime
from math import inf

from statemachine import Clock
from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates, Money, by_currency
from tripagent.domain.offers import Flight, FlightOffers, Leg, Segment
from tripagent.domain.request import TripRequest
from tripagent.rates import ReferenceRates
from tripagent.suppliers.catalog.flight_search import FlightSearch
from tripagent.suppliers.catalog.inventory import Catalog
from tripagent.suppliers.catalog.rows import FlightRow
from tripagent.suppliers.catalog.stock import Stock, holds
from tripagent.suppliers.ledger import UNDATED, Ledger
from tripagent.suppliers.ledger_sales import LedgerSeller, Sale


class CatalogFlights(LedgerSeller[Flight]):
    name = "catalog"

    def __init__(
        self,
        catalog: Catalog,
        ledger: Ledger,
        clock: Clock | None = None,
        rates: ExchangeRates | None = None,
    ) -> None:
        """With a clock, flights that have left cannot crowd later ones off the shortlist.

        The shortlist is exact for a planner that has the same rates.
        """
        super().__init__(ledger)
        self._catalog = catalog
        self._clock = clock
        self._rates = rates or ReferenceRates()

    def charges_in(self, request: TripRequest) -> frozenset[str]:
        routes = (route for each in request.journeys for route in self._catalog.routes_of(each))
        charged = frozenset(code for route in routes for code in self._catalog.charged_on[route])
        return charged or super().charges_in(request)

    async def find_flights(self, request: TripRequest, scope: Scope = Scope.CHOICE) -> FlightOffers:
        seats, stock = request.party.size, Stock(self._ledger, UNDATED)
        now = self._clock.now().timestamp() if self._clock else -inf
        search = FlightSearch(
            self._catalog, request, scope, rates=self._rates, stock=stock, now=now
        )
        found = await stock.unsold(
            search.shortlists,
            lambda journeys: ((row, seats) for rows in journeys for row in rows),
        )
        flights = tuple(tuple(_flight(row, seats) for row in rows) for rows in found)
        return FlightOffers(whole=flights[0]) if request.one_way else FlightOffers(apart=flights)

    def _sale(self, offer: Flight, request: TripRequest) -> Sale | None:
        rows = [
            row
            for leg in offer.legs
            for row in self._catalog.flights_on(leg.departs_at.date(), leg.origin, leg.destination)
            if leg.id.startswith(row.id) and _is_flown_by(leg, row)
        ]
        seats = request.party.size
        if len(rows) != len(offer.legs) or not _keeps_terms(offer, rows, seats):
            return None
        return Sale(
            charges=by_currency(_charge(row, seats) for row in rows),
            holds=tuple(hold for row in rows for hold in holds(row, UNDATED, seats)),
        )


def _leg_id(row: FlightRow) -> str:
    """Holds the schedule, so that a flight that has been changed counts as another one."""
    route, traits = f"{row.origin.code}-{row.destination.code}", row.traits
    return f"{row.id}|{route}|{row.leaves}|{row.lands}|{traits.stops}|{traits.cabin}|{row.carrier}"


def _is_flown_by(leg: Leg, row: FlightRow) -> bool:
    """The file may have come to say more than it did, but nothing else."""
    return (
        leg.id == _leg_id(row)
        and leg.airlines in ((), row.traits.airlines)
        and leg.flight_numbers in ((), row.numbers)
    )


def _keeps_terms(offer: Flight, rows: Sequence[FlightRow], seats: int) -> bool:
    """Whether these rows still give all that the offer promised."""
    if any((row.traits.checked_bags or 0) < (offer.checked_bags or 0) for row in rows):
        return False
    if not offer.refundable:
        return True
    if not all(row.traits.refundable for row in rows):
        return False
    if (promised := offer.refund_penalty) is None:
        return True
    fees = [fee for row in rows if (fee := row.refund_fee) and fee.currency == promised.currency]
    return len(fees) == len(rows) and seats * sum(fee.amount for fee in fees) <= promised.amount


def _charge(row: FlightRow, seats: int) -> Money:
    return Money(amount=row.price * seats, currency=row.currency)


def _flight(row: FlightRow, seats: int) -> Flight:
    leg, traits, fee = _leg(row), row.traits, row.refund_fee
    terms = (traits.checked_bags, traits.refundable, fee and fee.amount, *row.numbers)
    stated = traits.airlines or any(term is not None for term in terms)
    return Flight(
        id="|".join(map(str, (leg.id, *terms, *traits.airlines))) if stated else leg.id,
        legs=(leg,),
        charges=(_charge(row, seats),),
        checked_bags=traits.checked_bags,
        refundable=traits.refundable,
        refund_penalty=fee and Money(amount=fee.amount * seats, currency=fee.currency),
    )


def _leg(row: FlightRow) -> Leg:
    whole = Segment(
        origin=row.origin.code,
        destination=row.destination.code,
        departs_at=datetime.fromtimestamp(row.leaves, row.origin.zone),
        arrives_at=datetime.fromtimestamp(row.lands, row.destination.zone),
        flight_number=row.numbers[0] if row.numbers else None,
        carrier=row.carrier or row.airline,
    )
    # A row does not say where or when its connections are.
    is_one_segment = len(row.numbers) == 1 or not (row.traits.stops or row.numbers)
    return Leg(
        id=_leg_id(row),
        origin=whole.origin,
        destination=whole.destination,
        departs_at=whole.departs_at,
        arrives_at=whole.arrives_at,
        stops=row.traits.stops,
        carrier=whole.carrier,
        cabin=row.traits.cabin,
        flight_numbers=row.numbers,
        segments=(whole,) if is_one_segment else (),
        airlines=row.traits.airlines,
        operators=row.traits.operators,
    )
