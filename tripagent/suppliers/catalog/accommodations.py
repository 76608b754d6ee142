"""Offering and selling the catalog's rooms."""

from collections.abc import Iterator
from datetime import date

from statemachine import Clock
from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates
from tripagent.domain.offers import Accommodation, AccommodationOffers
from tripagent.domain.request import Place, Spot, Stay, TripRequest
from tripagent.places import zone
from tripagent.planning.demands import bearing
from tripagent.rates import ReferenceRates
from tripagent.suppliers.catalog.inventory import Catalog
from tripagent.suppliers.catalog.lodging import Lodging, Visit, rooms_for
from tripagent.suppliers.catalog.room_search import RoomSearch
from tripagent.suppliers.catalog.rows import StayRow
from tripagent.suppliers.catalog.seasons import Nights, as_one
from tripagent.suppliers.catalog.stock import Stock, holds
from tripagent.suppliers.catalog.town import Town
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import RoomSeller, Sale


class CatalogAccommodations(RoomSeller):
    name = "catalog"

    def __init__(
        self,
        catalog: Catalog,
        ledger: Ledger,
        clock: Clock | None = None,
        rates: ExchangeRates | None = None,
    ) -> None:
        """With a clock, cancelling is not called free once its deadline has passed.

        The shortlist is exact for a planner that has the same rates.
        """
        super().__init__(ledger)
        self._catalog = catalog
        self._clock = clock
        self._rates = rates or ReferenceRates()

    def charges_in(self, request: TripRequest) -> frozenset[str]:
        towns = (self._catalog.town(stay.place) for stay in request.stays)
        charged = frozenset(kind.currency for town in towns for kind in town.kinds)
        return charged or super().charges_in(request)

    async def locate(self, name: str, place: Place) -> Spot | None:
        """A neighborhood that the city's rows name. Its rooms are those that are near it."""
        meant = bearing(name, self._catalog.town(place).neighborhoods)
        is_one = meant and bearing(min(meant), meant) == meant
        return Spot(name=min(meant), position=None) if is_one else None

    async def find_accommodations(
        self, request: TripRequest, stay: Stay, scope: Scope = Scope.CHOICE
    ) -> AccommodationOffers:
        if stay.nights < 1:
            return AccommodationOffers()
        visit = self._visit(stay.place, stay.check_in, stay.check_out)
        town, stock = (
            self._catalog.town(stay.place),
            Stock(self._ledger, _days(stay.check_in, stay.nights)),
        )
        search = RoomSearch(town, request, stay, scope, rates=self._rates, stock=stock, visit=visit)
        found = await stock.unsold(
            search.shortlist,
            lambda lodgings: ((n.row, each.rooms) for each in lodgings for n in each.way),
        )
        return AccommodationOffers(stays=tuple(lodging.offer(visit) for lodging in found))

    def _sale(self, offer: Accommodation, request: TripRequest) -> Sale | None:
        for place in dict.fromkeys(stay.place for stay in request.stays):
            visit = self._visit(place, offer.check_in, offer.check_out)
            for way in _ways(self._catalog.town(place), offer):
                lodging = Lodging(way, as_one(way), rooms_for(request, way[0].row.sleeps))
                today = lodging.offer(visit)
                is_listed = f"{offer.id}|".startswith(f"{lodging.listing(visit)}|")
                if is_listed and _keeps_terms(offer, today):
                    taken = (holds(n.row, _days(n.first, n.number), today.rooms) for n in way)
                    return Sale(charges=today.charges, holds=sum(taken, ()))
        return None

    def _visit(self, place: Place, check_in: date, check_out: date) -> Visit:
        return Visit(check_in, check_out, zone(place), self._clock.now() if self._clock else None)


def _days(first: date, count: int) -> range:
    return range(first.toordinal(), first.toordinal() + count)


def _ways(town: Town, offer: Accommodation) -> Iterator[tuple[Nights, ...]]:
    """How the rows that the offer's id names would sell its nights today."""
    ids = f"+{offer.id.partition(f'|{offer.check_in}|')[0]}+"

    def is_named(row: StayRow) -> bool:
        return f"+{row.id}+" in ids

    for row in town.rows:
        covers = row.first_check_in <= offer.check_in and offer.check_out <= row.last_check_out
        if covers and is_named(row):
            yield (Nights(row, offer.check_in, offer.nights),)
    yield from town.seasons.across(offer.check_in, offer.check_out, is_named)


def _keeps_terms(offer: Accommodation, today: Accommodation) -> bool:
    """Whether today's rows still give all that the offer promised."""
    promised, deadline = offer.free_cancellation_until, today.free_cancellation_until
    return (
        offer.room in (None, today.room)
        and bool(today.breakfast) >= bool(offer.breakfast)
        and bool(today.shared) <= bool(offer.shared)
        and (promised is None or (deadline is not None and deadline >= promised))
    )
