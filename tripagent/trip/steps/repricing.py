"""Holding today's prices against those that the traveller accepted."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from statemachine import Failure, NeedsOperator
from tripagent.agents import BookingService
from tripagent.domain.money import Money, by_currency
from tripagent.domain.offers import Flight, LostOffer, Offer
from tripagent.domain.options import Item
from tripagent.domain.purchases import OfferRefused, Quote
from tripagent.domain.reasons import Given, Reason, Several
from tripagent.domain.request import Part
from tripagent.domain.travellers import Objection
from tripagent.trip.events import OfferLost
from tripagent.trip.roster import Agents
from tripagent.trip.states import Booking


def is_within(new: Iterable[Money], accepted: Iterable[Money]) -> bool:
    """In the currency charged: an amount in another currency is never within."""
    limits = {money.currency: money.amount for money in accepted}
    return all(money.amount <= limits.get(money.currency, 0) for money in new)


@dataclass(frozen=True)
class Chosen:
    """One item of the chosen option."""

    booking: Booking
    item: Item

    @property
    def part(self) -> Part:
        return self.item.part

    @property
    def offer(self) -> Offer:
        return self.item.offer

    def supplier(self, agents: Agents) -> BookingService[Any]:
        trip = self.booking.trip
        return agents.flights(trip) if self.part == "flights" else agents.accommodations(trip)

    def has_left(self, now: datetime) -> bool:
        return isinstance(self.offer, Flight) and self.offer.outbound.departs_at <= now

    async def requote(self, agents: Agents) -> Quote:
        """Today's quote at the same price or lower. Anything else is a `Failure`."""
        if self.has_left(agents.clock.now()):
            raise self.lost("gone")
        quote = await self.supplier(agents).reprice(self.offer, self.booking.trip.request)
        if quote is None:
            raise self.lost("gone")
        offer = self.offer
        no_more_is_due = is_within(quote.due_at_property, offer.due_at_property)
        if no_more_is_due and is_within(quote.charges, offer.charges):
            return quote
        raise self.lost("dearer", old=_whole_price(offer), new=_whole_price(quote))

    def refused(self, refusal: OfferRefused) -> Failure:
        if not refusal.objections:
            return self.lost("refused")
        # The offer is not at fault, so it may be offered again.
        details = Several.of(*map(_detail, refusal.objections), joint="semicolons")
        return Failure(OfferLost(notice=Reason.of("steps.details_refused", details=details)))

    def lost(self, why: str, **values: Given) -> Failure:
        notice = Reason.of(f"steps.{self.part}_{why}", **values)
        lost = LostOffer(id=self.offer.id, charges=self.offer.charges)
        return Failure(OfferLost(notice=notice, lost=(lost,)))


def _whole_price(priced: Offer | Quote) -> Several:
    return Several.of(*by_currency(priced.charges + priced.due_at_property))


def _detail(objection: Objection) -> Reason:
    return Reason.of("steps.detail", field=objection.named, reason=objection.reason)


def chosen_parts(booking: Booking) -> dict[Part, Chosen]:
    """In the order in which they are bought."""
    option = booking.selection.option
    items: list[Item] = [*option.stays, *option.flights]
    parts = {item.part: Chosen(booking, item) for item in items}
    if len(parts) < len(items):
        raise NeedsOperator("only one flight offer and one stay can be bought for a trip")
    return parts


async def requote_all(parts: Iterable[Chosen], agents: Agents) -> dict[Part, Quote]:
    """Every part is asked for, so that the traveller hears of all that changed at once."""
    quotes: dict[Part, Quote] = {}
    losses: list[OfferLost] = []
    for chosen in parts:
        try:
            quotes[chosen.part] = await chosen.requote(agents)
        except Failure as failure:
            losses.append(cast(OfferLost, failure.event))
    if losses:
        notice = Reason.together(*(loss.notice for loss in losses))
        raise Failure(OfferLost(notice=notice, lost=sum((loss.lost for loss in losses), ())))
    return quotes
