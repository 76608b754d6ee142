"""What a trip from an earlier version of the process learns from its own journal.

Version 1 did not record who sold what, and its Booked kept only the references. The supplier is
never taken from today's settings, which may have changed since the sale.
"""

import re

from statemachine import Past, State
from tripagent.domain.holdings import holdings_of
from tripagent.domain.options import Item
from tripagent.domain.purchases import Purchase
from tripagent.trip.states import Booked, Booking, WithSelection
from tripagent.trip.steps.booking import PURCHASES
from tripagent.trip.steps.purchasing import PurchaseNote

_OFFER_IDS = {
    "duffel": re.compile(r"duffel-[0-9a-f]{20}"),
    "liteapi": re.compile(r"liteapi-[0-9a-f]{20}"),
    "catalog": re.compile(r"([^|]*\|){5}.*", re.DOTALL),
}
"""How the real suppliers of version 1 made their ids. No id fits two."""


def upgrade(state: State, past: Past) -> State:
    if past.version > 1:
        return state
    if isinstance(state, Booked):
        bought = [(item, _purchase(state, item, past)) for item in state.selection.option.items]
        return state.model_copy(update={"holdings": tuple(holdings_of(bought))})
    if isinstance(state, Booking):
        # Its holdings are made when it is booked, partly from results that name no supplier.
        suppliers = {it.part: _supplier(state, it, past) for it in state.selection.option.items}
        known = {part: supplier for part, supplier in suppliers.items() if supplier}
        return state.model_copy(update={"ordered_from": known})
    return state


def _purchase(booked: Booked, item: Item, past: Past) -> Purchase:
    purchase = past.result_of(PURCHASES[item.part])
    assert purchase is not None, "a trip is booked only once every item has been bought"
    supplier = _supplier(booked, item, past)
    # The operator's word stored the reference as the id. Only LiteAPI's own are the same.
    vouched = purchase.supplier_id == purchase.reference and supplier != "liteapi"
    return purchase.model_copy(update={"supplier": supplier, "vouched": vouched})


def _supplier(state: WithSelection, item: Item, past: Past) -> str | None:
    """Who was sent the order. Only the maker of an offer could quote it, so its id tells."""
    if past.note_of(PURCHASES[item.part], PurchaseNote) is None:
        return None  # no order went out, so the operator may have bought it anywhere
    if state.trip.demo:
        return "demo"
    return next((name for name, ids in _OFFER_IDS.items() if ids.fullmatch(item.offer.id)), None)
