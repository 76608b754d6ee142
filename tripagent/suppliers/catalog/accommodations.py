"""Searching and selling the catalog's rooms."""

from datetime import date
from itertools import chain
from math import ceil

from tripagent.agents import Scope
from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation, AccommodationOffers
from tripagent.domain.request import Stay, TripRequest
from tripagent.planning.shortlist import Standing, shortlist
from tripagent.suppliers.catalog.inventory import Catalog, StayRow
from tripagent.suppliers.catalog.stock import Demand
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import RoomSeller, Sale

SHORTLIST_DEPTH = 5


class CatalogAccommodations(RoomSeller):
    name = "catalog"

    def __init__(self, catalog: Catalog, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._catalog = catalog

    async def find_accommodations(
        self, request: TripRequest, stay: Stay, scope: Scope = Scope.CHOICE
    ) -> AccommodationOffers:
        check_in, check_out = stay.check_in, stay.check_out
        rooms = _rooms(request, check_in, check_out)

        def standing(row: StayRow) -> Standing:
            return row.currency, row.price * rooms.units(row), (-(row.stars or 0),)

        queues = self._catalog.stays_in(stay.place, check_in, check_out)
        cheapest = await rooms.first_unsold(self._ledger, queues, SHORTLIST_DEPTH)
        rows = shortlist(sorted(cheapest, key=standing), standing, SHORTLIST_DEPTH)
        stays = (_accommodation(row, check_in, check_out, rooms.units(row)) for row in rows)
        return AccommodationOffers(stays=tuple(stays))

    def _sale(self, offer: Accommodation, request: TripRequest) -> Sale | None:
        if (stay := request.stay_until(offer.check_out)) is None:
            return None
        rooms = _rooms(request, offer.check_in, offer.check_out)
        queues = self._catalog.stays_in(stay.place, offer.check_in, offer.check_out)
        for row in chain(*queues):
            if offer.id.startswith(row.id):
                today = _accommodation(row, offer.check_in, offer.check_out, rooms.units(row))
                if today.id == offer.id:
                    return Sale(charges=today.charges, holds=rooms.holds(row))
        return None


def _rooms(request: TripRequest, check_in: date, check_out: date) -> Demand[StayRow]:
    party = request.party.size
    nights = range(check_in.toordinal(), check_out.toordinal())
    return Demand("stay", nights, lambda row: ceil(party / row.sleeps))


def _accommodation(row: StayRow, check_in: date, check_out: date, rooms: int) -> Accommodation:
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
