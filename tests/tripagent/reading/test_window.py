"""Flexible dates, in a new request and in a refinement."""

from datetime import date

import pytest

from tests.tripagent.reading.asking import asked, read, refine, run
from tripagent.domain.criteria import Criteria
from tripagent.reading import RequestReader

ROUTE = "Paris to Rome"
WINDOW = {"depart_on": "2027-05-01", "depart_until": "2027-05-31", "nights": 4}


def dates(reading):
    """The first and the last day to leave, the return, and the nights. Days are of May."""
    criteria = Criteria.of(reading.request("USD"))
    days = criteria.depart_on, criteria.depart_until, criteria.return_on
    return (*(day and (day - date(2027, 4, 30)).days for day in days), criteria.nights)


@pytest.fixture(scope="module")
def flexible():
    return read(ROUTE, **WINDOW).request("USD")


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        (ROUTE, WINDOW, (1, 31, None, 4)),
        (ROUTE, WINDOW | {"depart_until": None}, (1, None, 5, None)),
        (ROUTE, WINDOW | {"depart_until": "2027-05-01"}, (1, None, 5, None)),
        (ROUTE, WINDOW | {"depart_until": None, "return_on": "2027-05-05"}, (1, None, 5, None)),
        (f"{ROUTE} for 6 nights", WINDOW | {"nights": None}, (1, 31, None, 6)),
        (f"{ROUTE}, 1 to 9 May", WINDOW, (1, 31, None, 4)),
        (f"{ROUTE}, one way", WINDOW | {"nights": None}, (1, 31, None, None)),
    ],
)
def test_a_window_and_nights_stand_in_place_of_a_return(text, stated, expected):
    assert dates(read(text, **stated)) == expected


def test_a_day_trip_has_two_flights_and_no_stay():
    request = read(ROUTE, **WINDOW | {"nights": 0}).request("USD")
    assert ([it.depart_on.day for it in request.journeys], request.stays) == ([1, 1], ())


@pytest.mark.parametrize(
    ("stated", "field", "words"),
    [
        ({"depart_until": "2027-06-01"}, "depart_until", "32 days"),
        ({"depart_until": "2027-04-30"}, "depart_until", "before the first"),
        ({"nights": None}, "nights", "How many nights"),
        ({"nights": 91}, "nights", "at most 90"),
        ({"return_on": "2027-06-05"}, "return_on", "number of nights"),
        ({"return_on": "2027-06-05", "nights": None}, "return_on", "number of nights"),
        ({"return_on": "2027-05-09", "depart_until": None}, "return_on", "9 May 2027 or"),
        ({"one_way": True}, "nights", "one way"),
        ({"nights": 0, "include": ["flights", "accommodation"]}, "nights", "no night to book"),
        ({"nights": 0, "breakfast": True}, "breakfast", "about a stay"),
        ({"depart_on": None}, "depart_on", "which day"),
        ({"depart_on": "2027-01-10", "depart_until": "2027-01-20"}, "depart_on", "in the past"),
    ],
)
def test_a_window_that_makes_no_sense_is_a_question(stated, field, words):
    questions = asked(read(ROUTE, **WINDOW | stated))
    assert list(questions) == [field]
    assert words in questions[field]


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        ("up to 900", {}, (1, 31, None, 4)),
        ("a week later", {}, (8, 38, None, 4)),
        ("two more nights", {}, (1, 31, None, 6)),
        ("two more nights", {"depart_on": "2027-05-03"}, (3, 31, None, 6)),
        ("stay 7 nights", {}, (1, 31, None, 7)),
        ("come back a day earlier", {}, (1, 31, None, 3)),
        ("one way", {}, (1, 31, None, None)),
        ("leave on 10 May", {}, (10, None, 14, None)),
        ("leave on the 25th", {}, (25, None, 29, None)),
        ("move it to 10 May", {}, (10, None, 14, None)),
        ("8 to 15 May", {}, (8, None, 15, None)),
        (None, {"nights": 2}, (1, 31, None, 2)),
        (None, {"nights": 0}, (1, 31, None, 0)),
        (None, {"depart_until": None}, (1, None, 5, None)),
        (None, {"depart_on": "2027-05-20"}, (20, 31, None, 4)),
        (None, {"depart_on": "2027-06-10"}, (41, None, 45, None)),
        (None, {"depart_on": "2027-05-08", "return_on": "2027-05-15"}, (8, None, 15, None)),
        (None, WINDOW | {"return_on": "2027-05-05"}, (1, None, 5, None)),
        (None, WINDOW | {"return_on": None, "legs": None}, (1, 31, None, 4)),
    ],
)
def test_a_window_is_kept_moved_or_replaced(flexible, text, stated, expected):
    assert dates(refine(flexible, text, **stated)) == expected


@pytest.mark.parametrize(
    ("text", "stated", "field"),
    [
        ("back on 20 May", {}, "depart_on"),
        ("leave on Friday", {}, "depart_on"),
        ("stay 5 days", {}, "nights"),
        ("five nights fewer", {}, "nights"),
        (None, {"return_on": "2027-05-20"}, "depart_on"),
        (None, {"nights": None}, "nights"),
        (None, {"depart_on": "2027-04-20"}, "depart_until"),
    ],
)
def test_a_change_that_leaves_the_dates_open_is_a_question(flexible, text, stated, field):
    assert list(asked(refine(flexible, text, **stated))) == [field]


@pytest.mark.parametrize(
    ("text", "stated", "expected"),
    [
        (None, {"depart_until": "2027-05-10"}, (3, 10, None, 6)),
        (None, {"depart_until": "2027-05-10", "return_on": None}, (3, 10, None, 6)),
        ("two more nights", {"depart_until": "2027-05-10"}, (3, 10, None, 8)),
        (None, WINDOW | {"return_on": "2027-05-09"}, (1, 31, None, 4)),
        (None, {"nights": 2}, (3, None, 5, None)),
    ],
)
def test_fixed_dates_can_become_flexible(text, stated, expected):
    fixed = read(f"{ROUTE}, 3 to 9 May").request("USD")
    assert dates(refine(fixed, text, **stated)) == expected


def test_a_window_that_has_begun_keeps_the_days_that_are_left(flexible):
    late = RequestReader().refine(flexible, question="direct", stated=None, today=date(2027, 5, 9))
    assert dates(run(late)) == (9, 31, None, 4)
