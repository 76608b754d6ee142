"""The checked bags that a fare lacks, as the services that are ordered with it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from pydantic import ValidationError

from tripagent.domain.money import Money
from tripagent.domain.offers import Flight
from tripagent.suppliers.duffel.offers import Offer
from tripagent.suppliers.wire import Amount, Currency, Id, Wire

_BAGS_FOLLOW = "-bags"


class _Piece(Wire):
    type: Literal["checked"]
    maximum_weight_kg: Decimal | None = None


class _Bag(Wire):
    """A service. Its price is for one piece."""

    id: Id
    type: Literal["baggage"]
    total_amount: Amount
    total_currency: Currency
    maximum_quantity: int
    passenger_ids: tuple[Id]
    segment_ids: frozenset[Id]
    metadata: _Piece

    @property
    def kg(self) -> int:
        """Zero if it is not stated."""
        return int(self.metadata.maximum_weight_kg or 0)


@dataclass(frozen=True)
class Bags:
    """Enough for everyone with a seat to have `each` on every segment."""

    each: int
    pieces: tuple[_Bag, ...]

    @property
    def price(self) -> Decimal:
        return sum((piece.total_amount for piece in self.pieces), Decimal())

    @property
    def services(self) -> list[dict[str, object]]:
        counts = Counter(piece.id for piece in self.pieces)
        return [{"id": service, "quantity": count} for service, count in counts.items()]

    def added_to(self, fare: Flight) -> Flight:
        if not self.pieces:
            return fare
        (charge,) = fare.charges
        with_bags = {
            "id": f"{fare.id}{_BAGS_FOLLOW}{self.each}",
            "charges": (Money.of(charge.amount + self.price, charge.currency),),
            "checked_bags": self.each,
            "added_bags": self.each - (fare.checked_bags or 0),
            "added_bag_kg": min(piece.kg for piece in self.pieces) or None,
        }
        return fare.model_copy(update=with_bags)


def fare_id(flight: Flight) -> str:
    """The flight's id without its added bags."""
    return flight.id.partition(_BAGS_FOLLOW)[0]


def to_buy(offer: Offer, each: int, least_kg: int = 0) -> Bags | None:
    """None unless the airline sells all that is lacking."""
    on_sale = [
        bag
        for bag in _bags(offer)
        if bag.total_currency == offer.total_currency and bag.kg >= least_kg
    ]
    pieces: list[_Bag] = []
    for passenger, included in offer.allowances().items():
        lacking = Counter({segment: each - (bags or 0) for segment, bags in included.items()})
        theirs = [bag for bag in on_sale if bag.passenger_ids == (passenger,)]
        while lacking := +lacking:
            if (bag := _cheapest(theirs, set(lacking), pieces)) is None:
                return None
            pieces.append(bag)
            lacking.subtract(bag.segment_ids)
    return Bags(each, tuple(pieces))


def _cheapest(bags: list[_Bag], segments: set[str], taken: list[_Bag]) -> _Bag | None:
    """By the segment, since an airline sells a bag for one slice or for all of them."""
    useful = (b for b in bags if b.segment_ids & segments and taken.count(b) < b.maximum_quantity)
    return min(
        useful,
        key=lambda bag: (bag.total_amount / len(bag.segment_ids & segments), -bag.kg),
        default=None,
    )


def _bags(offer: Offer) -> Iterator[_Bag]:
    for service in offer.available_services or ():
        with suppress(ValidationError):  # a cabin bag, insurance, or a kind that is yet to come
            yield _Bag.model_validate(service)
