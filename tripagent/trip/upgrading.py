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
    if past.version > 1 or not isinstance(state, Booking | Booked):
        return state
    items = state.selection.option.items
    purchases = [it for item in items if (it := _purchase(state, item, past))]
    if isinstance(state, Booked):
        holdings = holdings_of(zip(items, purchases, strict=True))
        return state.model_copy(update={"holdings": tuple(holdings)})
    offered_by = {item.part: maker for item in items if (maker := _maker(state, item))}
    return state.model_copy(update={"offered_by": offered_by, "recovered": tuple(purchases)})


def _purchase(state: WithSelection, item: Item, past: Past) -> Purchase | None:
    purchase = past.result_of(PURCHASES[item.part])
    if purchase is None:
        return None
    note = past.note_of(PURCHASES[item.part], PurchaseNote)
    # If no order of ours stood, the operator may have bought it anywhere.
    supplier = _maker(state, item) if note and note.may_have_sold else None
    # The operator's word stored the reference as the id. LiteAPI's references are its ids.
    vouched = purchase.supplier_id == purchase.reference and supplier != "liteapi"
    return purchase.model_copy(update={"supplier": supplier, "vouched": vouched})


def _maker(state: WithSelection, item: Item) -> str | None:
    """Only the maker of an offer could quote it, so that is who any order went to."""
    if state.trip.demo:
        return "demo"
    return next((name for name, ids in _OFFER_IDS.items() if ids.fullmatch(item.offer.id)), None)
