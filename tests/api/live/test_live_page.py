"""The traveller's form, with the live suppliers' own rules behind it."""

import pytest

from tests.api.live.desk import PASSPORT
from tests.api.pages.browsing import booking, person, visit
from tests.fakes.duffel import Fare


async def pressed_book(app, trip, typed):
    page = await (await visit(app.http, trip["link"])).press("book", typed)
    await app.settle()
    return page, await app.get(trip)


async def test_passport_fields_appear_once_the_airline_asks_on_re_pricing(app, airline):
    airline.fares = [Fare(passports_when_read=True)]
    trip = await app.ask()
    assert not (await visit(app.http, trip["link"])).all("//*[@id='travellers.0.passport']")

    _, trip = await pressed_book(app, trip, booking(trip))
    page = await visit(app.http, trip["link"])

    assert page.all("//input[@data-passports]/@value") == [each["id"] for each in trip["options"]]
    passport = {f"travellers.0.passport.{name}": value for name, value in PASSPORT.items()}
    await page.submit("book", passport | {"option_id": trip["options"][0]["id"]})
    await app.settle()
    assert (await app.get(trip))["state"] == "Booked"


@pytest.mark.parametrize(("age", "born_on"), [(1, "2025-05-10"), (7, "2019-05-10")])
async def test_a_child_with_a_birthday_on_the_trip_books_with_true_answers(app, age, born_on):
    trip = await app.ask(criteria={"child_ages": [age]})
    typed = booking(trip, family_name="Keane Jr.")
    typed |= person(1, given_name="Eva", family_name="St. John", born_on=born_on)

    _, trip = await pressed_book(app, trip, typed)

    assert trip["state"] == "Booked"


async def test_our_faults_and_the_airlines_come_at_once(app):
    trip = await app.ask()
    typed = booking(trip, given_name="सीता", family_name="") | {"phone": "+44 7400 123"}

    page, _ = await pressed_book(app, trip, typed)

    assert "Latin letters" in page.text("travellers.0.given_name-error")
    assert "only one name" in page.text("travellers.0.family_name-error")
    assert "no such number" in page.text("phone-error")
