"""What each amount of money is a limit on."""

from collections.abc import Iterator
from decimal import Decimal

from babel.numbers import get_territory_currencies

from tripagent.domain.criteria import LARGEST_BUDGET
from tripagent.reading.amounts import Amount
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Pattern, Terms
from tripagent.reading.preferences import FLIGHTS, states_a_stay

BUDGETS = ("total_budget", "flight_budget", "accommodation_budget", "nightly_budget")
MOST_AMOUNTS = 20

_FLIGHT, _HOTEL = "[flight ticket return_fare fly]", "[hotel]"
_BOTH = f"({_FLIGHT} and [the a]? {_HOTEL} | {_HOTEL} and [the a]? {_FLIGHT})"
_PER = "[a per slash the] (night | hotel (?= [a per slash]))"
_QUALIFIER = "[limit more less total each each_way round_trip one_way open budget]"
_ASIDE = f"({_QUALIFIER} | for party | {_PER}){{0,6}}"
"""What may stand between an amount and the words that say what it is for."""
_CLOSE = "[^boundary comma money flight ticket hotel return_fare place date range]*"
_NOT_ANOTHERS = "(?! [limit is colon budget of]* money)"
_TO_FLY = "to (?= fly ([pause and] | $))"
_A_NIGHT = "([a per slash the for] night | nightly)"
_WITHOUT = f"{_ASIDE} comma? (excluding | [and not] (?= the? [flight hotel] ($ | boundary))) the?"

NIGHTLY_AFTER = Pattern(
    f"{_ASIDE} (comma? {_A_NIGHT} | [for on of]? the? hotel {_A_NIGHT} {_NOT_ANOTHERS})"
)
NIGHTLY_BEFORE = Pattern("(nightly | [per slash] night) [^boundary comma money and flight ticket]*")
SCOPES_AFTER = (
    ("flight_budget", Pattern(f"{_ASIDE} per_ticket")),
    ("accommodation_budget", Pattern(f"{_WITHOUT} {_FLIGHT}")),
    ("flight_budget", Pattern(f"{_WITHOUT} {_HOTEL}")),
    (
        "total_budget",
        Pattern(f"{_ASIDE} comma? of_which [the a]? [flight hotel] (?! [^pause]* money)"),
    ),
    (
        "total_budget",
        Pattern(
            f"{_ASIDE} comma? [for on with of_which]? the? ({_BOTH} | everything) (?! limit+ money)"
        ),
    ),
    (
        "flight_budget",
        Pattern(
            f"{_ASIDE} ([for on of per] [the my]? | the | {_TO_FLY}) {_FLIGHT} {_NOT_ANOTHERS}"
        ),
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
_WHOLE_TRIP = Pattern("[hotel stars stay trip total everything staying] | (?! price) budget")
_EACH_AFTER = Pattern(
    f"{_ASIDE} ([for on of]? the? [flight ticket hotel everything] {_ASIDE})? comma? each"
)
_EACH_BEFORE = Pattern("each [^boundary comma money and]*")
_EACH_WAY = Pattern(f"{_ASIDE} each_way")
_DAILY = Pattern(f"{_ASIDE} [a per slash] days")
_BY_ANOTHER_MEASURE = Pattern(f"{_ASIDE} ([a per slash] week | each_couple)")
_PER_ROOM = Pattern(f"{_ASIDE} [per slash] hotel")
_COUNTED_ROOMS = Pattern("n=count word? (?= thing) hotel")
_FLOOR = Pattern("(?<! not) at_least")
_NEGATED = Pattern("not [^pause piece]*")
_RAISED_BY, _MORE = Pattern("add [^pause piece]* by"), Pattern("more")
_LOWERED_BY, _LESS = Pattern("reduce [^pause piece]* by"), Pattern("less")
_LOOSE_AMOUNT = Pattern(
    "[budget limit hotel money] [^boundary large]{0,6} large (?= $ | pause)"
    " | [budget limit money flight] [^boundary large]{0,6} large (?! dash? counted)"
    " | budget [is of colon]* number (?= word) | number (?= word currency | percent [more less])"
)
_LOOSE_CURRENCY = Pattern("[in is colon open] code=currency")
_LIFTED = Pattern("[not any] the? [flight hotel]? (budget limit? | limit) (?! [^pause]* money)")


def read_budgets(terms: Terms, draft: Draft) -> None:
    if len(terms.tagged("money")) > MOST_AMOUNTS:
        draft.doubt("total_budget", "budget")
        return
    amounts = list(_limits(terms))
    found: dict[str, set[Decimal]] = {}
    for at, amount in amounts:
        field = _field(terms, at, draft)
        if field == "flight_budget" and not _scope(terms, at) and not draft["include"]:
            draft.read["include"] = FLIGHTS  # or else a stay would come on top of the only limit
        value = _for_everyone(terms, at, amount.value, draft)
        value = value and _beside_present(terms, at, value, draft.present.get(field))
        if value is None or not 0 < value <= LARGEST_BUDGET or _is_a_rate(terms, at, field):
            draft.doubt(field, "budget_unclear", text=terms.quote(at))
        else:
            found.setdefault(field, set()).add(value)
    for field, values in found.items():
        if len(values) > 1:
            draft.doubt(field, "budget_choice", choices=tuple(sorted(values)[:6]))
        elif field not in draft.questions:
            draft.read[field] = values.pop()
    _ask_about_leftovers(terms, draft)
    named = {amount.currency for _, amount in amounts if amount.currency}
    if amounts and not named:  # "3000, in pounds"
        named = {bound["code"] for _, _, bound in _LOOSE_CURRENCY.matches(terms)}
    _read_currency(named, draft)
    if draft.present and not amounts:
        _lift(terms, draft)
    elif draft.present and "currency" not in draft.questions:
        _supersede(draft)


def _ask_about_leftovers(terms: Terms, draft: Draft) -> None:
    """A limit is never dropped in silence."""
    for _, end in _LOOSE_AMOUNT.spans(terms)[:1]:
        if (field := _field(terms, end - 1, draft)) not in draft.stated:
            draft.ask(field, "budget_unclear", text=terms.quote(end - 1))


def _is_a_rate(terms: Terms, at: int, field: str) -> bool:
    """By the day, the week, the couple or one of several rooms: no field holds such a price."""
    rooms = max((bound["n"] for _, _, bound in _COUNTED_ROOMS.matches(terms)), default=1)
    return (
        (_DAILY.follows(terms, at) and field != "nightly_budget")
        or _BY_ANOTHER_MEASURE.follows(terms, at)
        or (rooms > 1 and _PER_ROOM.follows(terms, at))
    )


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
    if draft.present.get("total_budget"):
        return "total_budget"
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
    stay_wanted = draft["include"] or states_a_stay(draft)
    return "flight_budget" if about_a_fare and not stay_wanted else "total_budget"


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
    """None if the price is for each of a party whose size is in doubt, or each way of several."""
    if _EACH_WAY.follows(terms, at) and draft["legs"]:
        return None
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
        code = codes.pop()
        if would_relabel(draft, code):
            draft.doubt("currency", "currency_changed", before=draft.present["currency"], now=code)
        else:
            draft.read["currency"] = code


def would_relabel(draft: Draft, currency: str | None) -> bool:
    """Whether a budget that the trip already has would pass into another currency unchanged."""
    given = {*draft.read, *draft.stated}
    keeps_one = any(draft[name] for name in BUDGETS if name not in given)
    return keeps_one and currency != draft.present["currency"]


def _local(codes: list[str], draft: Draft) -> list[str]:
    """Of the currencies that share a name, the one in use at either end of the trip."""
    if draft["currency"] in codes:
        return [draft["currency"]]
    for place in filter(None, (draft["origin"], draft["destination"])):
        if local := [code for code in get_territory_currencies(place.country) if code in codes]:
            return local
    return codes


def _supersede(draft: Draft) -> None:
    """Lifts the present limits that would leave a new one with no effect."""
    given = {name for name in BUDGETS if name in draft.read or name in draft.stated}
    stay = {"accommodation_budget", "nightly_budget"}
    if any(draft.read.get(name) for name in stay):
        draft.read.update(dict.fromkeys(stay - given))
    if given == {"total_budget"} and draft.read.get("total_budget"):
        first, last = draft["depart_on"], draft["return_on"]
        nights = (last - first).days if first and last else 0
        for_stay = draft["accommodation_budget"] or nights * (draft["nightly_budget"] or 0)
        for_flights = draft["flight_budget"]
        if for_stay and for_flights and for_stay + for_flights <= draft["total_budget"]:
            draft.read.update(dict.fromkeys({*stay, "flight_budget"}))


def _lift(terms: Terms, draft: Draft) -> None:
    for start, end in _LIFTED.spans(terms):
        words = terms[start:end]
        if any("flight" in word for word in words):
            draft.read["flight_budget"] = None
        elif any("hotel" in word for word in words):
            draft.read.update(accommodation_budget=None, nightly_budget=None)
        else:
            draft.read.update(dict.fromkeys(BUDGETS))
