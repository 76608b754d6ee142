"""Which offers make sense for a request. Each check gives the reason why not, or None."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import pairwise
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
from tripagent.domain.request import Cabin, Journey, Place, Stay, TripRequest
from tripagent.planning.itinerary import check_in_after
from tripagent.planning.prices import Prices

MAX_DROPPED = 50
MAX_AMOUNT = Decimal(10) ** 15
LEAVES_NO_NIGHT = "it lands too late to leave a night at the destination"

Sifted = TypeVar("Sifted", Flight, Accommodation)


def stays_needed(request: TripRequest, flights: FlightOffers) -> set[Stay]:
    """The stays for which `plan` can use offers: those asked for, from each day of landing.

    Flights over the limits count, since they may be what a traveller is advised to allow.
    """
    if not request.nights:
        return set()
    if not request.journeys:
        return set(request.stays)
    usable = Screen(request).flights(flights)
    ways_home = {cabin_of(flight) for flight in usable.homeward}
    starts = [*usable.whole, *(out for out in usable.outward if cabin_of(out) in ways_home)]
    in_cabin = [flight for flight in starts if cabin_of(flight) == request.limits.cabin]
    days = {check_in_after(flight.outbound.arrives_at) for flight in in_cabin or starts}
    return {request.stays[0].model_copy(update={"check_in": day}) for day in days}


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
        """Those of another cabin are listed as dropped, yet pass: they can serve as advice."""
        if not self._request.journeys:
            return FlightOffers()
        self._keep_dropped(offers.dropped)
        usable = FlightOffers(
            whole=self._sift(offers.whole, self._whole_fault),
            apart=(
                self._sift(offers.outward, self._outward_fault),
                self._sift(offers.homeward, self._homeward_fault),
            ),
        )
        self._keep_dropped(
            Dropped(offer=flight.id, reason=f"its cabin is {cabin_of(flight)}")
            for flight in (*usable.whole, *usable.outward, *usable.homeward)
            if cabin_of(flight) != self._request.limits.cabin
        )
        return usable

    def stays(self, offers: AccommodationOffers) -> tuple[Accommodation, ...]:
        if not self._request.nights:
            return ()
        self._keep_dropped(offers.dropped)
        return self._sift(offers.stays, self._stay_fault)

    def _sift(
        self, offers: Iterable[Sifted], fault: Callable[[Sifted], str | None]
    ) -> tuple[Sifted, ...]:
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
        legs, journeys = flight.legs, self._request.journeys
        if len(legs) < len(journeys):
            return "it has no return leg"
        if len(legs) > len(journeys):
            return "it has a return leg, and the trip is one way"
        for (before, leg), journey in zip(pairwise(legs), journeys[1:], strict=True):
            if fault := _leg_fault(leg, journey) or _sequence_fault(before, leg):
                return fault
        price_fault = self._price_fault(flight.charges, self.flights_without_rate)
        return price_fault or self._way_out_fault(flight.outbound)

    def _outward_fault(self, flight: Flight) -> str | None:
        return self._single_fault(flight) or self._way_out_fault(flight.outbound)

    def _homeward_fault(self, flight: Flight) -> str | None:
        return self._single_fault(flight) or _leg_fault(flight.outbound, self._request.journeys[-1])

    def _single_fault(self, flight: Flight) -> str | None:
        if self._request.one_way:
            return "it is half of a round trip, and the trip is one way"
        if len(flight.legs) > 1:
            return "it has two legs, and is offered as one"
        return self._price_fault(flight.charges, self.flights_without_rate)

    def _way_out_fault(self, leg: Leg) -> str | None:
        request = self._request
        if fault := _leg_fault(leg, request.journeys[0]):
            return fault
        if request.nights and check_in_after(leg.arrives_at) >= request.stays[0].check_out:
            return LEAVES_NO_NIGHT
        return None

    def _stay_fault(self, stay: Accommodation) -> str | None:
        asked = self._request.stay_until(stay.check_out)
        # Only a flight can move the check-in.
        fits = asked and (self._request.journeys or stay.check_in == asked.check_in)
        if not fits or stay.nights < 1:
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


def _leg_fault(leg: Leg, journey: Journey) -> str | None:
    if not (_serves(leg.origin, journey.origin) and _serves(leg.destination, journey.destination)):
        return f"it flies from {leg.origin} to {leg.destination}"
    if leg.departs_at.date() != journey.depart_on:
        return f"it leaves on {leg.departs_at.date()}, not {journey.depart_on}"
    if leg.minutes <= 0:
        return "it arrives before it leaves"
    if leg.stops < 0:
        return f"it has {leg.stops} stops"
    return None


def _sequence_fault(before: Leg, leg: Leg) -> str | None:
    if leg.departs_at.timestamp() <= before.arrives_at.timestamp():
        return "the flight home leaves before the outbound one has landed"
    return "its legs are in different cabins" if leg.cabin != before.cabin else None


def _serves(code: str, place: Place) -> bool:
    return code in place.airports or code == place.code
