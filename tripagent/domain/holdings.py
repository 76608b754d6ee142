"""What a booked trip holds at its suppliers: all that it takes to find, change or cancel it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Self

from pydantic import AwareDatetime

from tripagent.domain.money import Money
from tripagent.domain.offers import Flight, Offer
from tripagent.domain.options import Item
from tripagent.domain.purchases import Purchase
from tripagent.domain.request import Part
from tripagent.domain.value import Value


class RefundTerms(Value):
    """What cancelling brings back, as it was promised at the sale."""

    refundable: bool | None = None
    """None if no refund was promised and none was ruled out."""
    penalty: Money | None = None
    """What is kept of a refund."""
    until: AwareDatetime | None = None
    """When the promise ends, if it says."""

    @classmethod
    def of(cls, offer: Offer) -> Self:
        if isinstance(offer, Flight):
            return cls(refundable=offer.refundable, penalty=offer.refund_penalty)
        if offer.free_cancellation:
            return cls(refundable=True, until=offer.free_cancellation_until)
        return cls()  # a room that is not free to cancel may still be refunded in part


class Holding(Value):
    id: str
    """Tells it from the trip's other holdings: `flights-1`, `accommodation-1`."""
    supplier: str | None
    """The name of who sold it, or None if that is not known."""
    supplier_id: str | None
    """None if the supplier never confirmed it to us, and the operator gave only its reference."""
    reference: str
    """What the traveller shows at the desk."""
    item: Item
    """The offer, at the price that was accepted."""
    paid: tuple[Money, ...]
    """In the currencies that were charged."""
    terms: RefundTerms


def holdings_of(bought: Iterable[tuple[Item, Purchase]]) -> Iterator[Holding]:
    counts: Counter[Part] = Counter()
    for item, purchase in bought:
        counts[item.part] += 1
        yield Holding(
            id=f"{item.part}-{counts[item.part]}",
            supplier=purchase.supplier,
            supplier_id=None if purchase.vouched else purchase.supplier_id,
            reference=purchase.reference,
            item=item,
            paid=purchase.charges,
            terms=RefundTerms.of(item.offer),
        )
