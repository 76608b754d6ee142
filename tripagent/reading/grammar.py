"""The grammar, from top to bottom: tag the words, recognise the pieces, give them roles."""

from collections.abc import Sequence

from tripagent.domain.language import Language
from tripagent.reading import amounts, budgets, dates, numbers, party, preferences
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Rules, Terms
from tripagent.reading.remarks import read_wishes
from tripagent.reading.route import read_route, recognise_places
from tripagent.reading.scanning import scan
from tripagent.reading.schedule import read_schedule
from tripagent.reading.tokens import Token
from tripagent.reading.vocabulary import vocabulary

DAY_FIRST: dict[Language, bool | None] = {"en": None, "es": True}
"""How 03/04 is read. Writers of English disagree, so they are asked."""

LAYOUT = Rules()
# A form's "Travellers - 3" is its "Travellers: 3".
LAYOUT.piece(
    "colon",
    "(^ | newline) [^newline dash name number day figures]{0,2}"
    " [origin destination from to leave back people adult child class layover star budget] ~ dash",
)(lambda: True)

ASIDES = Rules()
# "To London, no, to Dublin"
ASIDES.piece("correction", "comma ~ not (?= comma [to from on the]* [name number day month])")(
    lambda: True
)
ASIDES.discard(
    "past [^boundary but present email want]*",  # "Last year we went to Paris for 1800"
    # "I was going to go to Rome, but I prefer Oslo"
    "abandoned [^boundary but email month figures]* (?= but [^pause from]{0,5} [name number])",
    # A signature, with its names and numbers.
    "newline ~ sign_off [comma stop]? newline [^email month figures currency]{0,40} (?= email | $)",
)

# A number goes to the first rule that can use it, so those with the surest signs come first.
RECOGNISERS = (
    LAYOUT,
    numbers.RULES,
    ASIDES,
    party.RULES,
    dates.LENGTHS,
    preferences.RULES,
    dates.RULES,
    party.AFTER_DATES,
    amounts.RULES,
)


def recognise(text: str, tokens: Sequence[Token], language: Language) -> Terms:
    terms = scan(text, tokens, vocabulary(language))
    for rules in RECOGNISERS:
        terms = rules.apply(terms)
    return recognise_places(terms)


def give_roles(terms: Terms, language: Language, draft: Draft) -> None:
    """Each step may use what those before it have read."""
    preferences.read_direction(terms, draft)
    read_route(terms, draft)
    preferences.read_parts(terms, draft)
    preferences.read_limits(terms, draft)
    read_schedule(terms, draft, day_first=DAY_FIRST[language])
    party.read_party(terms, draft)
    budgets.read_budgets(terms, draft)
    read_wishes(terms, draft)
