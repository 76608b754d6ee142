"""A trip of the first release gets the holdings that it would have been given today."""

import pytest

from statemachine import NeedsOperator
from tests.api.harness import running
from tests.api.spies import Script, spying
from tests.fakes import duffel
from tests.fakes.supplier import Fault
from tests.tripagent.trip.booking import BY_HAND, state_of, suppliers_of, with_no_flight_ordered
from tests.upgrade.dump import DUMPS
from tests.upgrade.scripts import restore, rows
from tests.upgrade.trips import listed, reopened
from tripagent.trip.states import Booked
from tripagent.trip.upgrading import upgrade


class Unnamed:
    """A trip's past as version 1 would have journalled it, with no supplier and nobody's word."""

    version = 1

    def __init__(self, entries):
        self._entries = entries

    def result_of(self, step):
        result = self._last(step, "result")
        return result and step.result_shape.validate(result)

    def note_of(self, step, kind):
        note = self._last(step, "note")
        return note and kind.model_validate(note)

    def _last(self, step, key):
        facts = [entry.data for entry in self._entries if entry.data.get("step") == step.name]
        values = [fact[key] for fact in facts if key in fact]
        later = ("supplier", "vouched")
        return {k: v for k, v in values[-1].items() if k not in later} if values else None


async def recovered(app, trip, booked):
    past = Unnamed(await app.runtime.engine.history(trip["id"]))
    return upgrade(booked.model_copy(update={"holdings": ()}), past)


@pytest.mark.parametrize("market", ["demo", "catalog", "live"])
async def test_recovered_holdings_are_those_that_are_recorded_today(database_url, markets, market):
    async with running(database_url, **markets[market]) as app:
        trip = await app.book(await app.ask())
        booked = await state_of(app, trip)

        assert await recovered(app, trip, booked) == booked
        assert None not in suppliers_of(booked)


async def test_no_supplier_is_guessed_for_what_was_never_ordered(database_url, markets):
    async with with_no_flight_ordered(database_url, markets["live"]) as app:
        trip = await app.signal(await app.book(await app.ask()), "resolve", BY_HAND)

        booked = await recovered(app, trip, await state_of(app, trip))

    assert suppliers_of(booked) == [None, "liteapi"]
    assert booked.holdings[0].reference == BY_HAND["reference"]


@pytest.mark.parametrize(
    ("status", "error", "supplier"),
    [(500, "internal_server_error", "duffel"), (422, "insufficient_balance", None)],
)
async def test_the_operators_word_is_recovered_as_it_is_recorded_today(
    database_url, markets, airline, status, error, supplier
):
    airline.misbehave("order", Fault(duffel.error(status, error)))
    async with running(database_url, **markets["live"]) as app:
        trip = await app.book(await app.ask())
        await app.pass_time(step=10, seconds=30)
        booked = await state_of(app, await app.signal(trip, "resolve", BY_HAND))

        assert await recovered(app, trip, booked) == booked
    assert (booked.holdings[0].supplier, booked.holdings[0].supplier_id) == (supplier, None)


async def test_a_booking_under_way_learns_that_its_room_rests_on_the_operators_word(
    database_url, markets
):
    script = Script()
    script.errors = {f"{part}.purchase": [NeedsOperator("no")] for part in ("stays", "flights")}
    async with running(database_url, agents=spying(script), **markets["catalog"]) as app:
        trip = await app.signal(await app.book(await app.ask()), "resolve", BY_HAND)
        past = Unnamed(await app.runtime.engine.history(trip["id"]))

        [room] = upgrade(await state_of(app, trip), past).recovered

    assert (room.reference, room.supplier, room.vouched) == (BY_HAND["reference"], None, True)


async def test_the_dumps_trips_hold_what_the_ledger_sold_them(database_url, tmp_path):
    """One was booked before the upgrade, and one had its stay and was buying its flights."""
    restore(DUMPS, "0.1.0", database_url)

    async with reopened(database_url, tmp_path) as app:
        await app.settle()
        states = [await state_of(app, trip) for trip in await listed(app)]
        assert await app.differences() == {}

    booked = [state for state in states if isinstance(state, Booked)]
    assert list(map(suppliers_of, booked)) == [["catalog", "catalog"]] * 2
    held = {(it.supplier_id, it.reference) for state in booked for it in state.holdings}
    ledger = rows(database_url, "SELECT id, reference FROM ledger_bookings WHERE NOT released")
    assert held == set(ledger)
