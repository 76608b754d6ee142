"""A city's places to stay, from hostel beds to a grand hotel."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from math import ceil
from typing import NamedTuple

from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates, Money
from tripagent.domain.offers import Accommodation, AccommodationOffers
from tripagent.domain.request import Place, Stay, TripRequest
from tripagent.rates import about_a_euro
from tripagent.suppliers.demo.chance import between
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import RoomSeller, Sale


class Property(NamedTuple):
    name: str
    stars: int
    euros_a_night: int
    sleeps: int
    room: str
    neighborhood: str
    board: str | None = None


_PROPERTIES = (
    Property("Demo Backpackers", 1, 24, 1, "Bed in a shared room", "Station district"),
    Property("Make-Believe Hostel", 1, 42, 2, "Private room, shared bathroom", "University"),
    Property("Example Guesthouse", 2, 50, 2, "Double room", "Market district"),
    Property("Placeholder Inn", 2, 58, 2, "Twin room", "Station district", "Breakfast"),
    Property("Demo City Hotel", 3, 68, 2, "Double room", "Centre"),
    Property("Imaginary Garden Hotel", 3, 82, 2, "Double room", "Park side", "Breakfast"),
    Property("Sample Apartments", 3, 115, 4, "Family apartment", "Old town"),
    Property("Fictional Plaza", 4, 125, 2, "Superior room", "Centre"),
    Property("Demo Boutique Hotel", 4, 150, 2, "Deluxe room", "Old town", "Breakfast"),
    Property("Grand Hotel Nowhere", 5, 270, 2, "Junior suite", "Centre", "Breakfast"),
)


class DemoAccommodations(RoomSeller):
    name = "demo"
    _reference_prefix = "DEMO-"

    def __init__(self, ledger: Ledger, rates: ExchangeRates) -> None:
        super().__init__(ledger)
        self._rates = rates

    async def find_accommodations(
        self, request: TripRequest, stay: Stay, scope: Scope = Scope.CHOICE
    ) -> AccommodationOffers:
        offers = self._offers(request, stay.place, stay.check_in, stay.check_out)
        return AccommodationOffers(stays=tuple(offers))

    def _sale(self, offer: Accommodation, request: TripRequest) -> Sale | None:
        if (stay := request.stay_until(offer.check_out)) is None:
            return None
        today = self._offers(request, stay.place, offer.check_in, offer.check_out)
        return next((Sale(each.charges) for each in today if each.id == offer.id), None)

    def _offers(
        self, request: TripRequest, city: Place, check_in: date, check_out: date
    ) -> Iterator[Accommodation]:
        nights = (check_out - check_in).days
        if nights < 1:
            return
        euro = about_a_euro(request.currency, self._rates)
        level = between(0.85, 1.2, city.name, city.country)
        for number, place in enumerate(_PROPERTIES, 1):
            property_id = f"demo:{city.country}:{city.name}:{number}"
            season = between(0.9, 1.1, property_id, check_out.year, check_out.month)
            a_night = round(Decimal(place.euros_a_night * level * season) * euro)
            rooms = ceil(request.party.size / place.sleeps)
            yield Accommodation(
                id=f"{property_id}:{check_in}:{check_out}:{rooms}",
                property_id=property_id,
                name=f"{place.name} {city.name}",
                check_in=check_in,
                check_out=check_out,
                rooms=rooms,
                stars=place.stars,
                neighborhood=place.neighborhood,
                room=place.room,
                board=place.board,
                charge=Money.of(a_night * nights * rooms, request.currency),
            )
