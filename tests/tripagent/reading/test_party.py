import pytest

from tests.tripagent.reading.asking import TRIP, asked, facts, read
from tripagent.domain.request import Party


def test_children_without_ages_are_kept_and_their_ages_asked_for():
    reading = read(f"{TRIP}. Two adults and two kids")
    assert facts(reading, "adults", "children", "child_ages") == (2, 2, None)
    assert set(asked(reading)) == {"child_ages"}

    request = read(f"{TRIP}. Two adults and two kids", child_ages=[4, 9]).request("EUR")
    assert request.party == Party(adults=2, children=2, child_ages=(4, 9))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 adults and 2 kids. They are 4 and 7", (2, 2, [4, 7])),
        ("2 adults, a 4 year old and a 9-year-old", (2, 2, [4, 9])),
        ("with my wife and son (12)", (2, 1, [12])),
        ("1 adult, kids aged 5, 7 and 11", (1, 3, [5, 7, 11])),
        ("me, a boy of 6 and a girl of 8", (1, 2, [6, 8])),
        ("2 adults and 2 children, ages 3 and 19", (3, 1, [3])),
        ("a family of four with two kids aged 1 and 2", (2, 2, [1, 2])),
        ("2 people and a child of 5", (2, 1, [5])),
        ("me and two other people", (3, None, None)),
        ("family of four (kids 7 and 11)", (2, 2, [7, 11])),
        ("5 people, 2 are kids aged 3 and 4", (3, 2, [3, 4])),
        ("2 adults and my mother", (3, None, None)),
        ("me +1", (2, None, None)),
        ("2 adults, no, 3", (3, None, None)),
        ("2 adults, my 2 kids are staying home", (2, None, None)),
        ("for Tom and me", (2, None, None)),
        ("to visit my parents", (None, None, None)),
    ],
)
def test_the_party_is_counted(text, expected):
    reading = read(f"{TRIP}, {text}")
    assert facts(reading, "adults", "children", "child_ages") == expected
    assert reading.questions == ()


def test_children_may_be_given_by_an_age_that_they_are_under():
    assert facts(read(f"{TRIP}, 6 of us, 2 under 12"), "adults", "children") == (4, 2)


def test_a_total_that_may_include_uncounted_children_is_asked_about():
    assert set(asked(read(f"{TRIP}, five of us with the kids"))) == {"adults", "children"}


def test_ages_in_spanish_may_be_in_months():
    reading = read("Viajo con mi hijo de 7 años y mi bebé de 10 meses")
    assert facts(reading, "adults", "children", "child_ages") == (1, 2, [7, 0])


@pytest.mark.parametrize(
    ("text", "field"),
    [
        ("we need it soon", "adults"),
        ("with some friends", "adults"),
        ("2 rooms, 2 adults each", "adults"),
        ("with the kids", "children"),
        ("2 adults, kids too", "children"),
        ("2 children aged 6", "child_ages"),
        ("10 adults", "adults"),
    ],
)
def test_a_party_of_unclear_size_is_asked_about(text, field):
    assert set(asked(read(f"{TRIP}, {text}"))) == {field}
