from datetime import date
from decimal import Decimal

from tests.api.harness import QUESTION


async def test_a_request_reaches_sent_with_whole_options_inside_both_budgets(app):
    response = await app.http.post("/trips", json={"question": QUESTION})
    assert (response.status_code, response.json()["state"]) == (202, "Started")

    trip = (await app.http.get(response.headers["Location"], params={"wait": 30})).json()

    assert (trip["state"], trip["status"], trip["demo"]) == ("Sent", "waiting", True)
    assert trip["signals"] == ["book", "refine", "more", "combine", "cancel"]
    assert trip["expires_at"] == "2027-01-18T12:00:00Z"
    assert 1 <= len(trip["options"]) <= 5
    for option in trip["options"]:
        flights, stay = option["flights"], option["accommodation"]
        assert flights["outbound"]["departs_at"].startswith("2027-05-07")
        assert flights["inbound"]["departs_at"].startswith("2027-05-14")
        nights = date.fromisoformat(stay["check_out"]) - date.fromisoformat(stay["check_in"])
        assert nights.days == 7
        prices = [Decimal(part["price"]["amount"]) for part in (flights, stay)]
        assert prices[0] <= 300
        assert prices[1] <= 600
        assert sum(prices) == Decimal(option["total"]["amount"])
    [mail] = await app.mail(trip)
    assert mail["to"] == "noop@example.com"
    assert trip["link"] in mail["text"]


async def test_an_option_books_and_is_confirmed_by_mail_with_a_calendar(app):
    sent = await app.ask()

    trip = await app.book(sent)

    assert (trip["state"], trip["status"], trip["signals"]) == ("Booked", "finished", [])
    booking = trip["booking"]
    assert booking["option_id"] == sent["options"][0]["id"]
    assert booking["total"] == sent["options"][0]["total"]
    confirmation = (await app.mail(trip))[-1]
    assert booking["flight_reference"] in confirmation["text"]
    assert booking["accommodation_reference"] in confirmation["text"]
    assert "BEGIN:VEVENT" in confirmation["calendar"]
    assert await app.differences() == {}


async def test_the_journal_shows_each_move_with_its_guards(app):
    trip = await app.book(await app.ask())

    moves = [event for event in await app.events(trip) if "step" not in event["data"]]

    rules = ["was_offered", "party_fits", "suppliers_agree", "no_late_result", "needs_no_approval"]
    assert [(move["name"], move["state"], move["data"].get("guards")) for move in moves] == [
        ("SearchStarted", "Started", None),
        ("ResultsFound", "Found", {"something_fits": True}),
        ("EmailSent", "Sent", None),
        ("BookTrip", "Booking", dict.fromkeys(rules, True)),
        ("TripBooked", "Booked", None),
    ]
