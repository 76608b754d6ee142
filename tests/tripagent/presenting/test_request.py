import pytest

from tests.tripagent.presenting.samples import a_request
from tests.tripagent.presenting.tours import a_tour_request
from tripagent.domain.reasons import Reason
from tripagent.domain.request import Limits
from tripagent.places import city_of
from tripagent.presenting import in_words, present_request


def understood(language="en", **changes):
    return {f.label: f.value for f in present_request(a_request(**changes), language).facts}


def test_everything_that_was_asked_for_is_repeated():
    facts = understood(
        children=2,
        child_ages=(4, 9),
        cabin="business",
        max_stops=1,
        min_stars=3,
        total_budget=2500,
        accommodation_budget=1200,
        nightly_budget="180.5",
        wishes="a quiet\narea",
    )
    assert facts == {
        "From": "Seoul, South Korea (ICN, GMP)",
        "To": "Tokyo, Japan (HND, NRT)",
        "Departure": "Friday, 7 May 2027",
        "Return": "Friday, 14 May 2027",
        "Travellers": "2 adults and 2 children (aged 4 and 9)",
        "Looking for": "Return flights and a stay",
        "Cabin": "Business",
        "Stops": "Up to 1 stop",
        "Category": "At least 3 stars",
        "Total budget": "Up to €2,500.00",
        "Flight budget": "Up to €900.00",
        "Stay budget": "Up to €1,200.00",
        "Budget per night": "Up to €180.50",
        "Wishes": "a quiet area",
    }


def test_spanish_has_its_own_dates_money_and_countries():
    facts = understood("es", total_budget=12500, child_ages=(1,))
    assert facts["Origen"].endswith("Corea del Sur (ICN, GMP)")
    assert facts["Ida"] == "viernes, 7 de mayo de 2027"
    assert facts["Presupuesto total"] == "Hasta 12.500,00\xa0€"
    assert facts["Viajeros"] == "2 adultos y 1 menor (1 año)"


def test_no_stops_is_a_limit_too():
    assert understood(max_stops=0)["Stops"] == "Direct flights only"


def test_a_stay_alone_speaks_of_no_flight():
    changes = {"origin": None, "include": ("accommodation",), "flight_budget": None}
    facts = understood(**changes)
    assert list(facts) == ["Where", "Check-in", "Check-out", "Travellers", "Looking for"]
    assert facts["Where"] == "Tokyo, Japan"
    assert present_request(a_request(**changes), "en").title == "Tokyo"


@pytest.mark.parametrize(
    ("changes", "looking_for", "last_day"),
    [
        ({"include": ("flights",)}, "Return flights only", {"Return"}),
        ({"one_way": True}, "A one-way flight and a stay", {"Check-out"}),
        (
            {"one_way": True, "return_on": None, "include": ("flights",)},
            "A one-way flight only",
            set(),
        ),
    ],
)
def test_the_last_day_is_named_for_what_happens_on_it(changes, looking_for, last_day):
    facts = understood(**changes)
    assert facts["Looking for"] == looking_for
    assert facts.keys() & {"Return", "Check-out"} == last_day


LIMITS = {
    "cabin": ("first", "Cabin", "First class"),
    "max_stops": (2, "Stops", "Up to 2 stops"),
    "min_stars": (1, "Category", "At least 1 star"),
    "total_budget": (1, "Total budget", "Up to €1.00"),
    "flight_budget": (2, "Flight budget", "Up to €2.00"),
    "accommodation_budget": (3, "Stay budget", "Up to €3.00"),
    "nightly_budget": (4, "Budget per night", "Up to €4.00"),
    "checked_bags": (2, "Bags", "At least 2 checked bags per traveller"),
    "refundable_fare": (True, "Refundable fare", "Required"),
    "airlines": (("LX", "BA"), "Airlines", "Only LX or BA"),
    "not_airlines": (("FR", "W6"), "Airlines to avoid", "FR and W6"),
    "free_cancellation": (True, "Free cancellation", "Required"),
    "breakfast": (False, "Breakfast", "Not required"),
    "rooms": (2, "Rooms", "2 rooms"),
    "shared_room": (True, "Dormitory bed", "Will do"),
    "hotel": ("Hotel Sumida", "Hotel", "Hotel Sumida"),
    "near": ({"name": "Big Sight", "km": 1.5}, "Near", "Big Sight, within 1.5 km"),
}


@pytest.mark.parametrize("limit", Limits.model_fields)
def test_every_limit_is_repeated(limit):
    value, label, expected = LIMITS[limit]
    assert understood(**{limit: value})[label] == expected


def test_times_are_repeated_for_each_way():
    facts = understood(
        outbound_times={"leave_after": "06:00", "leave_before": "11:59"},
        inbound_times={"leave_after": "18:00", "arrive_by": "23:00"},
    )
    assert facts["Outbound times"] == "Leave between 06:00 and 11:59"
    assert facts["Return times"] == "Leave at 18:00 or later, land by 23:00"


def test_a_window_has_its_days_and_its_length():
    facts = understood(return_on=None, depart_until="2027-05-20", nights=3)
    assert facts["Departure"] == "Any day from Friday, 7 May 2027 to Thursday, 20 May 2027"
    assert facts["Length"] == "3 nights"
    assert "Return" not in facts


def test_an_open_jaw_shows_each_leg_and_where_no_room_is_wanted():
    paris, lisbon, porto = map(city_of, ("CDG", "LIS", "OPO"))
    out = {"origin": paris, "destination": lisbon, "depart_on": "2027-05-07", "stay": False}
    home = {"origin": porto, "destination": paris, "depart_on": "2027-05-10"}
    onward = {"origin": paris, "destination": porto, "depart_on": "2027-05-12"}
    view = present_request(a_request(legs=[out, home, onward]), "en")
    assert view.title == "Paris → Lisbon, Porto → Paris → Porto"
    facts = {fact.label: fact.value for fact in view.facts}
    assert facts["Flight 2"].startswith("Mon, 10 May 2027 · Porto, Portugal (OPO) → Paris")
    assert facts["Stay in Lisbon"] == "None"
    assert facts["Stay in Paris"] == "2 nights from Mon, 10 May 2027"


def test_cities_have_their_spanish_names():
    assert present_request(a_tour_request(), "es").title == "París → Lisboa → Roma → París"
    assert in_words(Reason.of("reasons.quoted", text=city_of("LHR")), "es") == "Londres"
