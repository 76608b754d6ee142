"""What to book, and how: flights or a stay, one way or back, cabin, stops and stars."""

from tripagent.domain.criteria import STAY_LIMITS
from tripagent.domain.request import Part
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import I_MEAN, Pattern, Rules, Term, Terms

RULES = Rules()
ANY = -1
"""The value of a piece that lifts a limit: "any number of stops"."""
FLIGHTS: tuple[Part, ...] = ("flights",)
STAY: tuple[Part, ...] = ("accommodation",)


@RULES.piece(
    "stars",
    "any (count | thing)? of? star | any hotel (?= $ | [pause fine])",
    "indifferent [^pause piece]{0,3} star | not the star",
)
def _any_stars() -> int:
    return ANY


@RULES.piece("stars", "not want? hotel [of with]? below n=count dash? star")
def _no_hotel_below(n: int) -> int | None:
    return _four_stars(n)


RULES.discard("(?<! not) (?<! not want) at_most count dash? star", "not a? count dash? star")


@RULES.piece(
    "stars",
    "n=count (dash? star)? [or dash to and] count dash? star",
    "n=count (plus | or more)? dash? star plus?",
    "star colon at_least? n=count plus?",
)
def _four_stars(n: int) -> int | None:
    return n if n <= 5 else None


@RULES.piece("stars", "figures=figures star")
def _three_or_four_stars(figures: tuple[str, ...]) -> int | None:
    return int(figures[0]) if int(figures[0]) <= 5 else None


@RULES.piece(
    "stops",
    "direct flight? comma? or with? (at_most of?)? (n=count | a) dash? layover",
    "count [or dash to] n=count layover",
    "(fewer=below | at_most of? | not want? at_least) (n=count | a) dash? layover",
    "(?<! at_least) (?<! month) n=count dash? layover (?! in)",
    "a layover (?= [at_most fine])",
    "layover colon at_most? n=count",
    "layover fine comma? but? at_most n=count (?! counted)",
)
def _one_stop(n: int = 1, fewer: bool = False) -> int | None:
    return max(0, n - fewer) if n <= 9 else None


@RULES.piece(
    "stops",
    "indifferent [^pause piece]{0,4} [layover direct]",
    "[layover direct] (or not)? [fine indifferent] | direct is? sorted",
    "(?<! not) (?<! not want) any (label of)? layover",
    "not (want a?)? direct",
    terms=True,
)
def _any_stops(terms: list[Term]) -> int | None:
    return None if "direct" in terms[0] and "fine" in terms[-1] else ANY


@RULES.piece(
    "stops", "not [want to any a with small flight]{0,4} layover", "layover colon not", "direct"
)
def _direct() -> int:
    return 0


RULES.discard("not [want to fly go in a the class for]{0,4} cabin class?")


@RULES.piece(
    "cabin_class",
    "cabin=cabin class",
    "cabin=cabin (?= [and or slash] [cabin cabin_class])",
    "[class fly in pause want or piece one_way round_trip ticket flight is small and]"
    " ~ cabin=cabin (?! [word hotel trip event])",
    "cabin=cabin (?= [ticket flight one_way round_trip fine pause piece only from or] | $)",
)
def _cabin(cabin: str) -> str:
    return cabin


@RULES.piece("cabin_class", "[in fly] ~ n=nth (?= $ | pause)")
def _in_first(n: int) -> str | None:
    return "first" if n == 1 else None


@RULES.piece(
    "stars",
    f"stars {I_MEAN} meant=stars",
    f"stars {I_MEAN} meant=count (?= $ | pause)",
)
def _corrected_stars(meant: int) -> int | None:
    return _four_stars(meant)


@RULES.piece("cabin_class", f"cabin_class {I_MEAN} (meant=cabin_class | meant=cabin)")
def _corrected_cabin(meant: str) -> str:
    return meant


_ONE_WAY = Pattern(
    "(?<! not) (?<! not a) one_way | only want the leave"
    " | not [want a any for is]* ([ticket flight]? back | return_fare) [ticket flight]? ($ | pause)"
)
_ROUND_TRIP = Pattern("(?<! not) (?<! not a) (?<! not want a) round_trip")
_WITH_A_RETURN = Pattern("[round_trip return_fare] | add [a the]? back")
_NO = "(not [want a any the my for to]{0,4} | already [a the my]?)"
_NO_STAY = Pattern(
    f"{_NO} hotel (?! [wish word stars limit at_least near]) | hotel sorted"
    " | only want? [the a]? [flight ticket] | (?<! stops) flight only | same_day"
)
_NO_FLIGHTS = Pattern(
    f"(?<! money) {_NO} flight (?= [pause only and] | want | $) | flight sorted"
    " | only want? [the a]? hotel | (?<! stars) hotel only"
)
_ADDED = Pattern("(add | want) [a the]? [hotel flight]")
_ASKS_FOR_FLIGHTS = Pattern(
    "^ [^place money]* (?<! by) [flight ticket return_fare] (?! [limit budget is colon]* money)"
    " | (?<! by) [flight ticket return_fare] [from to between]"
)
_ASKS_FOR_A_STAY = Pattern(
    "^ [^place date range money]* hotel (?! [limit budget is colon]* money)"
    " | hotel [^pause piece]{0,3} [in near] the? filler* place | ^ in? place hotel"
    " | want me? [a the] [^pause piece]{0,2} hotel"
)
_SPEAKS_OF_A_STAY = Pattern(
    "[hotel stars everything nightly] | [per a slash] night | staying stay | stay [in trip]"
)
_SPEAKS_OF_FLYING = Pattern(
    "[flight ticket fly return_fare round_trip one_way cabin_class stops]"
    " | (?<! for) (?<! for [the my a small]) trip"
)
_UNREAD_LIMITS = {
    "min_stars": Pattern("number [^pause piece]{0,2} star"),
    "max_stops": Pattern("[not at_most limit] [^pause piece]{0,4} layover"),
}


def read_direction(terms: Terms, draft: Draft) -> None:
    one_way, round_trip = _ONE_WAY.occurs(terms), _ROUND_TRIP.occurs(terms)
    if one_way and round_trip:
        draft.doubt("one_way", "one_way")
    elif one_way or _WITH_A_RETURN.occurs(terms):
        draft.read["one_way"] = one_way


def read_parts(terms: Terms, draft: Draft) -> None:
    """Flights and a stay are both wanted, unless the text is about one of them alone."""
    stay, flying = _SPEAKS_OF_A_STAY.occurs(terms), _SPEAKS_OF_FLYING.occurs(terms)
    if _NO_STAY.occurs(terms):
        draft.read["include"] = FLIGHTS
    elif _NO_FLIGHTS.occurs(terms):
        draft.read["include"] = STAY
    elif stay and draft["one_way"] and (not draft.present or draft.read.get("one_way")):
        draft.read["include"] = FLIGHTS + STAY
    elif draft.present:
        _add_part(terms, draft)
    elif not stay and _ASKS_FOR_FLIGHTS.occurs(terms) and not states_a_stay(draft):
        draft.read["include"] = FLIGHTS
    elif not flying and _ASKS_FOR_A_STAY.occurs(terms) and not _has_origin(draft):
        draft.read["include"] = STAY


def settle_day_trip(terms: Terms, draft: Draft) -> None:
    """A `return_on` on the day of leaving needs no stay, unless the request speaks of one."""
    is_one_day = draft["depart_on"] and draft.stated.get("return_on") == draft["depart_on"]
    asks_for_a_stay = _SPEAKS_OF_A_STAY.occurs(terms) or states_a_stay(draft)
    if is_one_day and _has_origin(draft) and not (draft["include"] or asks_for_a_stay):
        draft.read["include"] = FLIGHTS


def states_a_stay(draft: Draft) -> bool:
    fields = "accommodation_budget", "nightly_budget", "min_stars", *STAY_LIMITS
    return any(draft.stated.get(field) for field in fields)


def _has_origin(draft: Draft) -> bool:
    return bool(draft["origin"] or draft["legs"] or draft.questions.keys() & {"origin", "legs"})


def _add_part(terms: Terms, draft: Draft) -> None:
    for _, end in _ADDED.spans(terms):
        part = "accommodation" if "hotel" in terms[end - 1] else "flights"
        if part not in draft.present["include"]:
            draft.read["include"] = FLIGHTS + STAY


def read_limits(terms: Terms, draft: Draft) -> None:
    cabins = tuple(dict.fromkeys(cabin for _, cabin in terms.tagged("cabin_class")))
    if len(cabins) > 1:
        draft.doubt("cabin", "cabin")
    elif cabins:
        draft.read["cabin"] = cabins[0]
    # Of two limits the looser holds: "direct if possible, one stop at most".
    for field, tag, looser in ("max_stops", "stops", max), ("min_stars", "stars", min):
        limits = [limit for _, limit in terms.tagged(tag)]
        if limits:
            set_limits = [limit for limit in limits if limit != ANY]
            lifted = not set_limits or (ANY in limits and not any(set_limits))
            draft.read[field] = None if lifted else looser(set_limits)
        elif _UNREAD_LIMITS[field].occurs(terms):
            draft.doubt(field, field)
