"""LiteAPI's particulars, from the request to the booking."""

from tests.api.live.desk import mail_to
from tests.fakes.liteapi import Hotel, Room, hotel_in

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


async def test_a_venue_that_is_not_found_is_said_to_be_not_applied(app):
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
