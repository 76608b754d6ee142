"""What a careful agent would pick, where the cheapest is something else."""

from datetime import date

import pytest

from tests.tripagent.planning.samples import (
    OUT,
    TOKYO,
    labelled,
    planned,
    request,
    round_trip,
    stay,
    warnings_of,
    way_home,
    way_out,
)
from tripagent.domain.offers import Segment
from tripagent.places import centre, find_places

OUTWARD = way_out("2027-05-07 00:30", 690)


def best_stay(stays, **criteria):
    wanted = request(origin=None, include=("accommodation",), **criteria)
    return labelled(planned(wanted, stays=stays), "best_value").accommodation.name


def north_of(place, km):
    latitude, longitude = centre(place)
    return latitude + km / 111, longitude


def test_a_dormitory_is_offered_only_if_allowed_and_is_then_no_best_value():
    stays = [stay("Bunks", 140, stars=2, shared=True), stay("Inn", 700, stars=3)]
    only_stay = {"origin": None, "include": ("accommodation",)}
    assert len(planned(request(**only_stay), stays=stays).options) == 1
    allowed = planned(request(**only_stay, shared_room=True), stays=stays)
    assert labelled(allowed, "best_value").accommodation.name == "Inn"
    assert "dormitory" in warnings_of(labelled(allowed, "cheapest"))[0]


def test_room_in_the_budget_buys_a_decent_hotel_and_not_the_dearest():
    stays = [stay("Motel", 300, stars=1), stay("Inn", 1900, stars=3), stay("Palace", 4000, stars=5)]
    assert best_stay(stays) == "Motel"
    assert best_stay(stays, total_budget=5000) == "Inn"


def test_a_small_saving_is_not_worth_the_outskirts_but_an_island_has_none():
    def two_in(place):
        far = stay("Far", 600, stars=3, position=north_of(place, 25))
        return [far, stay("Central", 800, stars=3, position=north_of(place, 1))]

    island = find_places("Tenerife")[0]
    assert best_stay(two_in(TOKYO)) == "Central"
    assert best_stay(two_in(island), destination=island) == "Far"


def through(landing, leaving):
    leg = way_home()
    times = {"departs_at": leg.departs_at, "arrives_at": leg.arrives_at}
    ends = ("HND", landing), (leaving, "LHR")
    return way_home(stops=1, segments=[Segment(origin=a, destination=b, **times) for a, b in ends])


@pytest.mark.parametrize(
    ("unpleasant", "pleasant"),
    [
        (way_home("2027-05-14 05:00", 900), way_home("2027-05-14 10:00", 900)),
        (through("CDG", "ORY"), through("CDG", "CDG")),
        (way_home(origin="NRT", to="LGW"), way_home()),
    ],
)
def test_thirty_dollars_are_not_worth_the_dawn_or_another_airport(unpleasant, pleasant):
    flights = [round_trip("bad", 500, home=unpleasant), round_trip("good", 530, home=pleasant)]
    result = planned(request(include=("flights",)), flights)
    assert [option.flight.id for option in result.options] == ["good", "bad"]


def test_a_short_visit_is_left_its_working_day():
    def home_at(clock):
        return way_home(f"2027-05-08 {clock}", 720)

    flights = [round_trip("early", 500, OUTWARD, home_at("09:00"))]
    flights += [round_trip("late", 560, OUTWARD, home_at("17:00"))]
    wanted = request(depart_on=OUT, return_on=date(2027, 5, 8), include=("flights",))
    assert labelled(planned(wanted, flights), "best_value").flight.id == "late"


def test_the_same_again_for_a_dollar_more_takes_no_place():
    flights = [round_trip(f"twin{n}", 500 + n, OUTWARD) for n in range(8)]
    flights += [round_trip("evening", 640, OUTWARD, way_home("2027-05-14 19:00"))]
    flights += [round_trip("refundable", 800, OUTWARD, refundable=True)]
    options = planned(request(include=("flights",)), flights).options
    assert [option.flight.id for option in options] == ["twin0", "evening", "refundable"]
