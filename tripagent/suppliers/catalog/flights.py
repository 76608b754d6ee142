"""Searching and selling the catalog's flights."""

from collections.abc import Sequence
from datetime import datetime
from math import inf

from statemachine import Clock
from tripagent.agents import Scope
from tripagent.domain.money import Money, by_currency
from tripagent.domain.offers import Flight, FlightOffers, Leg
from tripagent.domain.request import Journey, TripRequest
from tripagent.planning.shortlist import Standing, shortlist
from tripagent.suppliers.catalog.inventory import Catalog, FlightRow
from tripagent.suppliers.catalog.stock import Demand
from tripagent.suppliers.ledger import UNDATED, Ledger
from tripagent.suppliers.ledger_sales import LedgerSeller, Sale

SHORTLIST_DEPTH = 3


class CatalogFlights(LedgerSeller[Flight]):
    name = "catalog"

    def __init__(self, catalog: Catalog, ledger: Ledger, clock: Clock | None = None) -> None:
        """With a clock, flights that have left cannot crowd later ones off the shortlist."""
        super().__init__(ledger)
        self._catalog = catalog
        self._clock = clock

    async def find_flights(self, request: TripRequest, scope: Scope = Scope.CHOICE) -> FlightOffers:
        if not request.journeys:
            return FlightOffers()
        out = self._rows(request.journeys[0])
        home = self._rows(request.journeys[-1]) if request.flies_home else []
        # Landing earlier, or leaving later, is an advantage only where the two days overlap.
        first_home = min((row.leaves for row in home), default=inf)
        last_landing = max((row.lands for row in out), default=-inf)

        def outward(row: FlightRow) -> Standing:
            drawbacks = (row.lands - row.leaves, row.stops, max(row.lands - first_home, -1))
            return (row.cabin, row.currency, row.check_in), row.price, drawbacks

        def homeward(row: FlightRow) -> Standing:
            drawbacks = (row.lands - row.leaves, row.stops, max(last_landing - row.leaves, -1))
            return (row.cabin, row.currency), row.price, drawbacks

        seats, ledger = _seats(request), self._ledger
        out = await seats.unsold(
            ledger, out, lambda rows: shortlist(rows, outward, SHORTLIST_DEPTH)
        )
        if request.one_way:
            return FlightOffers(whole=_flights(out, request))
        home = await seats.unsold(
            ledger, home, lambda rows: shortlist(rows, homeward, SHORTLIST_DEPTH)
        )
        return FlightOffers(apart=(_flights(out, request), _flights(home, request)))

    def _rows(self, journey: Journey) -> list[FlightRow]:
        start, end = journey.origin, journey.destination
        now = self._clock.now().timestamp() if self._clock else -inf
        return [
            row
            for origin in dict.fromkeys((*start.airports, start.code))
            for destination in dict.fromkeys((*end.airports, end.code))
            for row in self._catalog.flights_on(journey.depart_on, origin, destination)
            if row.leaves > now
        ]

    def _sale(self, offer: Flight, request: TripRequest) -> Sale | None:
        rows = [
            row
            for leg in offer.legs
            for row in self._catalog.flights_on(leg.departs_at.date(), leg.origin, leg.destination)
            if leg.id.startswith(row.id) and _leg_id(row) == leg.id
        ]
        if len(rows) != len(offer.legs):
            return None
        return Sale(
            charges=by_currency(_charge(row, request) for row in rows),
            holds=tuple(hold for row in rows for hold in _seats(request).holds(row)),
        )


def _seats(request: TripRequest) -> Demand[FlightRow]:
    return Demand("flight", UNDATED, lambda _: request.party.size)


def _leg_id(row: FlightRow) -> str:
    """Holds the terms, so that a flight that has been changed counts as another one."""
    route = f"{row.origin.code}-{row.destination.code}"
    return f"{row.id}|{route}|{row.leaves}|{row.lands}|{row.stops}|{row.cabin}|{row.carrier}"


def _charge(row: FlightRow, request: TripRequest) -> Money:
    return Money(amount=row.price * request.party.size, currency=row.currency)


def _flights(rows: Sequence[FlightRow], request: TripRequest) -> tuple[Flight, ...]:
    legs = map(_leg, rows)
    return tuple(
        Flight(id=leg.id, legs=(leg,), charges=(_charge(row, request),))
        for row, leg in zip(rows, legs, strict=True)
    )


def _leg(row: FlightRow) -> Leg:
    return Leg(
        id=_leg_id(row),
        origin=row.origin.code,
        destination=row.destination.code,
        departs_at=datetime.fromtimestamp(row.leaves, row.origin.zone),
        arrives_at=datetime.fromtimestamp(row.lands, row.destination.zone),
        stops=row.stops,
        carrier=row.carrier,
        cabin=row.cabin,
    )
