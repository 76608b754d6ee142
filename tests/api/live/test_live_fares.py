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


async def test_a_change_of_airport_is_a_warning(app, airline):
    airline.fares = [Fare(connects=True, via=("LHR", "LGW"), minutes=420)]
    (option,) = (await ask(app))["options"]
    assert any("LHR" in warning and "LGW" in warning for warning in option["warnings"])


async def test_a_flight_to_a_citys_second_airport_books(app, airline):
    airline.fares = [Fare(only_at=("JRO",), minutes=540)]
    trip = await app.book(await ask(app, destination="Arusha"))
    assert (trip["state"], len(airline.ledger)) == ("Booked", 1)


async def test_a_junior_who_turns_eight_on_the_way_books_at_the_first_try(app, airline):
    junior = RITA | {"given_name": "Roy", "family_name": "Keane Jr.", "born_on": "2019-05-10"}
    trip = await app.book(await ask(app, children=1, child_ages=[7]), travellers=[junior, RITA])
    assert trip["state"] == "Booked"
    assert airline.ledger[0].request["passengers"][1]["family_name"] == "Keane Jr"


async def test_what_would_fit_comes_from_a_search_without_the_times(app, airline):
    trip = await ask(app, outbound_times={"leave_after": "18:00"})
    assert trip["options"] == []
    assert "08:00" in (await mail_to(app, trip))[0]


async def test_a_month_to_leave_in_takes_seven_searches_and_its_last_day_books(app, airline):
    airline.tamper = lambda offers: [o for o in offers if "2027-05-31T" in str(o["slices"][0])]
    window = {"depart_on": "2027-05-01", "depart_until": "2027-05-31", "return_on": None}
    sent = await ask(app, nights=3, **window)
    assert len(airline.calls["search"]) == 7
    assert sent["options"][0]["legs"][0]["departs_at"].startswith("2027-05-31")
    assert (await app.book(sent))["state"] == "Booked"


async def test_an_airfield_that_duffel_does_not_know_leaves_the_citys_other_airport(app, airline):
    airline.unknown_codes, airline.fares = {"ARK"}, [Fare(only_at=("JRO",), minutes=540)]
    (option,) = (await ask(app, destination="Arusha"))["options"]
    assert option["legs"][0]["destination"] == "JRO"


async def test_cheap_bags_on_a_dearer_fare_are_found(app, airline):
    dear_bags = {"bags": 0, "bags_on_sale": (Bag("90.00"),)}
    airline.fares = [Fare(f"{200 + n}.00", number=100 + n, **dear_bags) for n in range(30)]
    airline.fares.append(Fare("235.00", number=900, bags=0, bags_on_sale=(Bag("20.00"),)))
    (option,) = (await ask(app, checked_bags=1, flight_budget=300, currency="USD"))["options"]
    assert option["total"]["amount"] == "275.00"


async def test_a_fare_whose_penalty_takes_it_all_is_not_refundable(app, airline):
    refund = {"allowed": True, "penalty_amount": "300.00", "penalty_currency": "USD"}
    airline.fares = [Fare("280.00", refund=refund)]
    assert (await ask(app, refundable_fare=True))["state"] == "NoMatch"
