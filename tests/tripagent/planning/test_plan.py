from datetime import date
from decimal import Decimal

import pytest

from tests.tripagent.planning.samples import (
    HOME,
    LONDON,
    OUT,
    RATE_DAY,
    TOKYO,
    english,
    labelled,
    planned,
    planner,
    request,
    round_trip,
    single,
    stay,
    usd,
    warnings_of,
    way_home,
    way_out,
)
from tripagent.domain.money import Money
from tripagent.domain.offers import FlightOffers, LostOffer
from tripagent.planning import DoesNotFit, stays_needed
from tripagent.presenting import in_words

NEXT_DAY = date(2027, 5, 8)
FLIGHTS_ONLY = ("flights",)


def stay_dates(flights):
    needed = stays_needed(request(), FlightOffers(whole=flights))
    return {(stay.check_in, stay.check_out) for stay in needed}


def by_flight(result):
    return {option.flight.id: option for option in result.options}


def test_overnight_arrivals_are_priced_on_their_own_nights():
    a = round_trip("A", 500, way_out("2027-05-07 18:00"))
    b = round_trip("B", 500, way_out("2027-05-07 04:40"))
    assert stay_dates([a, b]) == {(OUT, HOME), (NEXT_DAY, HOME)}
    options = by_flight(planned(request(), [a, b], [stay("Inn", 700), stay("Inn", 600, NEXT_DAY)]))
    assert (options["A"].accommodation.nights, options["A"].total) == (6, usd(1100))
    assert (options["B"].accommodation.nights, options["B"].total) == (7, usd(1200))
    assert warnings_of(options["B"])[0].startswith("Late arrival: you land at 00:40")
    assert "Late arrival" not in str(warnings_of(options["A"]))


@pytest.mark.parametrize(("leaves", "check_in"), [("07:59", OUT), ("08:00", NEXT_DAY)])
def test_the_night_ends_at_four(leaves, check_in):
    flight = round_trip("A", 500, way_out(f"2027-05-07 {leaves}"))
    assert stay_dates([flight]) == {(check_in, HOME)}


def test_budgets_and_prices_are_for_the_whole_party():
    wanted = request(adults=3, flight_budget=1000, include=FLIGHTS_ONLY)
    seats = round_trip("seats", 3 * 320, way_out("2027-05-07 02:00"))
    result = planned(wanted, [seats, round_trip("party", 900)])
    assert [option.total for option in result.options] == [usd(900), usd(960)]
    assert labelled(result, "cheapest").flight.id == "party"


def test_what_is_due_at_the_desk_counts():
    end = date(2027, 5, 11)
    a = stay("A", 400, check_out=end, due_at_property=(usd(60),))
    b = stay("B", 440, check_out=end, taxes_known=False)
    wanted = request(origin=None, return_on=end, include=("accommodation",))
    first, second = planned(wanted, stays=[a, b]).options
    assert (first.labels, first.total) == (("best_value", "cheapest"), usd(440))
    assert "taxes and fees are unknown" in warnings_of(first)[0]
    assert (second.accommodation_price, second.due_at_property) == (usd(460), usd(60))


def test_every_amount_keeps_its_currency_and_is_compared_at_a_dated_rate():
    stays = [stay("Yen", 70000, currency="JPY"), stay("Peso", 1, currency="COP")]
    result = planned(request(), [round_trip("A", 1000, currency="CAD")], stays)
    (option,) = result.options
    assert option.flight.charges == (Money.of(1000, "CAD"),)
    assert (option.flight_price, option.accommodation_price) == (usd("696.26"), usd("440.05"))
    assert option.total == usd("1136.31")
    assert [(r.source, r.as_of) for r in option.rates] == [("CAD", RATE_DAY), ("JPY", RATE_DAY)]
    assert [entry.reason for entry in result.dropped] == ["no exchange rate from COP to USD"]


def test_a_flight_with_no_return_leg_is_not_offered():
    result = planned(
        request(), [single("half", 100, way_out()), round_trip("A", 500)], [stay("I", 1)]
    )
    assert list(by_flight(result)) == ["A"]
    assert [(d.offer, d.reason) for d in result.dropped] == [("half", "it has no return leg")]


def test_a_city_means_its_airports_and_an_airport_only_itself():
    flights = [round_trip("LHR", 500), round_trip("LGW", 400, home=way_home(to="LGW"))]
    cities = by_flight(planned(request(include=FLIGHTS_ONLY), flights))
    assert warnings_of(cities["LGW"]) == (
        "Different airport: you leave from LHR and return to LGW.",
    )
    assert warnings_of(cities["LHR"]) == ()
    airports = request(
        origin=LONDON.model_copy(update={"code": "LHR", "airports": ("LHR",)}),
        destination=TOKYO.model_copy(update={"code": "HND", "airports": ("HND",)}),
        include=FLIGHTS_ONLY,
    )
    assert list(by_flight(planned(airports, flights))) == ["LHR"]


@pytest.mark.parametrize(
    ("flight", "reason"),
    [
        (round_trip("x", 0), "it has a price of 0.00 USD"),
        (round_trip("x", 9, way_out(origin="MAN")), "it flies from MAN to HND"),
        (round_trip("x", 9, way_out("2027-05-06 23:00")), "it leaves on 2027-05-06"),
        (round_trip("x", 9, home=way_home(minutes=-5)), "it arrives before it leaves"),
        (round_trip("x", 9, way_out(minutes=11000)), "a leg leaves before"),
        (round_trip("x", 9, way_out(cabin="first")), "its legs are in different cabins"),
        (round_trip("x", 9, way_out(cabin="first"), way_home(cabin="first")), "its cabin is first"),
    ],
)
def test_nonsense_is_dropped_with_its_reason_and_the_rest_go_on(flight, reason):
    result = planned(request(include=FLIGHTS_ONLY), [flight, round_trip("sound", 500)])
    assert list(by_flight(result)) == ["sound"]
    assert result.dropped[0].reason.startswith(reason)


def test_the_record_of_dropped_offers_is_bounded():
    assert len(planned(request(), [round_trip(str(n), 0) for n in range(200)]).dropped) == 50


@pytest.mark.parametrize(
    ("limit", "exact"),
    [
        ("flight_budget", 500),
        ("accommodation_budget", 700),
        ("nightly_budget", 100),
        ("total_budget", 1200),
    ],
)
def test_limits_are_inclusive_to_the_cent(limit, exact):
    offers = [round_trip("A", 500)], [stay("Inn", 700)]
    assert planned(request(**{limit: exact}), *offers).options
    short = planned(request(**{limit: exact - Decimal("0.001")}), *offers)
    assert f"budget of US${exact:,}.00" in english(short.obstacle)


def test_an_offer_is_lost_only_at_its_price_and_a_pair_only_as_a_pair():
    apart = (
        [single("o1", 100, way_out()), single("o2", 110, way_out())],
        [single("h1", 100, way_home()), single("h2", 130, way_home())],
    )
    wanted = request(include=FLIGHTS_ONLY)
    result = planned(wanted, lost=[LostOffer(id="o1+h1", charges=(usd(200),))], apart=apart)
    assert list(by_flight(result)) == ["o2+h1", "o1+h2", "o2+h2"]
    result = planned(wanted, lost=[LostOffer(id="o1+h1", charges=(usd(190),))], apart=apart)
    assert result.options[0].flight.id == "o1+h1"


def test_five_options_each_say_why_they_are_there():
    flights = [
        round_trip("slow", 300, way_out(minutes=1000, stops=1)),
        round_trip("fair", 340, way_out(minutes=780, stops=1)),
        round_trip("quick", 900, way_out(minutes=700, stops=1)),
        round_trip("direct", 1200),
    ]
    stays = [stay("Inn", 400, stars=3), stay("Grand", 900, stars=4), stay("Lodge", 410, stars=3)]
    options = planned(request(), flights, stays).options
    assert [option.id for option in options] == [f"r1-{n}" for n in range(1, 6)]
    assert [(o.flight.id, o.accommodation.name, o.labels) for o in options] == [
        ("fair", "Inn", ("best_value",)),
        ("slow", "Inn", ("cheapest",)),
        ("quick", "Inn", ("fastest",)),
        ("direct", "Inn", ()),
        ("fair", "Grand", ()),
    ]
    assert english(options[0].why).endswith("cheapest: US$40.00 more and 3 h 40 min less travel.")
    spanish = planned(request(language="es"), flights, stays).options[4]
    assert in_words(spanish.why, "es").endswith("más y una estrella más.")


def test_warnings_name_passports_and_a_room_that_cannot_be_cancelled():
    flight = round_trip("A", 500, needs_passports=True)
    (option,) = planned(request(), [flight], [stay("Inn", 1, free_cancellation=False)]).options
    assert "passport" in warnings_of(option)[0]
    assert warnings_of(option)[1] == "This room cannot be cancelled for free."


def test_a_day_trip_needs_no_stay():
    flight = round_trip("A", 500, home=way_home("2027-05-07 23:00"))
    (option,) = planned(request(return_on=OUT), [flight]).options
    assert option.accommodation is None
    assert "no accommodation is included" in warnings_of(option)[-1]


def test_a_flight_that_uses_up_the_only_night_is_not_a_bargain():
    flight = round_trip("A", 500, way_out("2027-05-07 12:00"), way_home("2027-05-08 20:00"))
    result = planned(request(return_on=NEXT_DAY), [flight], [stay("Inn", 90, check_out=NEXT_DAY)])
    assert "too late to leave a night" in english(result.obstacle)


@pytest.mark.parametrize(
    ("offers", "cause"),
    [
        ({}, "no flights from London to Tokyo"),
        ({"apart": ([single("o", 1, way_out())], [])}, "no flights home from Tokyo to London"),
        ({"whole": [round_trip("A", 1)]}, "no accommodation in Tokyo"),
        ({"whole": [round_trip("A", 1, currency="COP")]}, "offers priced in COP"),
    ],
)
def test_the_obstacle_names_what_is_missing(offers, cause):
    assert cause in english(planned(request(), **offers).obstacle)


def test_parts_are_not_combined_once_their_rate_is_gone():
    wanted = request()
    (option,) = planned(wanted, [round_trip("a", 500)], [stay("inn", 400, currency="EUR")]).options
    in_pounds = planner(wanted.model_copy(update={"currency": "GBP"}))
    with pytest.raises(DoesNotFit, match="no_rate"):
        in_pounds.combine(option, option, [option], "r1-")
