"""Which offers make sense for a request. Each check gives the reason why not, or None."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from decimal import Decimal
from functools import partial
from itertools import pairwise
from typing import TypeAlias, TypeVar

from tripagent.domain.money import Money
from tripagent.domain.offers import (
    Accommodation,
    AccommodationOffers,
    Dropped,
    Flight,
    FlightOffers,
    Leg,
)
from tripagent.domain.request import Place, Stay, TripRequest
from tripagent.planning.itinerary import check_in_after, last_landing_for
from tripagent.planning.prices import Prices

MAX_DROPPED = 50
MAX_AMOUNT = Decimal(10) ** 15
LEAVES_NO_NIGHT = "it lands too late to leave a night at the destination"

Sifted = TypeVar("Sifted", Flight, Accommodation)
Check: TypeAlias = Callable[[Sifted], str | None]


def stays_needed(request: TripRequest, flights: FlightOffers) -> set[Stay]:
    """The stays for which these flights need offers: those asked for, from each day of landing."""
    screen, stays = Screen(request), stays_by_journey(request)
    nights: set[tuple[int, date, int]] = set()
    for flight, first, fault in screen.listed(flights):
        its = {
            (journey, check_in_after(leg.arrives_at), days_later(request, journey, leg))
            for journey, leg in enumerate(flight.legs, first)
            if journey in stays
        }
        if not its <= nights and not fault(flight):
            nights |= its
    return {
        stays[journey].model_copy(
            update={"check_in": check_in, "check_out": stays[journey].check_out + timedelta(later)}
        )
        for journey, check_in, later in nights
    }


def stays_by_journey(request: TripRequest) -> dict[int, Stay]:
    """Each stay, under the position of the journey that leads to it. One with no flights is 0."""
    if not request.journeys:
        return dict(enumerate(request.stays))
    after = map(request.stay_after, range(len(request.journeys)))
    return {journey: stay for journey, stay in enumerate(after) if stay}


def days_later(request: TripRequest, journey: int, leg: Leg) -> int:
    """By how much a trip with this leg is moved from the request's first dates."""
    return (leg.departs_at.date() - request.journeys[journey].depart_on).days


class Screen:
    """Lets sensible offers through, and keeps the first reasons for dropping the others."""

    def __init__(self, request: TripRequest, prices: Prices | None = None) -> None:
        self._request = request
        self._prices = prices
        self._stays = stays_by_journey(request)
        self.dropped: list[Dropped] = []
        self.left_no_night: set[int] = set()
        """The journeys of which some leg was dropped for that."""
        self.flights_without_rate: set[str] = set()
        self.stays_without_rate: set[str] = set()

    def flights(self, offers: FlightOffers) -> FlightOffers:
        """Those of another cabin are listed as dropped, yet pass: they can serve as advice."""
        if not self._request.journeys:
            return FlightOffers()
        self._keep_dropped(offers.dropped)
        usable = FlightOffers(
            whole=self._sift(offers.whole, self._whole_fault),
            apart=tuple(
                self._sift(singles, partial(self._single_fault, journey))
                for journey, singles in enumerate(self._apart(offers))
            ),
        )
        self._keep_dropped(
            Dropped(offer=flight.id, reason=f"its cabin is {flight.outbound.cabin}")
            for flights in (usable.whole, *usable.apart)
            for flight in flights
            if flight.outbound.cabin != self._request.limits.cabin
        )
        return usable

    def listed(self, offers: FlightOffers) -> Iterator[tuple[Flight, int, Check[Flight]]]:
        """Each flight with the position of its first journey, and the check that it must pass."""
        yield from ((flight, 0, self._whole_fault) for flight in offers.whole)
        for journey, singles in enumerate(self._apart(offers)):
            check = partial(self._single_fault, journey)
            yield from ((single, journey, check) for single in singles)

    def _apart(self, offers: FlightOffers) -> tuple[tuple[Flight, ...], ...]:
        return offers.apart if len(offers.apart) == len(self._request.journeys) else ()

    def stays(self, offers: AccommodationOffers) -> tuple[Accommodation, ...]:
        if not self._stays:
            return ()
        self._keep_dropped(offers.dropped)
        return self._sift(offers.stays, self._stay_fault)

    def placed(self, check_out: date) -> tuple[int, int] | None:
        """The key of the stay that ends then, and by how many days the trip is moved."""
        for key, asked in self._stays.items():
            if 0 <= (later := (check_out - asked.check_out).days) <= self._request.spare_days:
                return key, later
        return None

    def _sift(self, offers: Iterable[Sifted], fault: Check[Sifted]) -> tuple[Sifted, ...]:
        kept = []
        for offer in offers:
            if reason := fault(offer):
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
        legs, wanted = flight.legs, len(self._request.journeys)
        if len(legs) != wanted:
            is_half = (len(legs), wanted) == (1, 2)
            return "it has no return leg" if is_half else f"it has {len(legs)} legs, not {wanted}"
        later = self._moved(0, flight.outbound)
        faults = (
            *(_sequence_fault(before, leg) for before, leg in pairwise(legs)),
            *(self._leg_fault(journey, leg, later) for journey, leg in enumerate(legs)),
            self._price_fault(flight.charges, self.flights_without_rate),
        )
        return next(filter(None, faults), None)

    def _single_fault(self, journey: int, flight: Flight) -> str | None:
        if len(flight.legs) > 1:
            return "it has several legs, and is offered as one"
        leg = flight.outbound
        fault = self._leg_fault(journey, leg, self._moved(journey, leg))
        return fault or self._price_fault(flight.charges, self.flights_without_rate)

    def _moved(self, journey: int, leg: Leg) -> timedelta:
        """As near to the leg's own date as the request allows."""
        later = days_later(self._request, journey, leg)
        return timedelta(min(max(later, 0), self._request.spare_days))

    def _leg_fault(self, position: int, leg: Leg, later: timedelta) -> str | None:
        journey, stay = self._request.journeys[position], self._stays.get(position)
        if not (
            _serves(leg.origin, journey.origin) and _serves(leg.destination, journey.destination)
        ):
            return f"it flies from {leg.origin} to {leg.destination}"
        if leg.departs_at.date() != journey.depart_on + later:
            return f"it leaves on {leg.departs_at.date()}, not {journey.depart_on + later}"
        if leg.minutes <= 0:
            return "it arrives before it leaves"
        if leg.stops < 0:
            return f"it has {leg.stops} stops"
        if stay and check_in_after(leg.arrives_at) >= stay.check_out + later:
            self.left_no_night.add(position)
            return LEAVES_NO_NIGHT
        return None

    def _stay_fault(self, stay: Accommodation) -> str | None:
        request, placed = self._request, self.placed(stay.check_out)
        # Only a flight can move the check-in.
        fits = placed and (request.journeys or stay.nights == self._stays[placed[0]].nights)
        if not fits or stay.nights < 1:
            return f"it runs from {stay.check_in} to {stay.check_out}"
        if stay.rooms < 1:
            return "it has no rooms"
        if stay.stars is not None and not 0 <= stay.stars <= 5:
            return f"it claims {stay.stars:g} stars"
        if fee := next(
            (due for due in stay.due_at_property if not 0 <= due.amount < MAX_AMOUNT), None
        ):
            return f"it has a fee of {fee.amount} {fee.currency}"
        return self._price_fault(stay.charges, self.stays_without_rate)

    def _price_fault(self, charges: tuple[Money, ...], without_rate: set[str]) -> str | None:
        for charge in charges:
            if not 0 < charge.amount < MAX_AMOUNT:
                return f"it has a price of {charge.amount} {charge.currency}"
            if self._prices and not self._prices.can_convert(charge.currency):
                without_rate.add(charge.currency)
                return f"no exchange rate from {charge.currency} to {self._prices.currency}"
        return None if charges else "it has no price"


def _sequence_fault(before: Leg, leg: Leg) -> str | None:
    if leg.departs_at.timestamp() <= before.arrives_at.timestamp():
        return "a leg leaves before the one before it has landed"
    if before.arrives_at.timestamp() > last_landing_for(leg, before.destination):
        return "a leg leaves too soon after the one before it"
    return "its legs are in different cabins" if leg.cabin != before.cabin else None


def _serves(code: str, place: Place) -> bool:
    return code in place.airports or code == place.code
