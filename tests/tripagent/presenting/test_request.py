import pytest

from tests.tripagent.presenting.samples import a_request
from tripagent.presenting import present_request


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
