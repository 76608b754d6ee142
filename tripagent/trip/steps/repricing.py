"""Holding today's prices against those that the traveller accepted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, cast

from statemachine import Failure
from tripagent.agents import BookingService
from tripagent.domain.money import Money, by_currency
from tripagent.domain.offers import Accommodation, Flight, LostOffer
from tripagent.domain.purchases import OfferRefused, Quote
from tripagent.domain.request import Part
from tripagent.locales.phrasebook import Phrasebook, listed
from tripagent.trip.events import OfferLost
from tripagent.trip.roster import Agents
from tripagent.trip.states import Booking

_PHRASES = Phrasebook("steps")


def is_within(new: Iterable[Money], accepted: Iterable[Money]) -> bool:
    """In the currency charged: an amount in another currency is never within."""
    limits = {money.currency: money.amount for money in accepted}
    return all(money.amount <= limits.get(money.currency, 0) for money in new)


@dataclass(frozen=True)
class Chosen:
    """One part of the chosen option."""

    booking: Booking
    part: Part
    offer: Flight | Accommodation

    @property
    def charges(self) -> tuple[Money, ...]:
        return self.offer.charges if isinstance(self.offer, Flight) else (self.offer.charge,)

    @property
    def due_at_property(self) -> tuple[Money, ...]:
        return () if isinstance(self.offer, Flight) else self.offer.due_at_property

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
        no_more_is_due = is_within(quote.due_at_property, self.due_at_property)
        if no_more_is_due and is_within(quote.charges, self.charges):
            return quote
        old, new = self.charges + self.due_at_property, quote.charges + quote.due_at_property
        raise self.lost("dearer", old=self._shown(old), new=self._shown(new))

    def refused(self, refusal: OfferRefused) -> Failure:
        if not refusal.objections:
            return self.lost("refused")
        # The offer is not at fault, so it may be offered again.
        details = "; ".join(f"{each.field}: {each.reason}" for each in refusal.objections)
        return Failure(OfferLost(notice=self._say("details_refused", details=details)))

    def lost(self, why: str, **values: object) -> Failure:
        notice = self._say(f"{self.part}_{why}", **values)
        lost = LostOffer(id=self.offer.id, charges=self.charges)
        return Failure(OfferLost(notice=notice, lost=(lost,)))

    def _say(self, key: str, **values: object) -> str:
        return _PHRASES.say(self.booking.trip.request.language, key, **values)

    def _shown(self, amounts: Sequence[Money]) -> str:
        return listed(by_currency(amounts), self.booking.trip.request.language)


def chosen_parts(booking: Booking) -> dict[Part, Chosen]:
    option = booking.selection.option
    offers: dict[Part, Flight | Accommodation | None] = {
        "accommodation": option.accommodation,
        "flights": option.flight,
    }
    return {part: Chosen(booking, part, offer) for part, offer in offers.items() if offer}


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
        notice = " ".join(loss.notice for loss in losses)
        raise Failure(OfferLost(notice=notice, lost=sum((loss.lost for loss in losses), ())))
    return quotes
