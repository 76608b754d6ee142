"""The work of Booking: re-price, then the accommodation, which can be undone, then the flights."""

from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from typing import Any

from statemachine import (
    Attempt,
    Context,
    Failure,
    Refused,
    Resolution,
    Step,
    Unavailable,
    Work,
    step,
)
from tripagent.domain.holdings import holdings_of
from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation
from tripagent.domain.options import Item, TripOption
from tripagent.domain.purchases import BookingConfirmation, OfferRefused, Purchase, Quote
from tripagent.domain.reasons import Reason
from tripagent.domain.request import Part
from tripagent.trip.events import OfferLost, TripBooked
from tripagent.trip.roster import Agents
from tripagent.trip.states import Booking
from tripagent.trip.steps import purchasing
from tripagent.trip.steps.purchasing import Buyer, PurchaseNote
from tripagent.trip.steps.repricing import Chosen, chosen_parts, requote_all
from tripagent.trip.steps.searching import SUPPLIER_RETRY

Purchasing = Context[Booking, Agents]


def _settle_reprice(attempt: Attempt[Booking], resolution: Resolution) -> None:
    if resolution.done:
        reason = "a price cannot be confirmed by hand: retry it, or resolve it as not_done"
        raise Refused(reason, state=Booking.__name__)
    raise Failure(OfferLost(notice=Reason.of("steps.no_price")))


@step(retry=SUPPLIER_RETRY, can_fail=True, settle=_settle_reprice)
async def reprice(context: Purchasing) -> dict[Part, Quote]:
    return await _ready_quotes(context, chosen_parts(context.state).values())


async def _ready_quotes(context: Purchasing, parts: Collection[Chosen]) -> dict[Part, Quote]:
    """The details are checked again, since an airline may ask for passports only now."""
    quotes = await requote_all(parts, context.agents)
    request, selection = context.state.trip.request, context.state.selection
    for chosen in parts:
        offer = chosen.offer
        if quotes[chosen.part].needs_passports:
            offer = offer.model_copy(update={"needs_passports": True})
        supplier = chosen.supplier(context.agents)
        if found := supplier.objections(offer, request, selection.travellers, selection.phone):
            raise chosen.refused(OfferRefused("the details would be refused", found))
    return quotes


async def _buy(context: Purchasing, part: Part, *later: Part) -> Purchase | None:
    parts, quotes = chosen_parts(context.state), context.result_of(reprice)
    if part not in parts:
        return None
    unbought = [each for each in (part, *later) if each in parts]

    async def refresh() -> Quote:
        return (await _ready_quotes(context, [parts[each] for each in unbought]))[part]

    good_until = min(quotes[each].good_until for each in unbought)
    quote = quotes[part].model_copy(update={"good_until": good_until})
    return await Buyer(context, parts[part]).buy(quote, refresh)


def _purchase_of(part: Part) -> dict[str, Any]:
    def settle(attempt: Attempt[Booking], resolution: Resolution) -> Purchase:
        room = attempt.has_finished(book_accommodation) and attempt.result_of(book_accommodation)
        if room and resolution.done and resolution.reference == room.reference:
            # Most likely the resolution of the accommodation, sent a second time.
            raise Refused("that is the accommodation's reference", state=Booking.__name__)
        return purchasing.settle(attempt, chosen_parts(attempt.state)[part], resolution)

    async def watch(context: Purchasing) -> Purchase | None:
        return await Buyer(context, chosen_parts(context.state)[part]).watch()

    return {"settle": settle, "watch": watch, "identity": _identity, "notes": PurchaseNote}


def _identity(purchase: Purchase | None) -> str:
    return purchase.supplier_id if purchase else ""


@step(retry=SUPPLIER_RETRY, can_fail=True, lasting=True, **_purchase_of("accommodation"))
async def book_accommodation(context: Purchasing) -> Purchase | None:
    return await _buy(context, "accommodation", "flights")


@step(retry=SUPPLIER_RETRY, can_fail=True, lasting=True, **_purchase_of("flights"))
async def book_flights(context: Purchasing) -> Purchase | None:
    return await _buy(context, "flights")


PURCHASES: dict[Part, Step[Booking, Agents, Purchase | None]] = {
    "accommodation": book_accommodation,
    "flights": book_flights,
}


def _settle_release(_: Attempt[Booking], resolution: Resolution) -> None:
    if not resolution.done:
        raise Unavailable("the accommodation is still held")


@step(retry=SUPPLIER_RETRY, settle=_settle_release)
async def release_accommodation(context: Purchasing) -> None:
    if purchase := context.result_of(book_accommodation):
        await context.agents.accommodations(context.state.trip).release(purchase)


def held_accommodation(work: Work[Any]) -> list[Accommodation]:
    is_held = isinstance(work.state, Booking) and work.has_finished(book_accommodation)
    return [item.offer for item in work.state.selection.option.stays] if is_held else []


def trip_booked(work: Work[Booking]) -> TripBooked:
    option = work.state.selection.option
    bought = [(item, _purchase(work, item.part)) for item in option.items]
    references = {item.part: purchase.reference for item, purchase in bought}
    confirmation = BookingConfirmation(
        option_id=option.id,
        flight_reference=references.get("flights"),
        accommodation_reference=references.get("accommodation"),
        total=_total(option, bought, work.result_of(reprice)),
    )
    return TripBooked(confirmation=confirmation, holdings=tuple(holdings_of(bought)))


def _purchase(work: Work[Booking], part: Part) -> Purchase:
    purchase = work.result_of(PURCHASES[part])
    assert purchase is not None, "every item of the option has been bought"
    same = (each for each in work.state.recovered if each.supplier_id == purchase.supplier_id)
    return next(same, purchase)


def _total(
    option: TripOption, bought: Iterable[tuple[Item, Purchase]], quotes: Mapping[Part, Quote]
) -> Money:
    """The offered total less what has fallen, so that an unchanged price rounds as it did."""
    rates = {rate.source: rate for rate in option.rates}

    def worth(amounts: Iterable[Money]) -> Decimal:
        converted = (rates[m.currency].convert(m) if m.currency in rates else m for m in amounts)
        return sum((money.amount for money in converted), Decimal())

    saved = Decimal()
    for item, purchase in bought:
        saved += worth(item.offer.charges + item.offer.due_at_property)
        saved -= worth(purchase.charges + quotes[item.part].due_at_property)
    return Money.of(option.total.amount - saved, option.total.currency)
