import pytest

from tests.tripagent.reading.asking import TRIP, asked, facts, read
from tripagent.reading import NoSuggestion, Suggestion

FRENCH = "Je pars de Lyon le 3 mai, direction Oslo, retour le 9 juin. Pas plus de 850 ensemble"


class Model:
    def __init__(self, **suggested):
        self.suggested, self.calls = suggested, 0

    async def suggest(self, text, today):
        self.calls += 1
        if not self.suggested:
            raise NoSuggestion("it is down")
        return Suggestion(**self.suggested)


def test_a_model_gives_roles_to_what_the_grammar_left_over():
    model = Model(depart_on="2027-05-03", return_on="2027-06-09", total_budget=850)
    reading = read(FRENCH, model=model)
    assert facts(reading, "depart_on", "return_on", "total_budget") == (
        "2027-05-03",
        "2027-06-09",
        "850",
    )
    assert reading.model_note == "The model filled in depart_on, return_on, total_budget."


@pytest.mark.parametrize(
    "suggested",
    [
        {"total_budget": 14986},
        {"total_budget": float("inf")},
        {"total_budget": 850, "flight_budget": 850},
        {"depart_on": "2027-05-04"},
        {"depart_on": "2031-05-03"},
    ],
)
def test_what_the_text_does_not_bear_out_is_refused(suggested):
    reading = read(FRENCH, model=Model(**suggested))
    assert reading.criteria == read(FRENCH).criteria
    assert f"Not borne out by the text: {', '.join(suggested)}" in reading.model_note


def test_a_place_must_be_one_that_the_text_names_and_does_not_rule_out():
    text = "Rome is the goal. Not Milan. Oslo is our base. Fly to Rome on 3 May"
    assert facts(read(text, model=Model(origin="Oslo")), "origin") == ("OSL",)
    for origin in "Milan", "Rome", "Berlin":
        assert facts(read(text, model=Model(origin=origin)), "origin") == (None,)


def test_a_model_replaces_nothing_and_settles_no_doubt():
    text = "Paris to Portland on 3 May, under 900. Lisbon was 700 last time"
    model = Model(origin="Lisbon", destination="Lisbon", total_budget=700)
    assert read(text, model=model).criteria == read(text).criteria


def test_a_models_values_are_checked_like_any_others():
    reading = read(FRENCH, model=Model(depart_on="2027-06-09", return_on="2027-05-03"))
    assert "return_on" in asked(reading)


@pytest.mark.parametrize("rest", ["", "I have 5500 points", "pick me up at 221 Baker Street"])
def test_a_model_is_not_called_when_it_could_add_nothing(rest):
    model = Model(total_budget=1)
    assert (read(f"{TRIP}. {rest}", model=model).model_note, model.calls) == (None, 0)


def test_a_failure_is_noted_and_the_reading_goes_on():
    reading = read(FRENCH, model=Model())
    assert reading.criteria == read(FRENCH).criteria
    assert reading.model_note == "Read without the model: it is down."
