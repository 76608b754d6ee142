"""Which of a city's rooms could matter to a request. planning/shortlist.py says why.

Rooms are looked at from the cheapest up. A score is never below its price, so most of a large city
is never looked at: a kind of room is given up once even its best case would be outdone.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from functools import partial
from heapq import merge
from math import ceil, inf
from operator import itemgetter

from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates, Money
from tripagent.domain.request import Stay, TripRequest
from tripagent.planning.comfort import Comfort, distance_of, wanted_position
from tripagent.planning.demands import room_demands
from tripagent.planning.prices import Prices
from tripagent.planning.shortlist import Measure, Staircase, with_variety
from tripagent.planning.traits import RoomTraits
from tripagent.suppliers.catalog.lodging import Lodging, Visit, fewest_rooms, rooms_for
from tripagent.suppliers.catalog.rows import StayRow
from tripagent.suppliers.catalog.seasons import Nights, as_one
from tripagent.suppliers.catalog.stock import Stock
from tripagent.suppliers.catalog.town import Kind, Town

_LOOKED_AT_FOR_VARIETY = 64
_FACETS: tuple[Callable[[Lodging], Hashable], ...] = (
    lambda each: (int(each.terms.stars or 0), each.terms.shared),
    lambda each: each.terms.neighborhood,
    lambda each: (each.terms.breakfast, each.terms.notice_days),
    lambda each: each.terms.name,
)

_Priced = tuple[float, Lodging]


class RoomSearch:
    def __init__(
        self,
        town: Town,
        request: TripRequest,
        stay: Stay,
        scope: Scope,
        *,
        rates: ExchangeRates,
        stock: Stock,
        visit: Visit,
    ) -> None:
        self._town, self._request, self._stock, self._visit = town, request, stock, visit
        self._scope, self._any_will_do = scope, scope is Scope.NEAR_MISSES
        self._nights = stay.nights
        # Discomfort counts over the nights that were asked for, whenever the flight lands.
        self._asked = request.stay_until(stay.check_out) or stay
        self._prices = Prices(request.currency, rates)
        self._comfort = Comfort.of(request, rates)
        self._wanted = wanted_position(stay)
        self._demands = list(room_demands(request, stay))
        hotel = request.limits.hotel
        self._named, self._lookalikes = town.names_for(hotel) if hotel else (set(), set())

    def shortlist(self, depth: int) -> list[Lodging]:
        stairs: dict[str, Staircase] = defaultdict(partial(Staircase, depth))
        queues = [
            self._queue(kind, rooms, stairs[kind.currency])
            for kind in self._town.kinds
            for rooms in self._room_counts(kind.sleeps)
        ]
        kept: list[Lodging] = []
        scores: dict[Lodging, float] = {}
        for price, lodging in merge(self._across_seasons(), *queues, key=itemgetter(0)):
            traits, staircase = self._traits(lodging), stairs[lodging.terms.currency]
            misses = [demand.miss(traits) for demand in self._demands]
            if self._any_will_do:
                misses.append(inf if self._named and traits.name not in self._named else 0)
                is_kept = staircase.admits((), misses)
            elif is_kept := not any(misses):
                scores[lodging] = price + self._discomfort(traits)
                is_kept = staircase.admits((scores[lodging],))
            if is_kept:
                kept.append(lodging)
        if self._scope is not Scope.CHOICE:
            return kept
        return with_variety(kept, sorted(scores, key=scores.__getitem__), _FACETS)

    def _room_counts(self, sleeps: int) -> set[int]:
        """Doing with fewer rooms than were asked for is one way to make a trip fit."""
        rooms = rooms_for(self._request, sleeps)
        return {rooms, fewest_rooms(self._request, sleeps)} if self._any_will_do else {rooms}

    def _queue(self, kind: Kind, rooms: int, staircase: Staircase) -> Iterator[_Priced]:
        """The rows of one kind that sell every night, for as long as one could still be kept."""
        at_best = self._town.at_best[kind]._replace(rooms=rooms)
        if not self._any_will_do and any(
            demand.miss(at_best) for demand in self._demands if demand.limit != "near"
        ):
            return
        least_discomfort = self._comfort.of_standard(at_best, self._asked)
        if not kind.is_on_the_map:
            least_discomfort += self._comfort.of_distance(None, self._asked)
        for_variety = ceil(_LOOKED_AT_FOR_VARIETY / len(self._town.kinds))
        to_look_at = for_variety if self._scope is Scope.CHOICE else 0
        check_in, check_out = self._visit.check_in, self._visit.check_out
        for row in self._town.kinds[kind]:
            covers = row.first_check_in <= check_in and check_out <= row.last_check_out
            if covers and self._is_usable(row, rooms):
                price = self._price(row.price * rooms * self._nights, row.currency)
                least: Measure = () if self._any_will_do else (price + least_discomfort,)
                if to_look_at <= 0 and least >= staircase.bar:
                    return
                to_look_at -= 1
                yield price, Lodging((Nights(row, check_in, self._nights),), row, rooms)

    def _across_seasons(self) -> list[_Priced]:
        found = []
        for sleeps in {kind.sleeps for kind in self._town.kinds}:
            for rooms in self._room_counts(sleeps):

                def usable(row: StayRow, sleeps: int = sleeps, rooms: int = rooms) -> bool:
                    return row.sleeps == sleeps and self._is_usable(row, rooms)

                ways = self._town.seasons.across(
                    self._visit.check_in, self._visit.check_out, usable
                )
                found += [Lodging(way, as_one(way), rooms) for way in ways]
        priced = ((self._price(each.amount, each.terms.currency), each) for each in found)
        return sorted(priced, key=itemgetter(0))

    def _is_usable(self, row: StayRow, rooms: int) -> bool:
        if self._any_will_do:
            # The planner would take a look-alike for the hotel, were that itself not to be had.
            return row.name not in self._lookalikes and self._stock.has(row, rooms)
        return (not self._named or row.name in self._named) and self._stock.has(row, rooms)

    def _price(self, amount: Decimal, currency: str) -> float:
        if currency == self._prices.currency:
            return float(amount)
        return float(self._prices.rounded([Money(amount=amount, currency=currency)]).amount)

    def _traits(self, lodging: Lodging) -> RoomTraits:
        row = lodging.terms
        is_free = self._visit.is_free_to_cancel(row)
        where = row.name, row.neighborhood, row.position
        return RoomTraits(row.stars, row.shared, row.breakfast, is_free, lodging.rooms, *where)

    def _discomfort(self, traits: RoomTraits) -> float:
        km, comfort = distance_of(traits, self._wanted), self._comfort
        return comfort.of_standard(traits, self._asked) + comfort.of_distance(km, self._asked)
