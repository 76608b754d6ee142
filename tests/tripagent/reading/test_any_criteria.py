"""Whatever is mixed, the reader asks, or gives a whole request that has all that was stated."""

from itertools import pairwise
from random import Random

import pytest

from tests.tripagent.reading.asking import TODAY, read, refine
from tripagent.domain.criteria import Criteria
from tripagent.domain.request import MAX_DAYS_TO_LEAVE_ON, MAX_NIGHTS

DAYS = ["2027-01-10", "2027-05-03", "2027-05-06", "2027-05-09", "2027-06-20", "2999-12-31"]
OUT = {"origin": "Paris", "destination": "Rome", "depart_on": "2027-05-03"}
ON = {"origin": "Rome", "destination": "Vienna", "depart_on": "2027-05-06"}
HOME = {"origin": "Vienna", "destination": "Paris", "depart_on": "2027-05-09"}
TIMES = [{"leave_after": "18:00"}, {"arrive_by": "12:00"}, {}]
TRIPS = [
    OUT | {"return_on": "2027-05-09"},
    OUT | {"one_way": True},
    OUT | {"depart_until": "2027-05-20", "nights": 4},
    OUT | {"depart_until": "2027-05-20", "one_way": True},
    OUT | {"depart_until": "2027-05-20", "nights": 4, "include": ["accommodation"]},
    {"legs": [OUT, ON, HOME]},
]
VALUES = {
    "destination": ["Oslo", "Portland"],
    **dict.fromkeys(["depart_on", "return_on", "depart_until"], DAYS),
    "nights": [0, 3, 200],
    "one_way": [True, False],
    "include": [["flights"], ["accommodation"], ["flights", "accommodation"]],
    "legs": [[OUT, ON], [OUT | {"stay": False}, HOME], [ON, OUT]],
    **dict.fromkeys(["outbound_times", "inbound_times"], TIMES),
    "rooms": [1, 2],
    "breakfast": [True],
    "checked_bags": [2],
}
TEXTS = [
    *("a day later", "two more nights", "one way", "no hotel", "add a hotel", "leave on 10 May"),
    *("back on 12 May", "8 to 15 May", "stay 5 nights", "Oslo instead", "in June", "round trip"),
]


def mixed(chance):
    names = chance.sample(sorted(VALUES), chance.randrange(4))
    stated = {name: chance.choice([*VALUES[name], None]) for name in names}
    return chance.choice([None, chance.choice(TEXTS)]), stated


def hold_against(reading, stated):
    if reading.questions:
        return
    request = reading.request("USD")
    assert request.depart_on >= TODAY
    assert 0 <= request.spare_days < MAX_DAYS_TO_LEAVE_ON
    assert all(a.depart_on <= b.depart_on for a, b in pairwise(request.journeys))
    assert all(0 < stay.nights <= MAX_NIGHTS for stay in request.stays)
    for name in {"rooms", "breakfast", "checked_bags"} & stated.keys():
        assert getattr(request.limits, name) == stated[name]
    if legs := stated.get("legs"):
        assert [str(it.depart_on) for it in request.journeys] == [it["depart_on"] for it in legs]
    if not request.by_legs:
        for name in "depart_on", "depart_until":
            assert stated.get(name) in (None, str(getattr(request, name)))
        if stated.get("nights") is not None and request.return_on:
            assert (request.return_on - request.depart_on).days == stated["nights"]
    assert Criteria.of(request).request("USD") == request


@pytest.mark.parametrize("seed", range(len(TRIPS)))
def test_a_request_or_refinement_is_asked_about_or_kept(seed):
    chance, trip = Random(seed), TRIPS[seed]
    present = read(**trip).request("USD")
    for _ in range(100):
        text, stated = mixed(chance)
        hold_against(read(text, **trip | stated), stated)
        hold_against(refine(present, text, **stated), stated)
