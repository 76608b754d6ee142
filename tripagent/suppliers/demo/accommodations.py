"""A city's places to stay, from hostel beds to a grand hotel."""

from collections.abc import Iterator
from datetime import datetime, time, timedelta
from decimal import Decimal
from math import ceil
from typing import get_args

from statemachine import Clock, SystemClock
from tripagent.agents import Scope
from tripagent.domain.language import Language
from tripagent.domain.money import ExchangeRates, Money
from tripagent.domain.offers import Accommodation, AccommodationOffers
from tripagent.domain.request import Place, Spot, Stay, TripRequest
from tripagent.locales.phrasebook import Phrasebook
from tripagent.places import centre, distance_km, name_in, zone
from tripagent.places.geography import Position
from tripagent.places.spelling import name_key
from tripagent.planning.comfort import Comfort, distance_of, wanted_position
from tripagent.planning.demands import bearing, room_demands
from tripagent.planning.traits import RoomTraits
from tripagent.rates import about_a_euro
from tripagent.suppliers.demo.chance import between
from tripagent.suppliers.demo.narrowing import meets, unbeaten
from tripagent.suppliers.demo.town import DISTRICTS, PROPERTIES, Property, moved
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import RoomSeller, Sale

_WORDS = Phrasebook("demo")
_ARTICLES = ("the ", "el ", "la ", "las ")
_FARTHEST_SPOT_KM = 100
_LAST_FREE_HOUR = time(18)


class DemoAccommodations(RoomSeller):
    name = "demo"
    _reference_prefix = "DEMO-"

    def __init__(self, ledger: Ledger, rates: ExchangeRates, clock: Clock | None = None) -> None:
        super().__init__(ledger)
        self._rates = rates
        self._clock = clock or SystemClock()

    async def locate(self, name: str, place: Place) -> Spot | None:
        """Only its own districts: it does not guess where a real venue stands."""
        for district in DISTRICTS:
            for language in get_args(Language):
                known = _WORDS.say(language, district)
                if name_key(name) in (lead + name_key(known) for lead in ("", *_ARTICLES)):
                    return Spot(name=known, position=_middle(district, place))
        return None

    async def find_accommodations(
        self, request: TripRequest, stay: Stay, scope: Scope = Scope.CHOICE
    ) -> AccommodationOffers:
        offers = list(self._offers(request, stay)) if stay.nights > 0 else []
        if scope is Scope.NEAR_MISSES:
            return AccommodationOffers(stays=tuple(offers))
        hotel, demands = request.limits.hotel, list(room_demands(request, stay))
        named = bearing(hotel, (offer.name for offer in offers)) if hotel else set()
        if named:
            # Even if it misses a limit, since it shows that the city has this hotel.
            return AccommodationOffers(stays=tuple(o for o in offers if o.name in named))
        fitting = [offer for offer in offers if meets(RoomTraits.of(offer), demands)]
        if scope is Scope.BEST:
            fitting = self._best(fitting, request, stay)
        return AccommodationOffers(stays=tuple(fitting))

    def _best(
        self, offers: list[Accommodation], request: TripRequest, stay: Stay
    ) -> list[Accommodation]:
        comfort, wanted = Comfort.of(request, self._rates), wanted_position(stay)

        def standing(offer: Accommodation) -> tuple[None, tuple[float, float]]:
            room, price = RoomTraits.of(offer), float(offer.charge.amount)
            away = comfort.of_distance(distance_of(room, wanted), stay)
            return None, (price, price + comfort.of_standard(room, stay) + away)

        return unbeaten(offers, standing)

    def _sale(self, offer: Accommodation, request: TripRequest) -> Sale | None:
        """From the offer's own id, since the request does not keep the spot that was found."""
        number = offer.property_id.rpartition(":")[2]
        listed = {str(n): place for n, place in enumerate(PROPERTIES, 1)}.get(number)
        cities = (s.place for s in request.stays if offer.property_id.startswith(_town(s.place)))
        if listed is None or (city := next(cities, None)) is None:
            return None
        if offer.free_cancellation_until and offer.free_cancellation_until <= self._clock.now():
            return None
        stay = Stay(place=city, check_in=offer.check_in, check_out=offer.check_out)
        return Sale((self._price(listed, offer.property_id, request, stay),))

    def _offers(self, request: TripRequest, stay: Stay) -> Iterator[Accommodation]:
        city, spot = stay.place, stay.spot and stay.spot.position
        for number, place in enumerate(PROPERTIES, 1):
            if place.district:
                property_id, around = f"{_town(city)}{number}", _middle(place.district, city)
            elif spot and distance_km(spot, centre(city)) <= _FARTHEST_SPOT_KM:
                property_id, around = f"{_town(city)}{spot[0]:.4f},{spot[1]:.4f}:{number}", spot
            else:
                continue
            km = between(0.1, 0.45, property_id, "km")
            yield self._offer(place, property_id, moved(around, km, property_id), request, stay)

    def _offer(
        self, place: Property, property_id: str, at: Position, request: TripRequest, stay: Stay
    ) -> Accommodation:
        language, rooms = request.language, _rooms(place, request)
        city = name_in(stay.place, language)
        free, until = self._cancelling(place, stay)
        house = int(between(1, 120, property_id, "house"))
        return Accommodation(
            id=f"{property_id}:{stay.check_in}:{stay.check_out}:{rooms}",
            property_id=property_id,
            name=f"{place.name} {city}",
            check_in=stay.check_in,
            check_out=stay.check_out,
            rooms=rooms,
            stars=place.stars,
            neighborhood=place.district and _WORDS.say(language, place.district),
            room=_WORDS.say(language, place.room),
            board=_WORDS.say(language, "breakfast") if place.breakfast else None,
            charge=self._price(place, property_id, request, stay),
            free_cancellation=free,
            free_cancellation_until=until,
            breakfast=place.breakfast,
            shared=place.room == "dormitory",
            address=_WORDS.say(language, f"address_{house % 3}", number=house, city=city),
            position=at,
            conditions=tuple(_WORDS.say(language, key) for key in place.conditions),
        )

    def _cancelling(self, place: Property, stay: Stay) -> tuple[bool, datetime | None]:
        if place.cancelling != "free_until_the_eve":
            return place.cancelling == "free", None
        eve = stay.check_in - timedelta(days=1)
        until = datetime.combine(eve, _LAST_FREE_HOUR, zone(stay.place))
        return (True, until) if self._clock.now() < until else (False, None)

    def _price(self, place: Property, property_id: str, request: TripRequest, stay: Stay) -> Money:
        level = between(0.85, 1.2, stay.place.name, stay.place.country)
        season = between(0.9, 1.1, property_id, stay.check_out.year, stay.check_out.month)
        euro = about_a_euro(request.currency, self._rates)
        a_night = round(Decimal(place.euros_a_night * level * season) * euro)
        return Money.of(a_night * stay.nights * _rooms(place, request), request.currency)


def _rooms(place: Property, request: TripRequest) -> int:
    """As many as were asked for, or more if the party does not fit into them."""
    return max(ceil(request.party.size / place.sleeps), request.limits.rooms or 1)


def _town(city: Place) -> str:
    return f"demo:{city.country}:{city.name}:"


def _middle(district: str, city: Place) -> Position:
    return moved(centre(city), DISTRICTS[district], city.name, district)
