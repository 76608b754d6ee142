"""The usable offers, reduced to the numbers that the search compares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from math import inf

from tripagent.domain.money import Money, by_currency
from tripagent.domain.offers import Accommodation, Flight, FlightOffers, LostOffer
from tripagent.domain.request import Cabin, TripRequest
from tripagent.planning.itinerary import check_in_after, halves, paired
from tripagent.planning.prices import Prices
from tripagent.planning.score import Weights
from tripagent.planning.screening import cabin_of

ZERO = Decimal(0)


@dataclass(slots=True, eq=False)
class Candidate:
    """A flight or a stay. With neither, it stands for a part that the trip does without."""

    id: str = ""
    flight: Flight | None = None
    stay: Accommodation | None = None
    price: Decimal = ZERO
    score: Decimal = ZERO
    minutes: int = 0
    stops: int = 0
    """The most on any one leg."""
    cabin: Cabin | None = None
    stars: float = 0
    check_in: date | None = None
    """Joins a way out to the stays that suit it."""
    lands: float = -inf
    leaves: float = inf


@dataclass(frozen=True, slots=True)
class Pool:
    whole: Sequence[Candidate]
    outward: Sequence[Candidate]
    homeward: Sequence[Candidate]
    stays: Sequence[Candidate]
    barred: frozenset[tuple[str, str]] = field(default_factory=frozenset)
    """The ids of outward and homeward legs that must not be offered together."""


@dataclass(frozen=True, slots=True)
class Combination:
    first: Candidate
    """The whole flight, or its outward leg."""
    second: Candidate
    lodging: Candidate

    @property
    def flight(self) -> Flight | None:
        out, home = self.first.flight, self.second.flight
        return paired(out, home) if out and home else out

    @property
    def minutes(self) -> int:
        return self.first.minutes + self.second.minutes

    @property
    def stops(self) -> int:
        return max(self.first.stops, self.second.stops)


def gather(
    request: TripRequest,
    flights: FlightOffers,
    stays: Iterable[Accommodation],
    lost: Sequence[LostOffer],
    prices: Prices,
    weights: Weights,
) -> Pool:
    gone = _Gone(lost)
    with_stay = request.nights > 0

    def parts(offers: Iterable[Flight]) -> list[Candidate]:
        kept = (flight for flight in offers if not gone.holds(flight.id, flight.charges))
        return [_flight_part(flight, prices, weights, with_stay) for flight in kept]

    lodgings = [
        _stay_part(stay, prices, weights) for stay in stays if not gone.holds(stay.id, stay.charges)
    ]
    return Pool(
        whole=parts(flights.whole) if request.journeys else [Candidate(check_in=request.depart_on)],
        outward=parts(flights.outward),
        homeward=parts(flights.homeward),
        stays=lodgings if with_stay else [Candidate()],
        barred=gone.pairs(flights),
    )


def _flight_part(flight: Flight, prices: Prices, weights: Weights, with_stay: bool) -> Candidate:
    price = prices.exact(flight.charges)
    out, minutes = flight.outbound, flight.minutes
    stops = [leg.stops for leg in flight.legs]
    return Candidate(
        id=flight.id,
        flight=flight,
        price=price,
        score=price + weights.minute * minutes + weights.stop * sum(stops),
        minutes=minutes,
        stops=max(stops),
        cabin=cabin_of(flight),
        check_in=check_in_after(out.arrives_at) if with_stay else None,
        lands=out.arrives_at.timestamp(),
        leaves=out.departs_at.timestamp(),
    )


def _stay_part(stay: Accommodation, prices: Prices, weights: Weights) -> Candidate:
    price = prices.of_stay(stay).amount
    stars = stay.stars or 0
    score = price - weights.star * Decimal(str(stars))
    return Candidate(
        stay.id, stay=stay, price=price, score=score, stars=stars, check_in=stay.check_in
    )


class _Gone:
    def __init__(self, lost: Sequence[LostOffer]) -> None:
        self._charges: dict[str, list[set[Money]]] = {}
        for offer in lost:
            self._charges.setdefault(offer.id, []).append(set(by_currency(offer.charges)))

    def holds(self, offer_id: str, charges: Iterable[Money]) -> bool:
        return offer_id in self._charges and set(by_currency(charges)) in self._charges[offer_id]

    def pairs(self, flights: FlightOffers) -> frozenset[tuple[str, str]]:
        outward = {flight.id: flight.charges for flight in flights.outward}
        homeward = {flight.id: flight.charges for flight in flights.homeward}
        return frozenset(
            (out, home)
            for lost_id in self._charges
            for out, home in halves(lost_id)
            if out in outward and home in homeward
            if self.holds(lost_id, outward[out] + homeward[home])
        )
