from datetime import date

import pytest

from tripagent.domain.money import Money
from tripagent.domain.reasons import Reason, Several
from tripagent.presenting import in_words

DIFFERENCES = Several.of(
    Reason.of("planning.dearer", amount=Money.of("1234.5", "EUR")),
    Reason.of("planning.stars_up", count=1.5),
    Reason.of("planning.nights_down", count=2),
)
COMPARED = Reason.of(
    "planning.compared", other=Reason.of("planning.the_cheapest"), differences=DIFFERENCES
)
LATER = Reason.of("planning.later_check_in", day=date(2027, 3, 4))


def stored(reason):
    return Reason.model_validate_json(reason.model_dump_json())


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", "Compared with the cheapest: €1,234.50 more, 1.5 more stars and 2 fewer nights."),
        ("es", "Frente a la más barata: 1.234,50\xa0€ más, 1,5 estrellas más y 2 noches menos."),
    ],
)
def test_a_stored_reason_is_worded_in_its_readers_language(language, words):
    assert stored(COMPARED) == COMPARED
    assert in_words(stored(COMPARED), language) == words


def test_a_date_and_a_text_that_looks_like_one_stay_apart():
    text = Reason.of("planning.later_check_in", day="2027-03-04")

    assert in_words(stored(LATER), "es").endswith("el jueves, 4 de marzo de 2027.")
    assert in_words(stored(text), "es").endswith("el 2027-03-04.")


def test_quoted_words_are_never_read_as_a_phrase():
    assert in_words(stored(Reason.quoting("Near {the} park.")), "es") == "Near {the} park."


def test_reasons_together_are_sentences_and_one_alone_keeps_its_code():
    both = Reason.together(Reason.quoting("Sorry."), None, Reason.of("planning.other_stay"))

    assert in_words(stored(both), "en") == "Sorry. Another place to stay."
    assert Reason.together(None, LATER) == LATER


@pytest.mark.parametrize(("joint", "words"), [("or", "a, b or c"), ("semicolons", "a; b; c")])
def test_several_values_are_joined_as_asked(joint, words):
    reason = Reason.of("planning.dearer", amount=Several.of("a", "b", "c", joint=joint))

    assert in_words(stored(reason), "en") == f"{words} more"
