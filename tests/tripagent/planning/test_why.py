"""What an option says of itself, set against the others."""

from datetime import timedelta

from tests.tripagent.planning.samples import (
    HOME,
    LONDON,
    OUT,
    TOKYO,
    english,
    labelled,
    planned,
    request,
    round_trip,
    single,
    stay,
    way_home,
    way_out,
)

FLIGHTS_ONLY = {"include": ("flights",)}


def test_a_flight_that_costs_more_names_what_sets_it_apart_and_no_trifle():
    flights = [
        round_trip("a", 500, way_out(carrier="Alba")),
        round_trip("b", 560, way_out(minutes=725, to="NRT", carrier="Brisa")),
    ]
    _, other = planned(request(**FLIGHTS_ONLY), flights).options
    why = english(other.why)
    assert why.endswith("60.00 more, using NRT instead of HND and flying with Brisa.")


def test_the_fastest_says_by_how_much_however_little():
    flights = [round_trip("a", 500), round_trip("b", 600, way_out(minutes=715))]
    fastest = labelled(planned(request(**FLIGHTS_ONLY), flights), "fastest")
    assert "5 min less travel" in english(fastest.why)


def test_the_room_comes_straight_after_the_price():
    flights = [round_trip("a", 500), round_trip("b", 490, way_out(minutes=900, stops=1))]
    rooms = [stay("Hotel", 400, stars=4), stay("Bunks", 100, stars=1, shared=True)]
    cheapest = labelled(planned(request(shared_room=True), flights, rooms), "cheapest")
    assert "less, a dormitory, 3 fewer stars, 3 h more travel" in english(cheapest.why)


def test_several_stays_say_how_many_are_of_another_standard():
    last = HOME + timedelta(3)
    routes = [(LONDON, TOKYO, OUT), (TOKYO, LONDON, HOME), (LONDON, TOKYO, last)]
    legs = [{"origin": a, "destination": b, "depart_on": day} for a, b, day in routes]
    wanted = request(legs=[leg | {"stay": True} for leg in legs[:2]] + legs[2:], return_on=None)
    flights = [way_out(), way_home(), way_out(f"{last} 10:00")]
    rooms = [
        stay(f"{stars} stars", price, *nights, stars=stars)
        for nights in ((OUT, HOME), (HOME, last))
        for stars, price in ((4, 300), (2, 200))
    ]
    plan = planned(wanted, stays=rooms, apart=[[single(leg.id, 300, leg)] for leg in flights])
    assert "fewer stars at 2 of the stays" in english(labelled(plan, "cheapest").why)


def test_a_long_window_offers_another_week_before_the_next_day():
    wanted = request(depart_until=OUT + timedelta(20), nights=7, return_on=None, **FLIGHTS_ONLY)
    flights = [
        round_trip(
            str(later),
            500 + later,
            way_out(f"{OUT + timedelta(later)} 10:00"),
            way_home(f"{HOME + timedelta(later)} 10:00"),
        )
        for later in range(21)
    ]
    options = planned(wanted, flights).options
    assert [(option.begins_on - OUT).days for option in options[:3]] == [0, 7, 1]
