import pytest

from tests.api.harness import RITA, choice
from tests.api.live.desk import (
    OPERATOR,
    WITH_PASSPORT,
    after,
    mail_to,
)
from tests.fakes import duffel
from tests.fakes.duffel import Fare
from tests.fakes.liteapi import Hotel, Room
from tests.fakes.supplier import Fault


async def test_a_live_booking_waits_for_approval_unless_a_limit_is_set(
    serve, settings, airline, hotels
):
    app = await serve(**settings | {"approval_above": None})
    sent = await app.ask()
    waiting = await app.book(sent)
    assert (waiting["state"], airline.ledger, hotels.ledger) == ("AwaitingApproval", [], [])

    trip = await app.signal(waiting, "approve", {"option_id": sent["options"][0]["id"]})

    ((order,), (stay,)) = airline.ledger, hotels.ledger
    assert (trip["state"], trip["demo"]) == ("Booked", False)
    assert trip["booking"]["flight_reference"] == order.record["booking_reference"]
    assert trip["booking"]["accommodation_reference"] == stay.id
    assert trip["booking"]["total"] == {"amount": "700.00", "currency": "USD"}


@pytest.mark.parametrize("from_catalog", ["flights", "accommodations"])
async def test_either_supplier_works_beside_the_catalog(
    serve, settings, airline, hotels, tmp_path, from_catalog
):
    (tmp_path / "flights.csv").write_text(
        "id,from,to,departure,arrival,price\n"
        "out,ICN,HND,2027-05-07T09:00,2027-05-07T11:20,100\n"
        "back,HND,ICN,2027-05-14T12:00,2027-05-14T14:30,100\n"
    )
    (tmp_path / "accommodations.csv").write_text(
        "id,name,city,available_from,available_until,price_per_night\n"
        "inn,Our Own Inn,Tokyo,2027-01-01,2027-12-31,50\n"
    )
    off, unused, used, total = {
        "flights": ("duffel_token", airline, hotels, "620.00"),
        "accommodations": ("liteapi_key", hotels, airline, "630.00"),
    }[from_catalog]
    app = await serve(**settings | {off: None, "catalog": tmp_path})

    trip = await app.book(await app.ask())

    assert (trip["state"], trip["booking"]["total"]["amount"]) == ("Booked", total)
    assert (len(used.held), dict(unused.calls)) == (1, {})


async def test_the_options_mail_shows_the_charged_currency_and_a_room_that_is_not_free(
    app, airline, hotels
):
    airline.fares = [Fare("200.00", "GBP")]
    hotels.hotels[0].rooms = [Room(free_until_days_before=None)]
    trip = await app.ask()
    (text,) = await mail_to(app, trip)
    assert trip["options"][0]["flights"]["price"]["currency"] == "USD"
    assert "£200.00" in text
    assert "cannot be cancelled for free" in text.lower()


async def test_a_cheap_stay_far_away_is_not_offered(app, hotels):
    hotels.hotels.append(Hotel("lp9", "Osaka Bargain", position=(34.69, 135.5), rooms=[Room(70)]))
    trip = await app.ask()
    assert [option["accommodation"]["name"] for option in trip["options"]] == ["Ueno House"]
    assert "km from Tokyo" in str(await app.events(trip))


@pytest.mark.parametrize(
    ("part", "old", "new"), [("flights", "280", "295"), ("stay", "420", "490")]
)
async def test_a_dearer_price_goes_back_to_the_traveller(app, airline, hotels, part, old, new):
    sent = await after(app, await app.ask(), days=2)
    if part == "flights":
        airline.fares[0].price = f"{new}.00"
    else:
        hotels.hotels[0].rooms[0].price = int(new)

    trip = await app.book(sent)

    assert (trip["state"], airline.ledger, hotels.ledger) == ("Sent", [], [])
    for told in (trip["notice"], (await mail_to(app, trip))[-1]):
        assert f"{old}.00" in told
        assert f"{new}.00" in told
    assert (await app.post(trip, "book", choice(sent))).status_code == 409
    assert (await app.book(trip))["state"] == "Booked"


@pytest.mark.parametrize(("price", "total"), [("280.00", "700.00"), ("250.00", "670.00")])
async def test_the_same_price_or_a_lower_one_books(app, airline, price, total):
    sent = await after(app, await app.ask(), days=2)
    airline.fares[0].price = price
    trip = await app.book(sent)
    assert (trip["state"], trip["booking"]["total"]["amount"]) == ("Booked", total)
    assert [str(sale.amount) for sale in airline.ledger] == [price]


async def test_a_price_gone_stale_in_an_incident_is_checked_again(app, airline, hotels):
    airline.misbehave("order", Fault(duffel.error(422, "insufficient_balance")))
    trip = await app.book(await app.ask())
    assert (trip["state"], trip["status"]) == ("Booking", "stuck")
    assert "balance" in trip["incident"]["error"]
    await app.pass_time(hours=2)
    airline.fares[0].price = "299.00"

    trip = await app.signal(trip, "retry")

    assert (trip["state"], len(airline.calls["order"]), hotels.held) == ("Sent", 1, [])
    assert "299.00" in trip["notice"]


async def test_an_outage_is_retried_and_then_an_incident_with_no_offers(app, airline):
    airline.misbehave("search", Fault(duffel.error(504, "gateway_timeout_error")), times=99)
    trip = await after(app, await app.ask(), step=10, seconds=60)
    assert (trip["state"], trip["status"], trip["options"]) == ("Started", "stuck", [])
    assert trip["incident"]["attempts"] == len(airline.calls["search"]) > 1
    assert "gateway_timeout_error" in (await mail_to(app, trip, OPERATOR))[0]

    airline.behave()
    trip = await app.signal(trip, "retry")

    assert (trip["state"], trip["demo"]) == ("Sent", False)


async def test_details_are_checked_before_the_choice_is_taken(app, airline):
    airline.fares = [Fare(passports=True)]
    sent = await app.ask()
    response = await app.post(sent, "book", choice(sent))
    assert response.status_code == 422
    assert response.json()["errors"][0]["field"] == "travellers.0.passport"
    assert (await app.book(sent, **WITH_PASSPORT))["state"] == "Booked"


async def test_a_passport_asked_for_only_at_the_re_price_stops_every_purchase(app, airline, hotels):
    airline.fares = [Fare(passports_when_read=True)]
    trip = await app.book(await app.ask())
    assert (trip["state"], hotels.ledger) == ("Sent", [])
    assert "Traveller 1, passport" in trip["notice"]
    assert (await app.book(trip, **WITH_PASSPORT))["state"] == "Booked"


async def test_the_next_round_asks_for_those_passports_before_the_choice_is_taken(app, airline):
    airline.fares = [Fare(passports_when_read=True)]
    trip = await app.book(await app.ask())
    response = await app.post(trip, "book", choice(trip))
    assert response.status_code == 422
    assert response.json()["errors"][0]["field"] == "travellers.0.passport"


@pytest.mark.parametrize(("age", "born_on"), [(1, "2025-05-10"), (7, "2019-05-10")])
async def test_a_child_who_has_a_birthday_on_the_trip_is_booked(app, airline, age, born_on):
    travellers = [RITA | {"given_name": "Eva", "born_on": born_on}, RITA]
    trip = await app.ask(criteria={"children": 1, "child_ages": [age]})

    trip = await app.book(trip, travellers=travellers)

    assert (trip["state"], len(airline.ledger)) == ("Booked", 1)


async def test_a_trip_with_flexible_dates_is_booked_on_its_options_dates(app, airline, hotels):
    window = {"depart_on": "2027-05-07", "depart_until": "2027-05-09", "nights": 4}
    criteria = {"origin": "ICN", "destination": "HND"} | window
    # Only the last day has flights, so that the option's dates are not the request's.
    airline.tamper = lambda offers: [each for each in offers if "2027-05-13" in str(each["slices"])]

    trip = await app.book(await app.ask(None, criteria=criteria, email="noop@example.com"))

    assert trip["state"] == "Booked"
    assert [sale.record["checkout"] for sale in hotels.held] == ["2027-05-13"]


async def test_a_birthday_that_makes_the_fare_dearer_is_explained_and_then_booked(app, airline):
    def by_age(offers):
        is_seated = all(who["type"] != "infant_without_seat" for who in offers[0]["passengers"])
        airline.fares[0].price = offers[0]["total_amount"] = "299.00" if is_seated else "280.00"
        return offers

    airline.tamper = by_age
    travellers = [RITA, RITA | {"given_name": "Eva", "born_on": "2025-05-10"}]
    sent = await app.ask(criteria={"children": 1, "child_ages": [1]})

    trip = await app.book(sent, travellers=travellers)

    assert (trip["state"], airline.ledger) == ("Sent", [])
    assert "birthday" in trip["notice"]
    trip = await app.book(trip, travellers=travellers)
    assert (trip["state"], trip["booking"]["total"]["amount"]) == ("Booked", "719.00")
