"""Getting past the first five options, on the traveller's page and in the console."""

import pytest

from tests.api.catalogs import flight, home, out, stay, write_catalog
from tests.api.pages.browsing import booking, in_console, person, visit

ROUTE = "Seoul to Tokyo from 2027-05-07 to 2027-05-14, to noop@example.com"


@pytest.fixture
async def app(serve, tmp_path):
    flights = [out("early", 100), flight("late", "ICN", "HND", "07 12:00", "07 14:00", 200), home()]
    stays = [stay(f"inn-{stars}", 20 * stars, stars=stars) for stars in range(1, 5)]
    return await serve(catalog=write_catalog(tmp_path / "stock", flights, stays))


def ids(trip):
    return [option["id"] for option in trip["options"]]


def dearest(trip, part):
    return max(trip["options"], key=lambda option: float(option[part]["price"]["amount"]))


@pytest.mark.parametrize("address", [lambda trip: trip["link"], in_console])
async def test_more_sent_twice_adds_once_and_the_end_is_said(app, address):
    trip = await app.ask(ROUTE)
    page = await visit(app.http, address(trip))

    *_, longer = [await page.press("more") for _ in range(2)]
    added, events = await app.get(trip), await app.events(trip)
    last = await longer.press("more")

    assert ids(added)[:5] == ids(trip) < ids(added)
    assert str(events).count("AddOptions") == 1
    assert f"Option {len(ids(added))}" in longer.text()
    assert "more" not in last.forms
    assert "no more options" in last.text("no-more")


async def test_a_combination_comes_back_selected_with_the_travellers_and_books(app):
    trip = await app.ask(ROUTE)
    flights, room = dearest(trip, "flights"), dearest(trip, "accommodation")
    typed = booking(trip) | {"flights_of": flights["id"], "stay_of": room["id"]}

    page = await (await visit(app.http, trip["link"])).press("combine", typed)
    await page.press("book")
    await app.settle()

    trip = await app.get(trip)
    assert (trip["state"], trip["chosen_option_id"]) == ("Booked", ids(trip)[-1])
    assert float(trip["booking"]["total"]["amount"]) == 300 + 7 * 80


async def test_a_combination_that_does_not_fit_says_why(app):
    trip = await app.ask(ROUTE, criteria={"total_budget": 800})
    flights, room = dearest(trip, "flights"), dearest(trip, "accommodation")
    typed = person() | {"flights_of": flights["id"], "stay_of": room["id"]}

    page = await (await visit(app.http, trip["link"])).press("combine", typed)

    assert page.status == 422
    assert "800" in page.text("stay_of-error")
    assert person().items() <= page.values("book").items()


@pytest.mark.parametrize("unsent", ["stay_of", "rooms"])
async def test_booking_beside_something_unsent_asks_first(app, unsent):
    trip = await app.ask(ROUTE)
    typed = booking(trip) | {unsent: ids(trip)[1] if unsent == "stay_of" else "2"}

    page = await (await visit(app.http, trip["link"])).press("book", typed)

    assert (await app.get(trip))["state"] == "Sent"
    assert "without sending it" in page.text("errors")
    await page.press("book", {"as_shown": "yes"})
    assert (await app.get(trip))["chosen_option_id"] == ids(trip)[0]
