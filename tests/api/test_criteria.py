"""Limits, windows and legs as they go in and come out of the API."""

import pytest

from tests.api.catalogs import write_catalog

EMAIL = "rita@example.com"
ROUTE = {"origin": "Seoul", "destination": "Tokyo", "depart_on": "2027-05-07"}
TRIP = ROUTE | {"return_on": "2027-05-14"}
LIMITS = {
    "adults": 2,
    "outbound_times": {"leave_after": "07:00", "leave_before": "12:00", "arrive_by": None},
    "inbound_times": {"leave_after": None, "leave_before": None, "arrive_by": "23:30"},
    "checked_bags": 1,
    "refundable_fare": True,
    "free_cancellation": True,
    "breakfast": True,
    "airlines": ["KE", "7C"],
    "not_airlines": ["JL"],
    "rooms": 2,
    "shared_room": False,
    "hotel": "Park Inn",
    "near": {"name": "Office", "latitude": 35.68, "longitude": 139.76, "km": 1.5},
    "assistance": "A wheelchair to the gate",
}
WINDOW = ROUTE | {"depart_until": "2027-05-12", "nights": 4}
LEGS = [
    ROUTE | {"times": {"leave_after": "07:00"}},
    {"origin": "Tokyo", "destination": "Taipei", "depart_on": "2027-05-10", "stay": False},
    {"origin": "Taipei", "destination": "Seoul", "depart_on": "2027-05-14"},
]


async def post(app, criteria, path="/trips"):
    return await app.http.post(path, json={"criteria": criteria, "email": EMAIL})


async def accepted(app, criteria):
    response = await post(app, criteria)
    assert response.status_code == 202, response.text
    return response.json()["criteria"]


@pytest.fixture
async def idle(serve):
    return await serve(run_trips=False)


async def test_every_limit_comes_out_as_it_went_in(idle):
    understood = (await post(idle, TRIP | LIMITS, "/interpret")).json()["criteria"]
    for criteria in understood, await accepted(idle, TRIP | LIMITS):
        assert {name: criteria[name] for name in LIMITS} == LIMITS


@pytest.mark.parametrize(
    "criteria",
    [
        TRIP | LIMITS,
        WINDOW,
        WINDOW | {"nights": 0},
        WINDOW | {"include": ["accommodation"]},
        ROUTE | {"depart_until": "2027-05-12", "one_way": True},
        {"legs": LEGS, "breakfast": True},
        {"legs": LEGS, "include": ["flights"]},
    ],
)
async def test_criteria_can_be_posted_back_as_they_are(idle, criteria):
    first = await accepted(idle, criteria)
    assert await accepted(idle, first) == first
    understood = (await post(idle, criteria, "/interpret")).json()["criteria"]
    assert await accepted(idle, understood) == first


async def test_legs_and_a_window_are_shown(idle):
    window = await accepted(idle, WINDOW)
    assert (window["depart_until"], window["nights"], window["return_on"]) == (
        "2027-05-12",
        4,
        None,
    )
    legs = (await accepted(idle, {"legs": LEGS}))["legs"]
    assert [(leg["destination"]["name"], leg["stay"]) for leg in legs] == [
        ("Tokyo", True),
        ("Taipei", False),
        ("Seoul", False),
    ]
    assert legs[0]["times"]["leave_after"] == "07:00"


@pytest.mark.parametrize(
    ("criteria", "field", "words"),
    [
        *(
            ({"outbound_times": {"arrive_by": it}}, "outbound_times.arrive_by", "HH:MM")
            for it in ("9:00", "09:00Z", "09:00+02:00", "09:00:30", "24:00", "6pm", 900, "09:00\n")
        ),
        ({"inbound_times": {"after": "09:00"}}, "inbound_times.after", "not permitted"),
        *(({"airlines": [it]}, "airlines.0", "IATA") for it in ("BAW", "B", "", "ßß", "Swiss")),
        ({"near": {"latitude": 35}}, "near", "both"),
        ({"near": {"name": "Ginza", "km": 0}}, "near.km", "greater than 0"),
        ({"near": {"name": "Ginza", "km": "NaN"}}, "near.km", "finite"),
        ({"rooms": 0}, "rooms", "1"),
        ({"legs": LEGS[:1]}, "legs", "at least 2"),
        ({"legs": LEGS * 3}, "legs", "at most 6"),
    ],
)
async def test_a_malformed_limit_is_named(idle, criteria, field, words):
    response = await post(idle, TRIP | criteria)
    assert response.status_code == 422
    error = response.json()["errors"][0]
    assert error["field"] == f"criteria.{field}"
    assert words in error["reason"]


async def test_an_option_has_legs_and_stays_and_promises_only_what_was_stated(serve, tmp_path):
    app = await serve(catalog=write_catalog(tmp_path / "catalog"))
    option = (await app.settled(await post(app, TRIP)))["options"][0]
    assert option["legs"] == [option["flights"]["outbound"], option["flights"]["inbound"]]
    assert [(it["origin"], it["destination"]) for it in option["legs"][0]["segments"]] == [
        ("ICN", "HND")
    ]
    assert option["stays"] == [option["accommodation"]]
    unstated = {"free_cancellation": False, "breakfast": None, "address": None, "distance_km": None}
    assert {name: option["stays"][0][name] for name in unstated} == unstated
