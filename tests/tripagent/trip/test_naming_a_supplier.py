"""Where the journal does not tell who sold a holding, the operator is asked."""

import pytest

from tests.api.harness import bearer
from tests.api.pages.browsing import in_console, visit
from tests.tripagent.trip.booking import BY_HAND, state_of, suppliers_of, with_no_flight_ordered

DUFFEL = {"part": "flights-1", "supplier": "Duffel"}


@pytest.fixture
async def app(database_url, markets):
    async with with_no_flight_ordered(database_url, markets["live"]) as app:
        yield app
        assert await app.differences() == {}


@pytest.fixture
async def trip(app):
    return await app.signal(await app.book(await app.ask()), "resolve", BY_HAND)


async def test_the_answer_is_kept_once_and_changes_nothing_else(app, trip):
    mail = await app.mail(trip)
    assert (trip["state"], trip["signals"]) == ("Booked", ["name_supplier"])

    answers = [await app.signal(trip, "name_supplier", DUFFEL) for _ in range(2)]

    assert answers == [trip | {"signals": []}] * 2
    assert suppliers_of(await state_of(app, trip)) == ["duffel", "liteapi"]
    assert await app.mail(trip) == mail
    *_, before, last = await app.events(trip)
    assert (last["name"], last["actor"], last["state"]) == ("NameSupplier", "operator", "Booked")
    assert before["name"] != "NameSupplier"


async def test_a_supplier_that_is_known_is_never_replaced(app, trip):
    for changes, status, cause in [
        ({"part": "accommodation-1"}, 409, "of that part is known"),
        ({"part": "car-1"}, 422, "only flights-1 and accommodation-1"),
        ({"supplier": " "}, 422, "supplier"),
    ]:
        answer = await app.post(trip, "name_supplier", DUFFEL | changes)
        assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    by_token = await app.post(trip, "name_supplier", DUFFEL, headers=bearer(trip["token"]))
    assert by_token.status_code == 403

    await app.signal(trip, "name_supplier", DUFFEL)
    again = await app.post(trip, "name_supplier", DUFFEL | {"supplier": "catalog"})

    assert (again.status_code, "every part" in again.json()["detail"]) == (409, True)


async def test_the_console_asks_until_it_is_told(app, trip):
    await app.ask()
    listing = await (await visit(app.http, "/")).follow("1 booked with an unknown supplier")
    assert listing.all("//tbody/tr/@id") == [f"trip-{trip['id']}"]
    page = await visit(app.http, in_console(trip))
    assert BY_HAND["reference"] in page.text("name_supplier")

    assert (await page.submit("name_supplier")).status == 422
    page = await page.submit("name_supplier", {"supplier": "duffel"})

    assert (page.status, page.forms.count("name_supplier")) == (200, 0)
    assert "unknown supplier" not in (await visit(app.http, "/")).text().lower()
