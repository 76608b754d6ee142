"""Duffel's particulars, from the request to the order."""

from tests.api.harness import RITA
from tests.api.live.desk import mail_to
from tests.fakes.duffel import Bag, Fare

FLIGHTS = {
    "origin": "Paris",
    "destination": "Lisbon",
    "depart_on": "2027-05-07",
    "return_on": "2027-05-14",
    "include": ["flights"],
}


async def ask(app, **criteria):
    return await app.ask("", email="noop@example.com", criteria=FLIGHTS | criteria)


async def test_bought_bags_are_in_the_option_the_mail_and_the_order(app, airline):
    airline.fares = [Fare("200.00", number=201), Fare(bags_on_sale=(Bag("30.00", kg=15),))]
    sent = await ask(app, checked_bags=2)
    (option,) = sent["options"]
    fare = option["flights"]
    assert (fare["checked_bags"], fare["added_bags"], fare["added_bag_kg"]) == (2, 1, 15)
    assert "15 kg" in (await mail_to(app, sent))[0]

    trip = await app.book(sent)

    assert trip["booking"]["total"] == option["total"] == {"amount": "340.00", "currency": "USD"}
    assert len(airline.ledger[0].request["services"]) == 2


async def test_a_flight_to_a_citys_second_airport_books(app, airline):
    airline.fares = [Fare(only_at=("JRO",), minutes=540)]
    trip = await app.book(await ask(app, destination="Arusha"))
    assert (trip["state"], len(airline.ledger)) == ("Booked", 1)


async def test_a_junior_who_turns_eight_on_the_way_books_at_the_first_try(app, airline):
    junior = RITA | {"given_name": "Roy", "family_name": "Keane Jr.", "born_on": "2019-05-10"}
    trip = await app.book(await ask(app, children=1, child_ages=[7]), travellers=[junior, RITA])
    assert trip["state"] == "Booked"
    assert airline.ledger[0].request["passengers"][1]["family_name"] == "Keane Jr"
