"""Limits that contradict each other, or the trip, are asked about. The rest are kept."""

import pytest

from tests.tripagent.reading.asking import TRIP, asked, read, refine
from tripagent.domain.criteria import Criteria
from tripagent.domain.request import Near

ONE_WAY = "Paris to Rome on 3 May, one way"
LIMITS = {
    "outbound_times": {"leave_after": "07:00", "arrive_by": "14:00"},
    "inbound_times": {"leave_after": "18:00"},
    "checked_bags": 2,
    "refundable_fare": True,
    "airlines": ["AF"],
    "not_airlines": ["U2"],
    "free_cancellation": True,
    "breakfast": True,
    "rooms": 2,
    "shared_room": True,
    "hotel": "Albergo Rosa",
    "near": {"name": "Trastevere", "km": 1},
    "assistance": "A wheelchair",
}


@pytest.fixture(scope="module")
def present():
    return read(TRIP, adults=2, **LIMITS).request("USD")


def flat(request):
    return Criteria.of(request).model_dump(mode="json")


def changes(present, text=None, **stated):
    after = flat(refine(present, text, **stated).request("USD"))
    return {name: value for name, value in after.items() if value != flat(present)[name]}


@pytest.mark.parametrize(
    ("text", "stated", "field", "words"),
    [
        (
            TRIP,
            {"outbound_times": {"leave_after": "22:00", "leave_before": "02:00"}},
            "outbound_times",
            "after 22:00 and before 02:00",
        ),
        (
            TRIP,
            {"inbound_times": {"leave_after": "18:00", "arrive_by": "09:00"}},
            "inbound_times",
            "land by 09:00",
        ),
        (ONE_WAY, {"inbound_times": {"arrive_by": "20:00"}}, "inbound_times", "one way"),
        (TRIP, {"airlines": ["af", "U2"], "not_airlines": [" u2"]}, "not_airlines", "out U2."),
        (TRIP, {"rooms": 2}, "rooms", "needs an adult"),
        (TRIP, {"rooms": 3, "adults": 2, "child_ages": [6]}, "rooms", "needs an adult"),
        (TRIP, {"near": {}}, "near", "Give a name"),
        (TRIP, {"near": {"name": " "}}, "near", "Give a name"),
        (TRIP, {"include": ["flights"], "breakfast": True}, "breakfast", "about a stay"),
        (f"{TRIP}, no hotel", {"hotel": "Rosa"}, "hotel", "about a stay"),
        (ONE_WAY, {"rooms": 1}, "rooms", "about a stay"),
        (TRIP, {"include": ["accommodation"], "checked_bags": 1}, "checked_bags", "about flights"),
        (TRIP, {"rooms": 2, "language": "es"}, "rooms", "necesita un adulto"),
    ],
)
def test_a_contradiction_is_a_question(text, stated, field, words):
    questions = asked(read(text, **stated))
    assert list(questions) == [field]
    assert words in questions[field]


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        (TRIP, {"outbound_times": {"leave_after": "09:00", "leave_before": "09:00"}}),
        (
            "Auckland to Honolulu, 3 to 9 May",
            {"outbound_times": {"leave_after": "20:00", "arrive_by": "08:00"}},
        ),
        (ONE_WAY, {"breakfast": False, "inbound_times": {}, "airlines": [], "hotel": ""}),
        (f"I need a flight from {TRIP}", {"breakfast": True}),
    ],
)
def test_what_only_looks_like_one_is_not(text, stated):
    assert read(text, **stated).questions == ()


def test_codes_and_a_radius_are_tidied():
    limits = read(TRIP, airlines=["u2", "U2 ", "4y"], near={"name": "Prati"}).request("USD").limits
    assert (limits.airlines, limits.near.km) == (("U2", "4Y"), 3)


def test_a_refinement_keeps_every_limit_that_it_does_not_change(present):
    assert changes(present, "a day later") == {"depart_on": "2027-05-04", "return_on": "2027-05-10"}
    assert changes(present, checked_bags=1) == {"checked_bags": 1}


@pytest.mark.parametrize("field", LIMITS)
def test_each_limit_can_be_lifted(present, field):
    assert changes(present, **{field: None}) == {field: None}


@pytest.mark.parametrize(
    ("given", "after", "before", "by"),
    [
        ({"leave_after": "06:00"}, "06:00:00", None, "14:00:00"),
        ({"arrive_by": None}, "07:00:00", None, None),
        ({"leave_before": "06:30"}, None, "06:30:00", "14:00:00"),
    ],
)
def test_each_time_is_a_limit_of_its_own(present, given, after, before, by):
    times = {"leave_after": after, "leave_before": before, "arrive_by": by}
    assert changes(present, outbound_times=given) == {"outbound_times": times}


def test_a_radius_alone_keeps_the_place(present):
    near = changes(present, near={"km": 2.5})["near"]
    assert (near["name"], near["km"]) == ("Trastevere", 2.5)


def test_a_radius_with_no_place_is_around_the_centre():
    assert read(TRIP, near={"km": 2}).request("USD").limits.near == Near(km=2)


def test_the_limits_of_a_dropped_stay_come_back_with_it(present):
    flights_only = refine(present, "no hotel").request("USD")
    assert not flights_only.stays
    assert refine(flights_only, "add a hotel").request("USD") == present
    assert list(asked(refine(flights_only, hotel="Hassler"))) == ["hotel"]


def test_fewer_adults_than_the_rooms_that_were_kept_is_a_question(present):
    assert list(asked(refine(present, "one adult fewer"))) == ["rooms"]
