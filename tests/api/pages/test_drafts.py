"""Nothing that a traveller typed is lost, and nobody else is shown a birthday or a passport."""

import random

from tests.api.harness import PHONE, RITA
from tests.api.pages.browsing import booking, person, visit
from tests.api.pages.troubles import asking_for_passports
from tests.api.spies import spying
from tripagent.domain.purchases import OfferRefused

ROUTE = "Seoul to Tokyo from 2027-05-07 to 2027-05-14, to noop@example.com"
PASSPORT = {"number": "XK4471902", "country": "PT", "expires_on": "2031-01-01"}
TYPED_PASSPORT = {f"passport__{name}": value for name, value in PASSPORT.items()}
LIA = RITA | {"given_name": "Lia", "born_on": "2020-09-01"}


async def reopened(app, trip):
    await app.settle()
    return await visit(app.http, trip["link"])


def filled(page):
    return {name: value for name, value in page.values("book").items() if value and name != "do"}


async def test_travellers_outlast_a_search_even_one_that_finds_nothing(app):
    trip = await app.ask(ROUTE)
    typed = person(family_name="") | {"phone": "+351 91"}

    await (await reopened(app, trip)).press("refine", typed | {"question": "50 in total"})
    nothing = await reopened(app, trip)
    await nothing.press("refine", {"question": "5000 in total"})
    page = await reopened(app, trip)

    assert "book" not in nothing.forms
    assert filled(page) == {name: value for name, value in typed.items() if value}
    assert page.values("refine")["question"] == ""


async def test_a_child_keeps_a_childs_block_when_an_adult_joins(app):
    trip = await app.ask(ROUTE, criteria={"child_ages": [6]})

    page = await reopened(app, trip)
    await page.press("refine", person() | person(1, **LIA) | {"adults": "2"})

    assert filled(await reopened(app, trip)) == person() | person(2, **LIA)


async def test_a_refinement_that_is_refused_keeps_the_travellers_and_the_reverse(app):
    page = await reopened(app, await app.ask(ROUTE))

    refused = await page.press("refine", person() | {"question": "blorp", "rooms": "2"})
    unbooked = await refused.press("book")

    for shown in refused, unbooked, await visit(app.http, refused.response.url):
        assert filled(shown) == person()
        assert {"question": "blorp", "rooms": "2"}.items() <= shown.values("refine").items()


async def test_after_a_lost_seat_the_same_browser_has_everything_until_it_is_booked(serve, script):
    app = await serve(agents=lambda wired: spying(script)(asking_for_passports(wired)))
    script.errors["flights.purchase"] = [OfferRefused("sold out")]
    trip = await app.ask(ROUTE)

    posted = await (await reopened(app, trip)).press("book", booking(trip, **TYPED_PASSPORT))
    page, trip = await reopened(app, trip), await app.get(trip)

    assert trip["notice"] in page.text("standing")
    assert filled(page) == person(**TYPED_PASSPORT) | {"phone": PHONE}
    cookie = posted.response.history[0].headers["set-cookie"]
    assert cookie.endswith(f"; HttpOnly; Path=/trip/{trip['id']}; SameSite=lax")
    await page.press("book", {"option_id": trip["options"][0]["id"]})
    assert (await reopened(app, trip)).heading == "Your trip is booked"
    assert not app.http.cookies


async def test_another_browser_books_with_what_is_on_file_and_is_not_shown_it(serve, script):
    app = await serve(agents=lambda wired: spying(script)(asking_for_passports(wired)))
    script.errors["flights.purchase"] = [OfferRefused("sold out")]
    party = [each | {"passport": PASSPORT} for each in (LIA, RITA | {"title": "dr"})]
    trip = await app.book(await app.ask(ROUTE, criteria={"child_ages": [6]}), travellers=party)
    page, choice = await reopened(app, trip), {"option_id": trip["options"][0]["id"]}

    someone_else = await page.press("book", choice | {"travellers.0.given_name": "Eva"})
    await page.press("book", choice)

    assert "Enter the date of birth" in someone_else.text("travellers.0.born_on-error")
    for shown in page, someone_else:
        for secret in RITA["born_on"], LIA["born_on"], PASSPORT["number"]:
            assert secret not in shown.response.text
    assert (await reopened(app, trip)).heading == "Your trip is booked"
    booked = (await app.runtime.engine.get(trip["id"])).state.selection.travellers
    assert [each.model_dump(mode="json", exclude_none=True) for each in booked] == party[::-1]


async def test_nine_travellers_fit_in_the_cookie_and_a_long_text_makes_way(app):
    trip, chance = await app.ask(ROUTE, criteria={"adults": 9}), random.Random(1)

    def letters(count):
        return "".join(chr(chance.randrange(0x100, 0x180)) for _ in range(count))

    typed = {"phone": PHONE}
    for at in range(9):
        typed |= person(at, given_name=letters(40), family_name=letters(40))
    page = await reopened(app, trip)

    refused = await page.press("book", typed | {"question": letters(4000)})

    assert len(refused.response.headers["set-cookie"]) < 4096
    assert filled(await reopened(app, trip)) == typed


async def test_a_damaged_cookie_is_ignored(app):
    trip = await app.ask(ROUTE)

    page = await visit(app.http, trip["link"], headers={"Cookie": "tripagent_draft=.eJw.x"})

    assert (page.status, filled(page)) == (200, {})
