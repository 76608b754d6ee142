"""LiteAPI's particulars, from the request to the booking."""

import pytest

from tests.api.harness import RITA
from tests.api.live.desk import mail_to
from tests.fakes.liteapi import Hotel, Room, Venue, hotel_in

STAY = {
    "destination": "Tokyo",
    "depart_on": "2027-05-07",
    "return_on": "2027-05-14",
    "currency": "USD",
    "include": ["accommodation"],
}


async def ask(app, **criteria):
    return await app.ask("", email="noop@example.com", criteria=STAY | criteria)


async def test_a_room_at_a_venue_books_with_its_conditions_and_assistance(app, hotels):
    room = Room(500, board="BB", at_prebook={"remarks": "<p>Minimum age at check-in is 21.</p>"})
    hotels.hotels.append(Hotel("lp2", "Bay Inn", position=(35.635, 139.79), rooms=[Room(), room]))
    sent = await ask(app, near={"name": "Big Sight"}, breakfast=True, assistance="A wheelchair")
    (option,) = sent["options"]
    (stay,) = option["stays"]
    assert (stay["name"], stay["address"]) == ("Bay Inn", "3-1 Station Road, Tokyo")
    assert stay["distance_km"] < 1

    trip = await app.book(sent)

    assert hotels.ledger[0].request["guests"][0]["remarks"] == "A wheelchair"
    assert "Minimum age at check-in is 21." in (await mail_to(app, trip))[-1]


async def test_a_venue_that_is_not_found_is_said_to_be_not_applied(app, hotels):
    hotels.venues.append(Venue("Tokyo Towers", (35.6586, 139.7454)))
    sent = await ask(app, near={"name": "Acme Towers"})
    assert len(sent["options"]) == 1
    assert "could not find “Acme Towers”" in (await mail_to(app, sent))[0]


async def test_a_fee_in_a_currency_without_a_rate_is_shown_as_it_is(app, hotels):
    hotels.hotels = [hotel_in("Dubai", rooms=[Room(tax_at_desk=70, tax_currency="AED")])]
    trip = await app.book(await ask(app, destination="Dubai"))
    assert trip["state"] == "Booked"
    options, booked = await mail_to(app, trip)
    assert "AED70.00" in options
    assert "AED70.00" in booked


async def test_the_far_end_of_an_island_books(app, hotels):
    hotels.hotels = [Hotel("lp1", "Playa Sur", "Adeje", (28.09, -16.74), "ES")]
    trip = await app.book(await ask(app, destination="Tenerife"))
    assert (trip["state"], len(hotels.held)) == ("Booked", 1)


async def test_what_would_fit_comes_from_a_search_without_breakfast(app):
    trip = await ask(app, breakfast=True)
    assert trip["options"] == []
    assert "need not include breakfast" in (await mail_to(app, trip))[0]


@pytest.mark.parametrize(
    ("remarks", "state"),
    [
        ("Minimum check-in age is 21.", "Sent"),
        ("Guests must be at least 21 years old to check in.", "Sent"),
        ("Minimum check-in age: 18. The minimum age for the casino is 21.", "Booked"),
    ],
)
async def test_a_guest_too_young_to_check_in_is_not_sold_the_room(app, hotels, remarks, state):
    hotels.hotels = [Hotel(rooms=[Room(at_prebook={"remarks": remarks})])]
    trip = await app.book(await ask(app), travellers=[RITA | {"born_on": "2008-01-01"}])
    assert (trip["state"], bool(hotels.ledger)) == (state, state == "Booked")
    assert ("21 or over" in (await mail_to(app, trip))[-1]) is (state == "Sent")


async def test_a_fee_that_only_repricing_shows_is_offered_and_can_be_accepted(app, hotels):
    hotels.hotels = [Hotel(rooms=[Room(at_prebook={"tax_at_desk": 300, "tax_currency": "AED"})])]
    trip = await app.book(await ask(app))
    assert (trip["state"], hotels.ledger) == ("Sent", [])
    assert trip["options"][0]["stays"][0]["due_on_top"] == [{"amount": "300.00", "currency": "AED"}]
    assert (await app.book(trip))["state"] == "Booked"


async def test_a_remark_keeps_what_only_looks_like_markup(app, hotels):
    remarks = "Write to <desk@hotel.example> first. Under <12 free"
    hotels.hotels = [Hotel(rooms=[Room(remarks=f"<p>{remarks}</p>")])]
    assert (await ask(app))["options"][0]["stays"][0]["conditions"] == [remarks]


@pytest.mark.parametrize(("hotel", "is_doubted"), [("Hilton Tokyo", True), ("Hilton Bay", False)])
async def test_a_sister_hotel_does_not_pass_for_the_one_asked_for(app, hotels, hotel, is_doubted):
    hotels.hotels = [Hotel("a", "Hilton Tokyo", rooms=[]), Hotel("b", "Hilton Tokyo Bay")]
    (mail,) = await mail_to(app, await ask(app, hotel=hotel))
    assert ("called exactly" in mail) is is_doubted


async def test_one_night_on_an_island_is_not_best_spent_at_its_far_end(app, hotels):
    far = Hotel("far", "Far Resort", "Cala Ratjada", (39.71, 3.46), "ES", rooms=[Room(90)])
    hotels.hotels = [hotel_in("Palma de Mallorca", rooms=[Room(120)]), far]
    best, cheapest = (await ask(app, destination="Mallorca", return_on="2027-05-08"))["options"]
    assert best["stays"][0]["distance_km"] < 4 < cheapest["stays"][0]["distance_km"]


async def test_breakfast_for_one_is_neither_asked_for_nor_promised_to_two(app, hotels):
    for_one = [Room(400 + n, name=f"Double {n}", board="BB1") for n in range(4)]
    hotels.hotels = [Hotel(rooms=[*for_one, Room(450, board="BB2")])]
    (option,) = (await ask(app, adults=2, breakfast=True))["options"]
    assert option["total"]["amount"] == "450.00"

    def named(reply):
        for offer in reply["data"][0]["roomTypes"]:
            offer["rates"][0]["boardName"] = "Breakfast Included"
        return reply

    hotels.tamper = named
    (mail,) = await mail_to(app, await ask(app, adults=2))
    assert "Breakfast, but not for every guest" in mail
