"""What a booking's details are held to, in the API."""

import re
from itertools import permutations

import pytest

from tests.api.catalogs import write_catalog
from tests.api.harness import RITA, choice

ROUTE = "Seoul to Tokyo from 2027-05-07 to 2027-05-14, to noop@example.com"
PATH = re.compile(r"\w\.\d|\d\.[a-z]|passport\.\w")


def born(*days):
    return [RITA | {"given_name": "Ana" + "h" * n, "born_on": day} for n, day in enumerate(days)]


async def faults(app, trip, **changes):
    response = await app.post(trip, "book", choice(trip, **changes))
    assert response.status_code == 422, response.text
    assert not PATH.search(response.json()["detail"])
    return {error["field"]: error["reason"] for error in response.json()["errors"]}


@pytest.fixture(params=["demo", "catalog"])
async def any_app(request, serve, tmp_path):
    return await serve(
        **{"catalog": write_catalog(tmp_path / "c")} if request.param != "demo" else {}
    )


async def test_an_adult_in_a_childs_place_and_a_child_alone_are_named(any_app):
    family = await any_app.ask(ROUTE, criteria={"child_ages": [6]})
    single = await any_app.ask(ROUTE)

    grown = await faults(any_app, family, travellers=born("1989-05-02", "1970-01-01"))
    alone = await faults(any_app, single, travellers=born("2015-01-01"))

    assert list(grown) == ["travellers.1.born_on"]
    assert re.search("will be 57 .* a child aged 6", grown["travellers.1.born_on"])
    assert list(alone) == ["travellers.0.born_on"]
    assert "18 or over" in alone["travellers.0.born_on"]


async def test_the_order_is_free_and_a_birthday_on_the_way_is_no_fault(app):
    # The second turns 8 during the trip, and the third, who is 8 already, turns 9.
    for days in permutations(["1989-05-02", "2019-05-10", "2018-05-09"]):
        trip = await app.ask(ROUTE, criteria={"child_ages": [8, 7]})
        assert (await app.book(trip, travellers=born(*days)))["state"] == "Booked"


@pytest.mark.parametrize(
    ("ages", "days", "wrong"),
    [
        ([6], ["1989-05-02", "2020-05-07"], [1]),  # 7 on the very day of leaving
        ([6], ["2021-01-01", "2021-01-01"], [0]),
        ([6, 9], ["1989-05-02", "2021-01-01", "2021-01-01"], [2]),
        ([6, 9], ["1989-05-02", "2010-01-01", "2030-01-01"], [1, 2]),
        ([15], ["2012-01-01", "2012-01-01"], [0]),
    ],
)
async def test_only_the_dates_that_do_not_fit_are_named(app, ages, days, wrong):
    trip = await app.ask(ROUTE, criteria={"child_ages": ages})

    found = await faults(app, trip, travellers=born(*days))

    assert list(found) == [f"travellers.{at}.born_on" for at in wrong]


async def test_a_teenager_may_take_an_adults_place_beside_an_adult(app):
    trip = await app.ask(ROUTE, criteria={"adults": 2})

    assert (await app.book(trip, travellers=born("2012-01-01", "1980-01-01")))["state"] == "Booked"


async def test_names_and_phones_that_nobody_has_are_refused(app):
    trip = await app.ask()

    for name in ("123 😀", "Rita 😀", "R2D2", "<b>Rita</b>", "rita@example.com", "\u0301"):
        found = await faults(app, trip, travellers=[RITA | {"given_name": name}])
        assert "in letters" in found["travellers.0.given_name"]
    for name in ("", " ", "-", ".", None):
        found = await faults(app, trip, travellers=[RITA | {"family_name": name}])
        assert "only one name" in found["travellers.0.family_name"]
    for phone in ("+44 7400 123", "+44 7400 12345", "+1 000 000 0000", "+351 000 000 000", "12"):
        assert list(await faults(app, trip, phone=phone)) == ["phone"]


@pytest.mark.parametrize(
    "names",
    [("Roy", "Keane Jr."), ("Ian", "St. John"), ("Sukarno", "Sukarno"), ("सीता", "O’Brien-Núñez")],
)
async def test_real_names_book(app, names):
    traveller = RITA | {"given_name": names[0], "family_name": names[1]}

    trip = await app.book(await app.ask(), travellers=[traveller], phone="+44 7400 123456")

    assert trip["state"] == "Booked"


async def test_malformed_and_unfitting_details_come_at_once_in_the_trips_language(app):
    trip = await app.ask(ROUTE, criteria={"adults": 2, "child_ages": [6], "language": "es"})
    travellers = born("1989-05-02", "soon", "1970-01-01")
    travellers[0] |= {"given_name": "123 😀", "family_name": "", "shoe": 38}

    response = await app.post(trip, "book", choice(trip, travellers=travellers, phone="+447400123"))

    assert [error["field"] for error in response.json()["errors"]] == [
        "travellers.0.given_name",
        "travellers.0.family_name",
        "travellers.0.shoe",
        "travellers.1.born_on",
        "phone",
    ]
    assert "Viajero 2, fecha de nacimiento: Indica una fecha" in response.json()["detail"]
    travellers[1]["born_on"] = "1985-01-01"
    assert "travellers.2.born_on" in await faults(app, trip, travellers=travellers)


@pytest.mark.parametrize("travellers", [None, "Rita", [None], [[]], {}, [], [RITA] * 10])
async def test_a_body_without_a_bookings_shape_is_refused(app, travellers):
    found = await faults(app, await app.ask(), travellers=travellers)

    assert [field.split(".")[0] for field in found] == ["travellers"]


async def test_no_other_problem_shows_a_path_either(app):
    body = {"question": ROUTE, "criteria": {"child_ages": [6, 40]}}

    problem = (await app.http.post("/trips", json=body)).json()

    assert problem["errors"][0]["field"] == "criteria.child_ages.1"
    assert problem["detail"].startswith("criteria, child_ages (number 2): ")


@pytest.mark.parametrize("phone", ["+1 555 555 0100", "+44 7700 900123"])
async def test_a_number_that_is_set_aside_for_examples_books(app, phone):
    assert (await app.book(await app.ask(), phone=phone))["state"] == "Booked"


async def test_a_key_that_is_spelt_like_a_path_is_only_an_unknown_key(app):
    found = await faults(app, await app.ask(), travellers=[RITA | {"passport.number": "XK44"}])
    assert list(found) == ["travellers.0.passport.number"]


async def test_a_minor_on_an_adults_fare_gets_no_room_alone(app):
    trip = await app.ask(ROUTE, criteria={"adults": 2, "rooms": 2})
    found = await faults(app, trip, travellers=born("1989-05-02", "2014-01-01"))
    assert "Each room needs" in found["travellers.1.born_on"]
