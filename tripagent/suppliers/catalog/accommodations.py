"""Searching and selling the catalog's rooms."""

from datetime import date
from itertools import chain
from math import ceil

from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation, AccommodationOffers
from tripagent.domain.request import TripRequest
from tripagent.planning.shortlist import Standing, shortlist
from tripagent.suppliers.catalog.inventory import Catalog, StayRow
from tripagent.suppliers.catalog.stock import Demand
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import AccommodationDesk, Sale

SHORTLIST_DEPTH = 5


class CatalogAccommodations(AccommodationDesk):
    def __init__(self, catalog: Catalog, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._catalog = catalog

    async def find_accommodations(
        self, request: TripRequest, check_in: date, check_out: date
    ) -> AccommodationOffers:
        rooms = _rooms(request, check_in, check_out)

        def standing(row: StayRow) -> Standing:
            return row.currency, row.price * rooms.units(row), (-(row.stars or 0),)

        queues = self._catalog.stays_in(request.destination, check_in, check_out)
        cheapest = await rooms.first_unsold(self._ledger, queues, SHORTLIST_DEPTH)
        rows = shortlist(sorted(cheapest, key=standing), standing, SHORTLIST_DEPTH)
        stays = (_stay(row, check_in, check_out, rooms.units(row)) for row in rows)
        return AccommodationOffers(stays=tuple(stays))

    def _sale(self, offer: Accommodation, request: TripRequest) -> Sale | None:
        rooms = _rooms(request, offer.check_in, offer.check_out)
        queues = self._catalog.stays_in(request.destination, offer.check_in, offer.check_out)
        for row in chain(*queues):
            if offer.id.startswith(row.id):
                today = _stay(row, offer.check_in, offer.check_out, rooms.units(row))
                if today.id == offer.id:
                    return Sale(charges=(today.charge,), holds=rooms.holds(row))
        return None


def _rooms(request: TripRequest, check_in: date, check_out: date) -> Demand[StayRow]:
    party = request.party_size
    nights = range(check_in.toordinal(), check_out.toordinal())
    return Demand("stay", nights, lambda row: ceil(party / row.sleeps))


def _stay(row: StayRow, check_in: date, check_out: date, rooms: int) -> Accommodation:
    return Accommodation(
        id=f"{row.id}|{check_in}|{check_out}|{rooms}|{row.stars}|{row.name}",
        property_id=row.name.casefold(),
        name=row.name,
        check_in=check_in,
        check_out=check_out,
        rooms=rooms,
        stars=row.stars,
        neighborhood=row.neighborhood,
        charge=Money(amount=row.price * rooms * (check_out - check_in).days, currency=row.currency),
    )
