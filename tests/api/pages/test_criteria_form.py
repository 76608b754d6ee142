"""Criteria given field by field, in the console and on the traveller's page."""

import pytest

from api.pages.criteria_form import FIELDS
from tests.api.pages.browsing import in_console, visit

ROUTE = {"origin": "Zurich", "destination": "London", "depart_on": "2027-03-03"}
RETURN = ROUTE | {"return_on": "2027-03-05"}
EMAIL = {"email": "noop@example.com"}
LEGS = [
    ROUTE | {"times": {"leave_after": "08:00"}, "stay": False},
    {"origin": "LHR", "destination": "Rome", "depart_on": "2027-03-05"},
    {"origin": "Rome", "destination": "Zurich", "depart_on": "2027-03-08"},
]
LIMITS = {
    "outbound_times": {"leave_after": "06:00", "arrive_by": "12:00"},
    "inbound_times": {"leave_before": "21:30"},
    "adults": 2,
    "child_ages": [6, 9],
    "cabin": "business",
    "max_stops": 0,
    "checked_bags": 2,
    "refundable_fare": True,
    "airlines": ["BA", "LX"],
    "not_airlines": ["U2"],
    "min_stars": 3,
    "rooms": 2,
    "hotel": "The <Savoy>",
    "near": {"name": "Office", "latitude": 51.5, "longitude": -0.12, "km": 1.5},
    "free_cancellation": True,
    "breakfast": True,
    "shared_room": True,
    "currency": "CHF",
    "total_budget": 9000,
    "assistance": "A wheelchair",
}


def as_fields(criteria, path=""):
    fields = {}
    for name, value in criteria.items():
        if name == "legs":
            value = dict(enumerate(value))
        if isinstance(value, dict):
            fields |= as_fields(value, f"{path}{name}.")
        elif name == "stay":
            fields[f"{path}no_stay"] = "yes"
        elif isinstance(value, list):
            fields[f"{path}{name}"] = ", ".join(map(str, value))
        else:
            fields[f"{path}{name}"] = "yes" if value is True else str(value)
    return fields


@pytest.fixture
async def app(serve):
    return await serve()


async def asked(app, typed):
    return await (await visit(app.http, "/")).submit("ask", EMAIL | typed)


async def refined(app, trip, typed):
    page = await (await visit(app.http, trip["link"])).press("refine", typed)
    assert page.status == 200, page.all("//*[@class='error']//text()")
    await app.settle()
    after = (await app.get(trip))["criteria"]
    return {name: value for name, value in after.items() if value != trip["criteria"][name]}


async def test_the_form_has_every_field(app):
    assert set((await visit(app.http, "/")).all("//@name")) >= FIELDS - {"legs.5.no_stay"}


@pytest.mark.parametrize(
    "criteria",
    [RETURN | LIMITS, ROUTE | {"depart_until": "2027-03-20", "nights": 4}, {"legs": LEGS}],
)
async def test_fields_ask_what_the_api_does_and_an_untouched_one_stays(app, criteria):
    page = await asked(app, as_fields(criteria))
    trip = await app.ask(None, criteria=criteria, **EMAIL)

    assert page.status == 200
    typed = await app.get({"id": page.response.url.path.rpartition("/")[2]})
    assert typed["criteria"] == trip["criteria"]
    assert await refined(app, trip, {"max_stops": "2"}) == {"max_stops": 2}


async def test_an_emptied_field_lifts_its_limit_and_words_count_beside_fields(app):
    trip = await app.ask(None, criteria=RETURN | LIMITS, **EMAIL)
    emptied = ["breakfast", "airlines", "outbound_times.arrive_by", "near.name", "child_ages"]

    changed = await refined(app, trip, dict.fromkeys(emptied, "") | {"question": "a day later"})

    assert changed.pop("outbound_times")["arrive_by"] is None
    assert (changed.pop("depart_on"), changed.pop("return_on")) == ("2027-03-04", "2027-03-06")
    assert changed.keys() == {"breakfast", "airlines", "near", "child_ages", "children"}
    assert not any(changed.values())


async def test_a_distance_from_the_centre_can_be_changed(app):
    trip = await app.ask(None, criteria=RETURN | {"near": {"km": 1}}, **EMAIL)
    assert (await refined(app, trip, {"near.km": "2"}))["near"]["km"] == 2


async def test_one_leg_is_changed_and_the_others_keep_their_airports_times_and_stays(app):
    trip = await app.ask(None, criteria={"legs": LEGS, "language": "es"}, **EMAIL)

    changed = await refined(app, trip, {"legs.2.depart_on": "2027-03-09"})

    *before, last = trip["criteria"]["legs"]
    assert changed["legs"] == [*before, last | {"depart_on": "2027-03-09"}]


@pytest.mark.parametrize(
    ("typed", "field", "error"),
    [
        ({"airlines": "British Airways"}, "airlines", "two-character code"),
        ({"child_ages": "6 and 40"}, "child_ages", "from 0 to 17"),
        ({"rooms": "12"}, "rooms", "At most 9"),
        ({"total_budget": "1,200"}, "total_budget", "digits alone"),
        ({"inbound_times.leave_after": "6pm"}, "inbound_times.leave_after", "00:00 to 23:59"),
        ({"near.latitude": "51.5"}, "near", "both the latitude and the longitude"),
        ({"depart_on": "2027-02-30"}, "depart_on", "a real date"),
        ({"destination": "Lundon"}, "destination", "London"),
        ({"legs.3.origin": "Rome"}, "legs.3.destination", "Fill this in"),
        (as_fields({"legs": [ROUTE]}), "legs", "at least two legs"),
        ({"email": "x" * 400}, "email", "at most 320"),
    ],
)
async def test_what_cannot_be_used_is_named_at_its_field_and_kept(app, typed, field, error):
    page = await asked(app, RETURN | typed)

    assert page.status == 422
    assert error in page.text(f"{field}-error")
    assert not page.all(f"//*[@id='{field}-error']/ancestor::details[not(@open)]")
    assert (RETURN | typed).items() <= page.values("ask").items()


async def test_a_stale_form_neither_passes_for_a_repeat_nor_undoes_a_later_change(app):
    trip = await app.ask(None, criteria=RETURN, **EMAIL)
    page = await visit(app.http, in_console(trip))
    await page.submit("refine", {"checked_bags": "1"})
    await app.settle()

    repeat = await page.submit("refine", {"checked_bags": "1"})
    stale = await page.submit("refine", {"min_stars": "3"})
    await stale.submit("refine")

    criteria = (await app.get(trip))["criteria"]
    assert (repeat.status, stale.status) == (200, 409)
    assert (criteria["checked_bags"], criteria["min_stars"]) == (1, 3)


async def test_the_console_lists_every_leg_and_a_window(app):
    window = ROUTE | {"depart_until": "2027-03-05", "nights": 2}
    for criteria in {"legs": LEGS}, window:
        await app.ask(None, criteria=criteria, **EMAIL)

    listing = (await visit(app.http, "/")).text("listing")

    assert "Zurich → London → Rome → Zurich" in listing
    assert "Leaving between Wed, 3 Mar 2027 and Fri, 5 Mar 2027" in listing
    assert await app.differences() == {}
