"""A booked trip knows who sold each item, under which id, for how much and on what terms."""

import pytest

from tests.api.harness import running
from tests.fakes import duffel
from tests.fakes.duffel import Fare
from tests.fakes.supplier import DROP, Fault
from tests.tripagent.presenting.samples import a_stay
from tests.tripagent.trip.booking import BY_HAND, state_of, suppliers_of, with_no_flight_ordered
from tripagent.domain.holdings import RefundTerms
from tripagent.domain.money import Money


@pytest.mark.parametrize(
    ("market", "suppliers"),
    [("demo", ["demo"] * 2), ("catalog", ["catalog"] * 2), ("live", ["duffel", "liteapi"])],
)
async def test_each_item_is_held_at_its_supplier(database_url, markets, market, suppliers):
    async with running(database_url, **markets[market]) as app:
        booked = await state_of(app, await app.book(await app.ask()))

    flights, stay = booked.holdings
    assert suppliers_of(booked) == suppliers
    assert (flights.id, stay.id) == ("flights-1", "accommodation-1")
    assert (flights.item, stay.item) == booked.selection.option.items
    assert flights.reference == booked.confirmation.flight_reference
    assert stay.reference == booked.confirmation.accommodation_reference


async def test_a_holding_has_the_suppliers_own_id_what_was_paid_and_the_terms(
    database_url, markets, airline, hotels
):
    refund = {"allowed": True, "penalty_amount": "40.00", "penalty_currency": "USD"}
    airline.fares = [Fare(price="280.00", price_when_read="270.00", refund=refund)]
    async with running(database_url, **markets["live"]) as app:
        flights, stay = (await state_of(app, await app.book(await app.ask()))).holdings

    assert (flights.supplier_id, stay.supplier_id) == (airline.ledger[0].id, hotels.ledger[0].id)
    assert (flights.item.price, flights.paid) == (Money.of(280, "USD"), (Money.of(270, "USD"),))
    assert flights.terms == RefundTerms(refundable=True, penalty=Money.of(40, "USD"))
    assert (stay.terms.refundable, str(stay.terms.until.date())) == (True, "2027-05-05")


def test_a_room_that_is_not_free_to_cancel_has_an_unknown_refund():
    assert RefundTerms.of(a_stay(free_cancellation=False)).refundable is None


async def test_an_order_that_is_found_by_looking_names_its_supplier(database_url, markets, airline):
    airline.misbehave("order", Fault(DROP, commits=True))
    async with running(database_url, **markets["live"]) as app:
        trip = await app.book(await app.ask())
        await app.pass_time(seconds=5)

        assert suppliers_of(await state_of(app, trip)) == ["duffel", "liteapi"]


async def test_the_operators_word_names_who_got_the_order_whatever_is_set_today(
    database_url, markets, airline
):
    airline.misbehave("order", Fault(duffel.error(500, "internal_server_error")))
    async with running(database_url, **markets["live"]) as app:
        trip = await app.book(await app.ask())
        await app.pass_time(step=10, seconds=30)

    async with running(database_url, **markets["catalog"]) as app:
        booked = await state_of(app, await app.signal(trip, "resolve", BY_HAND))

    assert suppliers_of(booked) == ["duffel", "liteapi"]
    assert (booked.holdings[0].reference, booked.holdings[0].supplier_id) == ("QX7T2B", None)


async def test_what_was_bought_by_hand_with_no_order_names_no_supplier(database_url, markets):
    async with with_no_flight_ordered(database_url, markets["live"]) as app:
        trip = await app.signal(await app.book(await app.ask()), "resolve", BY_HAND)

        assert suppliers_of(await state_of(app, trip)) == [None, "liteapi"]


async def test_a_supplier_that_refused_the_order_is_not_taken_for_the_seller(
    database_url, markets, airline
):
    airline.misbehave("order", Fault(duffel.error(422, "insufficient_balance")))
    async with running(database_url, **markets["live"]) as app:
        trip = await app.signal(await app.book(await app.ask()), "resolve", BY_HAND)

        assert suppliers_of(await state_of(app, trip)) == [None, "liteapi"]
        assert trip["signals"] == ["name_supplier"]


async def test_a_room_that_is_kept_at_a_higher_price_has_its_confirmed_id(
    database_url, markets, hotels
):
    hotels.surcharge = 30
    async with running(database_url, **markets["live"]) as app:
        trip = await app.book(await app.ask())
        keep = {"outcome": "done", "reference": hotels.ledger[0].id}
        _, stay = (await state_of(app, await app.signal(trip, "resolve", keep))).holdings

    assert (stay.supplier, stay.supplier_id) == ("liteapi", hotels.ledger[0].id)
