"""Which offers make sense for a request. Each check gives the reason why not, or None."""

from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal
from typing import TypeVar

from tripagent.domain.money import Money
from tripagent.domain.offers import (
    Accommodation,
    AccommodationOffers,
    Dropped,
    Flight,
    FlightOffers,
    Leg,
)
from tripagent.domain.request import Cabin, Place, TripRequest
from tripagent.planning.itinerary import check_in_after, flies_home, nights_asked
from tripagent.planning.prices import Prices

MAX_DROPPED = 50
MAX_AMOUNT = Decimal(10) ** 15
LEAVES_NO_NIGHT = "it lands too late to leave a night at the destination"

Offer = TypeVar("Offer", Flight, Accommodation)


def stay_dates(request: TripRequest, flights: FlightOffers) -> set[tuple[date, date]]:
    """The check-in and check-out dates for which `plan` can use stays.

    Flights over the limits count, since they may be what a traveller is advised to allow.
    """
    if request.return_on is None or not nights_asked(request):
        return set()
    if not request.wants_flights:
        return {(request.depart_on, request.return_on)}
    usable = Screen(request).flights(flights)
    ways_home = {cabin_of(flight) for flight in usable.homeward}
    starts = [*usable.whole, *(out for out in usable.outward if cabin_of(out) in ways_home)]
    in_cabin = [flight for flight in starts if cabin_of(flight) == request.cabin]
    return {
        (check_in_after(flight.outbound.arrives_at), request.return_on)
        for flight in in_cabin or starts
    }


def cabin_of(flight: Flight) -> Cabin:
    return flight.outbound.cabin


class Screen:
    """Lets sensible offers through, and keeps the first reasons for dropping the others."""

    def __init__(self, request: TripRequest, prices: Prices | None = None) -> None:
        self._request = request
        self._prices = prices
        self.dropped: list[Dropped] = []
        self.some_left_no_night = False
        self.flights_without_rate: set[str] = set()
        self.stays_without_rate: set[str] = set()

    def flights(self, offers: FlightOffers) -> FlightOffers:
        """Those of another cabin are noted as dropped, yet pass: they can serve as advice."""
        if not self._request.wants_flights:
            return FlightOffers()
        self._keep_dropped(offers.dropped)
        usable = FlightOffers(
            whole=self._sift(offers.whole, self._whole_fault),
            outward=self._sift(offers.outward, self._outward_fault),
            homeward=self._sift(offers.homeward, self._homeward_fault),
        )
        self._keep_dropped(
            Dropped(offer=flight.id, reason=f"its cabin is {cabin_of(flight)}")
            for flight in (*usable.whole, *usable.outward, *usable.homeward)
            if cabin_of(flight) != self._request.cabin
        )
        return usable

    def stays(self, offers: AccommodationOffers) -> tuple[Accommodation, ...]:
        if not nights_asked(self._request):
            return ()
        self._keep_dropped(offers.dropped)
        return self._sift(offers.stays, self._stay_fault)

    def _sift(
        self, offers: Iterable[Offer], fault: Callable[[Offer], str | None]
    ) -> tuple[Offer, ...]:
        kept = []
        for offer in offers:
            if reason := fault(offer):
                self.some_left_no_night |= reason == LEAVES_NO_NIGHT
                self._keep_dropped([Dropped(offer=offer.id, reason=reason)])
            else:
                kept.append(offer)
        return tuple(kept)

    def _keep_dropped(self, dropped: Iterable[Dropped]) -> None:
        for entry in dropped:
            if len(self.dropped) == MAX_DROPPED:
                return
            self.dropped.append(entry)

    def _whole_fault(self, flight: Flight) -> str | None:
        out, home = flight.outbound, flight.inbound
        if home is None:
            if flies_home(self._request):
                return "it has no return leg"
        elif not flies_home(self._request):
            return "it has a return leg, and the trip is one way"
        elif fault := self._way_home_fault(home):
            return fault
        elif home.departs_at.timestamp() <= out.arrives_at.timestamp():
            return "the flight home leaves before the outbound one has landed"
        elif home.cabin != out.cabin:
            return "its legs are in different cabins"
        return self._price_fault(flight.charges, self.flights_without_rate) or self._way_out_fault(
            out
        )

    def _outward_fault(self, flight: Flight) -> str | None:
        return self._single_fault(flight) or self._way_out_fault(flight.outbound)

    def _homeward_fault(self, flight: Flight) -> str | None:
        return self._single_fault(flight) or self._way_home_fault(flight.outbound)

    def _single_fault(self, flight: Flight) -> str | None:
        if not flies_home(self._request):
            return "it is half of a round trip, and the trip is one way"
        if flight.inbound:
            return "it has two legs, and is offered as one"
        return self._price_fault(flight.charges, self.flights_without_rate)

    def _way_out_fault(self, leg: Leg) -> str | None:
        request = self._request
        if fault := _leg_fault(leg, request.origin, request.destination, request.depart_on):
            return fault
        check_out = request.return_on
        if check_out and nights_asked(request) and check_in_after(leg.arrives_at) >= check_out:
            return LEAVES_NO_NIGHT
        return None

    def _way_home_fault(self, leg: Leg) -> str | None:
        request = self._request
        return _leg_fault(leg, request.destination, request.origin, request.return_on)

    def _stay_fault(self, stay: Accommodation) -> str | None:
        request = self._request
        other_start = not request.wants_flights and stay.check_in != request.depart_on
        if other_start or stay.check_out != request.return_on or stay.nights < 1:
            return f"it runs from {stay.check_in} to {stay.check_out}"
        if stay.rooms < 1:
            return "it has no rooms"
        if stay.stars is not None and not 0 <= stay.stars <= 5:
            return f"it claims {stay.stars:g} stars"
        due = [money for money in stay.due_at_property if money.amount]
        return self._price_fault((stay.charge, *due), self.stays_without_rate)

    def _price_fault(self, charges: tuple[Money, ...], without_rate: set[str]) -> str | None:
        for charge in charges:
            if not 0 < charge.amount < MAX_AMOUNT:
                return f"it has a price of {charge.amount} {charge.currency}"
            if self._prices and not self._prices.can_convert(charge.currency):
                without_rate.add(charge.currency)
                return f"no exchange rate from {charge.currency} to {self._prices.currency}"
        return None if charges else "it has no price"


def _leg_fault(leg: Leg, start: Place | None, end: Place | None, day: date | None) -> str | None:
    if not (_serves(leg.origin, start) and _serves(leg.destination, end)):
        return f"it flies from {leg.origin} to {leg.destination}"
    if leg.departs_at.date() != day:
        return f"it leaves on {leg.departs_at.date()}, not {day}"
    if leg.minutes <= 0:
        return "it arrives before it leaves"
    if leg.stops < 0:
        return f"it has {leg.stops} stops"
    return None


def _serves(code: str, place: Place | None) -> bool:
    return place is not None and (code in place.airports or code == place.code)
