"""Getting past the first options, and what is said of other dates and places."""

import pytest

from tests.api.catalogs import flight, home, out, stay, write_catalog
from tests.api.harness import choice
from tripagent.suppliers.catalog.lodging import Lodging

TRIP = {"origin": "Seoul", "destination": "Tokyo", "depart_on": "2027-05-07"}
WEEK = {"return_on": "2027-05-14"}


@pytest.fixture
def on_catalog(serve, tmp_path):
    return lambda *rows: serve(catalog=write_catalog(tmp_path / "catalog", *rows))


async def ask(app, **criteria):
    return await app.ask("", email="noop@example.com", criteria=TRIP | criteria)


def ids(trip):
    return [option["id"] for option in trip["options"]]


async def test_more_adds_five_keeps_the_first_bookable_and_sends_no_mail(app):
    first = await ask(app, **WEEK)
    trip = await app.signal(first, "more")
    assert trip["options"][:5] == first["options"]
    assert (
        len({str((each["legs"], each["stays"], each["total"])) for each in trip["options"]}) == 10
    )
    assert (len(set(ids(trip))), trip["expires_at"]) == (10, first["expires_at"])
    assert len(await app.mail(trip)) == 1
    assert (await app.book(trip, 0))["state"] == "Booked"
    assert (await app.post(trip, "more")).status_code == 409
    assert await app.differences() == {}


async def test_more_says_when_the_search_has_none_left(on_catalog):
    app = await on_catalog([out(), home()], [stay(), stay("lodge", 51)])
    trip = await ask(app, **WEEK)
    for _ in range(3):
        trip = await app.signal(trip, "more")
    assert (len(trip["options"]), trip["has_no_more"]) == (2, True)


async def test_more_comes_from_the_present_round(app):
    trip = await app.signal(await ask(app, **WEEK), "refine", {"criteria": {"min_stars": 4}})
    trip = await app.signal(trip, "more")
    assert len(trip["options"]) == 10
    assert all(option["stays"][0]["stars"] >= 4 for option in trip["options"])


async def test_a_round_has_at_most_fifty_options(app):
    trip = await ask(app, **WEEK)
    for _ in range(10):
        trip = await app.signal(trip, "more")
    assert (len(trip["options"]), trip["has_no_more"]) == (50, True)
    refused = await app.post(trip, "combine", {"flights_of": ids(trip)[0], "stay_of": ids(trip)[1]})
    assert (refused.status_code, "at most 50" in refused.text) == (422, True)


LATE = flight("late", "ICN", "HND", "07 23:30", "08 05:00", 20)


def having(trip, departs_at, hotel):
    (option,) = (
        each["id"]
        for each in trip["options"]
        if departs_at in each["legs"][0]["departs_at"] and each["stays"][0]["name"] == hotel
    )
    return option


async def test_a_combined_stay_has_the_nights_that_the_flights_need(on_catalog):
    app = await on_catalog([out(), LATE, home()], [stay(), stay("grand", 90, stars=5)])
    trip = await app.signal(await ask(app, **WEEK), "more")
    body = {"flights_of": having(trip, "23:30", "inn"), "stay_of": having(trip, "08:00", "grand")}
    combined = await app.signal(trip, "combine", body)
    assert await app.signal(trip, "combine", body) == combined
    *earlier, last = combined["options"]
    assert earlier == trip["options"]
    assert (last["stays"][0]["name"], last["stays"][0]["check_in"]) == ("grand", "2027-05-08")
    assert last["total"]["amount"] == "660.00"
    booked = await app.signal(combined, "book", choice(combined, -1))
    assert booked["booking"]["total"] == last["total"]


async def test_a_combination_past_a_budget_is_refused_with_the_figures(on_catalog):
    app = await on_catalog([out(), LATE, home()], [stay(), stay("grand", 90, stars=5)])
    trip = await app.signal(await ask(app, **WEEK, total_budget=700), "more")
    body = {"flights_of": having(trip, "08:00", "inn"), "stay_of": having(trip, "23:30", "grand")}
    refused = await app.post(trip, "combine", body)
    assert refused.status_code == 422
    assert "US$830.00, which is over your total budget of US$700.00" in refused.json()["detail"]
    unknown = await app.post(trip, "combine", body | {"flights_of": "none"})
    assert [error["field"] for error in unknown.json()["errors"]] == ["flights_of"]
    assert await app.get(trip) == trip


@pytest.mark.parametrize(
    ("flights", "dates"),
    [
        (("09", "16"), "Sunday, 9 May 2027 to Sunday, 16 May 2027"),
        (("07", "15"), "Friday, 7 May 2027 to Saturday, 15 May 2027"),
        (("27", "30"), None),
    ],
)
async def test_the_nearest_dates_that_have_a_trip_are_named(on_catalog, flights, dates):
    there, back = flights
    app = await on_catalog(
        [
            flight("out", "ICN", "HND", f"{there} 08:00", f"{there} 10:25", 100),
            flight("home", "HND", "ICN", f"{back} 18:00", f"{back} 20:30", 100),
        ]
    )
    notice = " ".join((await ask(app, **WEEK))["notice"].split())
    assert notice.endswith(f"have a trip are {dates}.") if dates else "nearest" not in notice


async def test_a_window_offers_other_days_and_books_on_the_chosen_one(app):
    trip = await ask(app, depart_until="2027-05-20", nights=4)
    leaving = [option["legs"][0]["departs_at"][:10] for option in trip["options"]]
    assert (len(set(leaving)) >= 3, trip["notice"]) == (True, None)
    booked = await app.book(trip, leaving.index(max(leaving)))
    assert booked["state"] == "Booked"


async def test_a_hotel_or_a_point_holds_only_in_its_own_city_and_that_is_said(on_catalog):
    here = {"latitude": 35.68, "longitude": 139.76}
    app = await on_catalog(
        [
            out(),
            flight("on", "HND", "KIX", "10 09:00", "10 10:10", 60),
            flight("back", "KIX", "ICN", "14 18:00", "14 20:00", 90),
        ],
        [stay(**here), stay("Okura", 300, **here), stay("Namba House", city="Osaka")],
    )
    stops = [("Seoul", "Tokyo", "07"), ("Tokyo", "Osaka", "10"), ("Osaka", "Seoul", "14")]
    legs = [{"origin": a, "destination": b, "depart_on": f"2027-05-{day}"} for a, b, day in stops]
    criteria = {"legs": legs, "hotel": "okura", "near": here}
    trip = await app.ask("", email="noop@example.com", criteria=criteria)
    (option,) = trip["options"]
    assert [each["name"] for each in option["stays"]] == ["Okura", "Namba House"]
    assert "in Tokyo, so nearness to it was not applied in Osaka" in trip["notice"]
    assert "no “okura” in Osaka" in trip["notice"]


async def test_a_flight_that_cannot_be_caught_is_not_offered(on_catalog):
    backs = [
        flight("at once", "HND", "ICN", "07 11:20", "07 13:50", 10),
        flight("across town", "NRT", "ICN", "07 13:20", "07 15:50", 20),
        flight("in an hour", "HND", "ICN", "07 11:25", "07 13:55", 90),
    ]
    trip = await ask(await on_catalog([out(), *backs]), return_on="2027-05-07")
    assert [option["total"]["amount"] for option in trip["options"]] == ["190.00"]


async def test_the_nearest_day_of_a_single_leg_is_named(on_catalog):
    on = flight("on", "HND", "KIX", "11 09:00", "11 10:15", 50)
    back = flight("back", "KIX", "ICN", "14 09:00", "14 11:00", 50)
    app = await on_catalog([out(), on, back])
    stops = [("Seoul", "Tokyo", 7), ("Tokyo", "Osaka", 12), ("Osaka", "Seoul", 14)]
    legs = [{"origin": a, "destination": b, "depart_on": f"2027-05-{n:02}"} for a, b, n in stops]
    criteria = {"legs": legs, "include": ["flights"]}
    trip = await app.ask("", email="noop@example.com", criteria=criteria)
    assert "11 May" in trip["notice"].partition("nearest dates")[2]


async def test_a_window_without_a_flight_home_after_those_nights_says_so(on_catalog):
    trip = await ask(await on_catalog(), depart_until="2027-05-10", nights=5)
    assert "Try another number of nights" in trip["notice"]


async def test_a_hotel_that_is_not_free_is_named_as_the_cause(on_catalog):
    closed = stay("Hotel Central", available_until="2027-02-01")
    app = await on_catalog(None, [closed, stay("Central Park Motel")])
    assert "no room at “Hotel Central”" in (await ask(app, **WEEK, hotel="Hotel Central"))["notice"]


async def test_more_promises_no_free_cancellation_on_an_old_search(on_catalog, monkeypatch):
    def as_upgraded_from_version_1(lodging, visit, offer=Lodging.offer):
        return offer(lodging, visit).model_copy(update={"free_cancellation": True})

    monkeypatch.setattr(Lodging, "offer", as_upgraded_from_version_1)
    app = await on_catalog(None, [stay(f"inn{n}", 50 + 10 * n) for n in range(8)])
    trip = await app.signal(await ask(app, **WEEK), "more")
    promises = [option["stays"][0]["free_cancellation"] for option in trip["options"]]
    assert promises == [True] * 5 + [False] * 3
