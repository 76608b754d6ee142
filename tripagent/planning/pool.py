"""The usable offers, reduced to the numbers that the search compares."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_CEILING, Decimal
from math import inf
from typing import NamedTuple

from tripagent.domain.money import ExchangeRates, Money, by_currency, smallest_unit
from tripagent.domain.offers import (
    Accommodation,
    AccommodationOffers,
    Flight,
    FlightOffers,
    Leg,
    LostOffer,
)
from tripagent.domain.options import TripOption
from tripagent.domain.request import Cabin, TripRequest
from tripagent.planning import comfort, demands
from tripagent.planning.itinerary import other_airports, splits
from tripagent.planning.prices import Prices, fine
from tripagent.planning.screening import Screen, days_later, stays_by_journey
from tripagent.planning.traits import LegTraits, RoomTraits


class Limit(NamedTuple):
    name: str
    journey: int | None = None
    """Whose times it is about."""


Misses = dict[Limit, float | Decimal]
"""The limits that an offer breaks, each with how far it would have to give way."""


@dataclass(slots=True, eq=False)
class Candidate:
    """Flights or a stay. Its price and score are `fine` amounts of the request's currency."""

    position: int
    """Of its first journey, or of the journey that leads to the stay."""
    later: int
    """By how many days a trip with it is moved from the request's first dates."""
    price: int
    score: int
    misses: Misses
    flight: Flight | None = None
    stay: Accommodation | None = None
    minutes: int = 0
    legs: tuple[Leg, ...] = ()
    distance_km: float | None = None

    def is_in(self, cabin: Cabin) -> bool:
        return self.flight is None or self.flight.outbound.cabin == cabin


Combination = tuple[Candidate, ...]
"""The parts of one trip."""

Bar = Callable[[Candidate], bool]
"""Rules out every trip of which it holds for all parts."""


class Pool:
    def __init__(
        self,
        request: TripRequest,
        flights: FlightOffers,
        stays: AccommodationOffers,
        rates: ExchangeRates,
        lost: Sequence[LostOffer],
    ) -> None:
        self.request = request
        self.stays = stays_by_journey(request)
        self.prices = Prices(request.currency, rates)
        self.screen = Screen(request, self.prices)
        self._comfort = comfort.Comfort.of(request, rates)
        self.other_airport = fine(comfort.OTHER_AIRPORT * self._comfort.in_the_air)
        self._leg_demands = [
            demands.leg_demands(request, at) for at in range(len(request.journeys))
        ]
        self._missed = [comfort.missed_daytime(request, at) for at in range(len(request.journeys))]
        self._room_demands = {
            at: list(demands.room_demands(request, asked)) for at, asked in self.stays.items()
        }
        self._wanted = {at: comfort.wanted_position(asked) for at, asked in self.stays.items()}
        self._gone = {(each.id, frozenset(by_currency(each.charges))) for each in lost}

        usable = self._usable = self.screen.flights(flights)
        rooms = self._placed(self.screen.stays(stays))
        self.hotels = self._hotels(rooms)
        """Under each stay to which `hotel` applies, the names that it means there."""
        self.parts = [*self._flights(usable), *self._rooms(rooms)]
        self.lost = list(self._lost_together(usable, lost))

    def meeting_all(self) -> list[Candidate]:
        """The parts that break no limit by themselves."""
        cabin = self.request.limits.cabin
        return [part for part in self.parts if not part.misses and part.is_in(cabin)]

    def parts_of(self, option: TripOption) -> Combination:
        """An option that was made earlier, as the search would see it."""
        parts = []
        for flight in (item.offer for item in option.flights):
            ways = splits(flight.id, self._usable.apart) if self._usable.apart else iter(())
            parts += [self._flight(each, at) for at, each in enumerate(next(ways, (flight,)))]
        for position, offers in self._placed(item.offer for item in option.stays).items():
            parts += [self._room(offer, position) for offer in offers]
        return tuple(parts)

    def _is_gone(self, offer_id: str, charges: Iterable[Money]) -> bool:
        return bool(self._gone) and (offer_id, frozenset(by_currency(charges))) in self._gone

    def _lost_together(self, usable: FlightOffers, lost: Sequence[LostOffer]) -> Iterator[Bar]:
        """Legs that are sold apart are lost only as that very set."""
        for offer in lost if usable.apart else ():
            for singles in splits(offer.id, usable.apart):
                if self._is_gone(offer.id, (money for each in singles for money in each.charges)):
                    yield _flying(singles)

    def _flights(self, usable: FlightOffers) -> Iterator[Candidate]:
        for flight in usable.whole:
            if not self._is_gone(flight.id, flight.charges):
                yield self._flight(flight, 0)
        for position, singles in enumerate(usable.apart):
            yield from (self._flight(single, position) for single in singles)

    def _flight(self, flight: Flight, position: int) -> Candidate:
        misses: Misses = {}
        discomfort, minutes = 0.0, 0
        for journey, leg in enumerate(flight.legs, position):
            traits = LegTraits.of(leg, flight)
            discomfort += comfort.leg_discomfort(traits)
            if missed := self._missed[journey]:
                discomfort += missed(traits)
            minutes += traits.minutes
            for demand in self._leg_demands[journey]:
                if miss := demand.miss(traits):
                    limit = Limit(demand.limit, demand.journey)
                    misses[limit] = max(miss, misses.get(limit, 0))
        price = fine(self.prices.exact(flight.charges))
        score = price + fine(discomfort * self._comfort.in_the_air)
        if len(flight.legs) > 1:
            score += self.other_airport * len(list(other_airports(self.request, flight.legs)))
        later = days_later(self.request, position, flight.outbound)
        return Candidate(
            position, later, price, score, misses, flight=flight, minutes=minutes, legs=flight.legs
        )

    def _placed(self, offers: Iterable[Accommodation]) -> dict[int, list[Accommodation]]:
        rooms: dict[int, list[Accommodation]] = {position: [] for position in self.stays}
        for offer in offers:
            if placed := self.screen.placed(offer.check_out):
                rooms[placed[0]].append(offer)
        return rooms

    def _hotels(self, rooms: dict[int, list[Accommodation]]) -> dict[int, set[str]]:
        if not (hotel := self.request.limits.hotel):
            return {}
        named = {at: demands.bearing(hotel, {each.name for each in rooms[at]}) for at in rooms}
        return {at: names for at, names in named.items() if names} or named

    def _rooms(self, rooms: dict[int, list[Accommodation]]) -> Iterator[Candidate]:
        for position, offers in rooms.items():
            kept = (offer for offer in offers if not self._is_gone(offer.id, offer.charges))
            yield from (self._room(offer, position) for offer in kept)

    def _room(self, offer: Accommodation, position: int) -> Candidate:
        asked, traits = self.stays[position], RoomTraits.of(offer)
        price = self.prices.of_stay(offer).amount
        misses: Misses = {
            Limit(demand.limit): miss
            for demand in self._room_demands[position]
            if (miss := demand.miss(traits))
        }
        misses |= self._other_misses(position, offer, price)
        km = comfort.distance_of(traits, self._wanted[position])
        discomfort = self._comfort.of_standard(traits, asked) + self._comfort.of_distance(km, asked)
        later, score = (offer.check_out - asked.check_out).days, fine(price) + fine(discomfort)
        return Candidate(position, later, fine(price), score, misses, stay=offer, distance_km=km)

    def _other_misses(self, position: int, offer: Accommodation, price: Decimal) -> Misses:
        misses: Misses = {}
        if position in self.hotels and offer.name not in self.hotels[position]:
            misses[Limit("hotel")] = inf
        nightly = self.request.limits.nightly_budget
        if nightly is not None and price > nightly * offer.nights:
            unit = smallest_unit(self.request.currency)
            needed = (price / offer.nights).quantize(unit, ROUND_CEILING)
            misses[Limit("nightly_budget")] = needed - nightly
        return misses


def _flying(singles: Sequence[Flight]) -> Bar:
    return lambda part: (
        part.flight is None or (len(part.legs) == 1 and part.flight is singles[part.position])
    )
