"""Amounts of money, and what each of them is a limit on."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from babel.numbers import get_territory_currencies

from tripagent.criteria import LARGEST_BUDGET
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Pattern, Rules, Terms

RULES = Rules()
BUDGETS = ("total_budget", "flight_budget", "accommodation_budget", "nightly_budget")
MOST_AMOUNTS = 20
SMALLEST_BARE_AMOUNT = 20
"""A smaller number is money only with a currency."""


@dataclass(frozen=True)
class Amount:
    value: Decimal
    currency: str | None = None
    """A code or, for a word such as "pesos", several with spaces between."""


@RULES.piece("number", "thousands=count rest=triple", "thousands=triple rest=triple (?= currency)")
def _60_000(thousands: int, rest: int) -> int:
    return 1000 * thousands + rest


@RULES.piece(
    "money",
    "sign=currency value=number (code=currency (?! number))? | value=number code=currency",
)
def _with_currency(value: Decimal, sign: str | None = None, code: str | None = None) -> Amount:
    return Amount(value, code or sign)


@RULES.piece(
    "money",
    # under 300; budget of 300; flights: 300
    "([limit budget total flight ticket hotel everything each between nightly]"
    " | [limit budget total flight ticket hotel] [of is colon to in the]"
    " | budget [is colon] [of in to] | night colon) ~ value=number (?! dash? counted)",
    "[for want] ~ value=number (?! dash? [counted word])",  # but not "I have 5500 stamps"
    # 300 in total; 300 a night; 300 for the flight
    "value=number (?= [total everything each each_way nightly budget limit])",
    "value=number (?= [a per slash the] night | [for on]? [the my]? [flight hotel everything])",
    "money [link and or] ~ value=number (?! counted)",
    "not [^pause piece]{0,3} at_least ~ value=large",  # no dearer than 300
    "(?<= by) value=large | value=large (?= [more less of_which excluding])",
    "(^ | (?<= [comma piece])) value=large (?= $ | [comma boundary])",
)
def _bare(value: Decimal) -> Amount | None:
    return Amount(value) if value >= SMALLEST_BARE_AMOUNT else None


@RULES.piece(
    "money",
    "(low=money | number) (?<! count) link high=money",
    "(?<= between) (low=money | number) and high=money",
    "count link high=money",
)
def _upper_end(high: Amount, low: Amount | None = None) -> Amount | None:
    if low and low.value > high.value:
        return None
    return Amount(high.value, high.currency or (low.currency if low else None))


@RULES.piece("money", "first=money [pause not]* (correction pause*)+ limit? meant=money")
def _corrected(first: Amount, meant: Amount) -> Amount:
    return Amount(meant.value, meant.currency or first.currency)


_FLIGHT, _HOTEL = "[flight ticket return_fare fly]", "[hotel]"
_BOTH = f"({_FLIGHT} and [the a]? {_HOTEL} | {_HOTEL} and [the a]? {_FLIGHT})"
_PER = "[a per slash the] (night | hotel (?= [a per slash]))"
_QUALIFIER = "[limit more less total each each_way round_trip one_way open budget]"
_ASIDE = f"({_QUALIFIER} | for party | {_PER}){{0,6}}"
"""What may stand between an amount and the words that say what it is for."""
_CLOSE = "[^boundary comma money flight ticket hotel return_fare place date range]*"
_NOT_ANOTHERS = "(?! [limit is colon budget of]* money)"

NIGHTLY_AFTER = Pattern(f"{_ASIDE} comma? ([a per slash the for] night | nightly)")
NIGHTLY_BEFORE = Pattern("(nightly | [per slash] night) [^boundary comma money and]*")
SCOPES_AFTER = (
    ("flight_budget", Pattern(f"{_ASIDE} per_ticket")),
    ("accommodation_budget", Pattern(f"{_ASIDE} comma? excluding the? {_FLIGHT}")),
    ("flight_budget", Pattern(f"{_ASIDE} comma? excluding the? {_HOTEL}")),
    (
        "total_budget",
        Pattern(f"{_ASIDE} comma? of_which [the a]? [flight hotel] (?! [^pause]* money)"),
    ),
    (
        "total_budget",
        Pattern(f"{_ASIDE} comma? [for on with of_which]? the? ({_BOTH} | everything)"),
    ),
    (
        "flight_budget",
        Pattern(f"{_ASIDE} ([for on of per] [the my]? | the) {_FLIGHT} {_NOT_ANOTHERS}"),
    ),
    (
        "accommodation_budget",
        Pattern(f"{_ASIDE} ([for on of] [the my a]? | the) {_HOTEL} {_NOT_ANOTHERS}"),
    ),
)
SCOPES_BEFORE = (
    ("total_budget", Pattern(f"({_BOTH} | everything) {_CLOSE}")),
    ("flight_budget", Pattern(f"{_FLIGHT} (?<! fly) {_CLOSE}")),
    ("accommodation_budget", Pattern(f"{_HOTEL} {_CLOSE}")),
)
SCOPES_NEXT = (
    ("flight_budget", Pattern(f"[limit total]* {_FLIGHT} (?<! fly)")),
    ("accommodation_budget", Pattern(f"[limit total]* {_HOTEL}")),
)
_TOTAL_BEFORE = Pattern(
    "(total budget | budget total | [comma and boundary] total) [^boundary money flight hotel]*"
)
_TOTAL_AFTER = Pattern("[limit each]* total")
_ABOUT_THE_HOTEL = Pattern(
    # a 4-star at 900; Hotel: 4 stars, 900
    "stars [in for limit]* | (^ | boundary) the? hotel"
    " [^boundary comma money flight ticket date range budget party]* comma? [limit for]*"
)
_FARE = Pattern("[fly round_trip] | by flight")
_FOR_THE_PRICE = Pattern("to place (on? the? date)? for [limit only]?")
_WHOLE_TRIP = Pattern("[hotel stay trip total budget everything staying]")
_EACH_AFTER = Pattern(
    f"{_ASIDE} ([for on of]? the? [flight ticket hotel everything] {_ASIDE})? comma? each"
)
_EACH_BEFORE = Pattern("each [^boundary comma money and]*")
_EACH_WAY = Pattern(f"{_ASIDE} each_way")
_DAILY = Pattern(f"{_ASIDE} [a per slash] days")
_FLOOR = Pattern("(?<! not) at_least")
_NEGATED = Pattern("not [^pause piece]*")
_RAISED_BY, _MORE = Pattern("add [^pause piece]* by"), Pattern("more")
_LOWERED_BY, _LESS = Pattern("reduce [^pause piece]* by"), Pattern("less")
_LOOSE_AMOUNT = Pattern("[budget limit hotel money] [^boundary large]{0,6} large (?= $ | pause)")
_LIFTED = Pattern("[not any] the? [flight hotel]? (budget limit? | limit) (?! [^pause]* money)")


def read_budgets(terms: Terms, draft: Draft) -> None:
    if len(terms.tagged("money")) > MOST_AMOUNTS:
        draft.doubt("total_budget", "budget")
        return
    amounts = list(_limits(terms))
    found: dict[str, set[Decimal]] = {}
    for at, amount in amounts:
        field = _field(terms, at, draft)
        value = _for_everyone(terms, at, amount.value, draft)
        value = value and _beside_present(terms, at, value, draft.present.get(field))
        daily = _DAILY.follows(terms, at) and field != "nightly_budget"
        if value is None or not 0 < value <= LARGEST_BUDGET or daily:
            draft.doubt(field, "budget_unclear", text=terms.quote(at))
        else:
            found.setdefault(field, set()).add(value)
    for field, values in found.items():
        if len(values) > 1:
            draft.doubt(field, "budget_choice", choices=tuple(sorted(values)[:6]))
        elif field not in draft.questions:
            draft.read[field] = values.pop()
    for _, end in _LOOSE_AMOUNT.spans(terms)[:1]:  # a limit is never dropped in silence
        draft.doubt(_field(terms, end - 1, draft), "budget_unclear", text=terms.quote(end - 1))
    _read_currency({amount.currency for _, amount in amounts if amount.currency}, draft)
    if draft.present and not amounts:
        _lift(terms, draft)


def _limits(terms: Terms) -> Iterator[tuple[int, Amount]]:
    for at, amount in terms.tagged("money"):
        if not _FLOOR.precedes(terms, at) or _NEGATED.precedes(terms, at):
            yield at, amount


def _field(terms: Terms, at: int, draft: Draft) -> str:
    if NIGHTLY_AFTER.follows(terms, at) or NIGHTLY_BEFORE.precedes(terms, at):
        return "nightly_budget"
    parts = draft.criteria().parts
    scoped = _scope(terms, at)
    if scoped == "accommodation_budget" and _DAILY.follows(terms, at):
        return "nightly_budget"
    if scoped:
        return scoped
    if parts == ("flights",):
        return "flight_budget"
    if parts == ("accommodation",) and draft["origin"] is None:
        return "accommodation_budget"
    if _TOTAL_BEFORE.precedes(terms, at) or _TOTAL_AFTER.follows(terms, at) or draft.present:
        return "total_budget"
    if _ABOUT_THE_HOTEL.precedes(terms, at):
        return "accommodation_budget"
    # With no word of a stay or a return, "get me to Denver for 120" is the price of getting there.
    getting_there = _FOR_THE_PRICE.precedes(terms, at) and draft["return_on"] is None
    about_a_fare = (getting_there or _FARE.occurs(terms)) and not _WHOLE_TRIP.occurs(terms)
    return "flight_budget" if about_a_fare else "total_budget"


def _scope(terms: Terms, at: int) -> str | None:
    """What the words around an amount say that it is for."""
    for field, pattern in SCOPES_AFTER:
        if pattern.follows(terms, at):
            return field
    for field, pattern in SCOPES_BEFORE:
        if pattern.precedes(terms, at) and not _owned_by_earlier_amount(terms, at):
            return field
    return next((field for field, pattern in SCOPES_NEXT if pattern.follows(terms, at)), None)


_AMOUNT_THEN_SCOPE = Pattern(f"money ([for on] the?)? ({_FLIGHT} | {_HOTEL}) [and limit]*")
_SCOPE_THEN_AMOUNT = Pattern(f"({_FLIGHT} | {_HOTEL}) {_CLOSE} money ({_FLIGHT} | {_HOTEL}) limit*")


def _owned_by_earlier_amount(terms: Terms, at: int) -> bool:
    """In "300 for flights and 900 in all", the flights have had their amount."""
    return _AMOUNT_THEN_SCOPE.precedes(terms, at) and not _SCOPE_THEN_AMOUNT.precedes(terms, at)


def _for_everyone(terms: Terms, at: int, value: Decimal, draft: Draft) -> Decimal | None:
    """None if the price is for each of a party whose size is in doubt."""
    if _EACH_WAY.follows(terms, at) and not draft["one_way"]:
        value *= 2
    if _EACH_AFTER.follows(terms, at) or _EACH_BEFORE.precedes(terms, at):
        if draft.questions.keys() & {"adults", "children"}:
            return None
        value *= (draft["adults"] or 1) + (draft["children"] or 0)
    return value


def _beside_present(
    terms: Terms, at: int, value: Decimal, present: Decimal | None
) -> Decimal | None:
    """Reads "100 more". None if there is no budget for it to be more than."""
    if _RAISED_BY.precedes(terms, at) or _MORE.follows(terms, at):
        return present and present + value
    if _LOWERED_BY.precedes(terms, at) or _LESS.follows(terms, at):
        return present and present - value
    return value


def _read_currency(named: set[str], draft: Draft) -> None:
    codes = {code for name in named for code in _local(name.split(), draft)}
    if len(codes) > 1:
        draft.doubt("currency", "currency_choice", choices=tuple(sorted(codes)))
    elif codes:
        code, before = codes.pop(), draft.present.get("currency")
        kept = [
            name for name in BUDGETS if draft[name] and name not in {*draft.read, *draft.stated}
        ]
        if kept and code != before:  # the other budgets must not be relabelled
            draft.doubt("currency", "currency_changed", before=before, now=code)
        else:
            draft.read["currency"] = code


def _local(codes: list[str], draft: Draft) -> list[str]:
    """Of the currencies that share a name, the one in use at either end of the trip."""
    if draft["currency"] in codes:
        return [draft["currency"]]
    for place in filter(None, (draft["origin"], draft["destination"])):
        if local := [code for code in get_territory_currencies(place.country) if code in codes]:
            return local
    return codes


def _lift(terms: Terms, draft: Draft) -> None:
    for start, end in _LIFTED.spans(terms):
        words = terms[start:end]
        if any("flight" in word for word in words):
            draft.read["flight_budget"] = None
        elif any("hotel" in word for word in words):
            draft.read.update(accommodation_budget=None, nightly_budget=None)
        else:
            draft.read.update(dict.fromkeys(BUDGETS))
