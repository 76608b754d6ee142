"""The fakes offer flights at 280 and a room at 420, under budgets of 300 and 600."""

import pytest

from tests.api.live.desk import mail_to, resolve
from tests.fakes.duffel import Fare


def move(airline, hotels, flights=280, room=420):
    airline.fares[0].price, hotels.hotels[0].rooms[0].price = f"{flights:.2f}", room


def paid(trip):
    return trip["booking"] and trip["booking"]["total"]["amount"]


@pytest.mark.parametrize(
    ("tolerance", "flights", "room", "total"),
    [
        (0, 280.50, 320.50, "601.00"),
        (0, 270, 430, "700.00"),
        (0, 270, 430.01, None),
        (5, 282, 423, "705.00"),
        (5, 283, 423, None),
    ],
)
async def test_the_total_decides_and_not_a_part(
    serve, settings, airline, hotels, tolerance, flights, room, total
):
    app = await serve(**settings, price_tolerance=tolerance)
    sent = await app.ask()
    move(airline, hotels, flights, room)

    trip = await app.book(sent)

    assert paid(trip) == total
    assert (len(airline.ledger), len(hotels.ledger)) == ((1, 1) if total else (0, 0))
    assert await app.differences() == {}


async def test_the_confirmation_has_the_prices_that_were_paid(app, airline, hotels):
    sent = await app.ask()
    move(airline, hotels, 280.50, 320.50)
    confirmation = (await mail_to(app, await app.book(sent)))[-1]
    assert all(amount in confirmation for amount in ("280.50", "320.50", "601.00"))
    assert "420.00" not in confirmation


@pytest.mark.parametrize(
    ("budget", "prices", "named"),
    [
        ({"flight_budget": 280}, (280.50, 300), "flight budget of US$280.00"),
        ({"accommodation_budget": 420}, (200, 421), "accommodation budget of US$420.00"),
        ({"nightly_budget": 60}, (200, 421), "nightly budget of US$60.00"),
        ({"total_budget": 701}, (282, 420), "total budget of US$701.00"),
    ],
)
async def test_no_rise_goes_past_a_stated_budget(
    serve, settings, airline, hotels, budget, prices, named
):
    app = await serve(**settings, price_tolerance=5)
    sent = await app.ask(criteria=budget)
    move(airline, hotels, *prices)

    trip = await app.book(sent)

    assert (airline.ledger, hotels.ledger) == ([], [])
    assert named in trip["notice"]


@pytest.mark.parametrize(("flights", "total"), [(282, "702.00"), (282.01, None)])
async def test_no_rise_goes_past_the_limit_of_approval(
    serve, settings, airline, hotels, flights, total
):
    app = await serve(**settings | {"approval_above": 702}, price_tolerance=5)
    sent = await app.ask()
    move(airline, hotels, flights)
    assert paid(await app.book(sent)) == total


async def test_an_approved_trip_has_the_whole_tolerance(serve, settings, airline, hotels):
    app = await serve(**settings | {"approval_above": 1}, price_tolerance=5)
    waiting = await app.book(await app.ask())
    move(airline, hotels, 285)
    trip = await app.signal(waiting, "approve", {"option_id": waiting["chosen_option_id"]})
    assert paid(trip) == "705.00"


async def test_rates_of_exchange_alone_move_no_total(app, airline):
    airline.fares = [Fare("200.00", "GBP")]
    sent = await app.ask()
    assert paid(await app.book(sent)) == sent["options"][0]["total"]["amount"]


@pytest.mark.parametrize(("surcharge", "total"), [(5, "705.00"), (6, None)])
async def test_a_surcharge_on_booking_is_held_against_the_same_total(
    serve, settings, hotels, surcharge, total
):
    app = await serve(**settings, price_tolerance=5)
    hotels.surcharge = surcharge

    trip = await app.book(await app.ask())

    assert paid(trip) == total
    if not total:
        assert "above the accepted price" in trip["incident"]["error"]
        assert paid(await resolve(app, trip, "done", hotels.ledger[0].id)) == "706.00"


async def test_the_tolerance_is_spent_only_once(serve, settings, airline, hotels):
    app = await serve(**settings, price_tolerance=5)
    sent = await app.ask()
    move(airline, hotels, 284)
    hotels.surcharge = 4

    trip = await app.book(sent)

    assert (trip["status"], airline.ledger) == ("stuck", [])
