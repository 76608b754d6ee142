"""Who travels: adults, children and the children's ages."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tripagent.domain.criteria import OLDEST_CHILD
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import I_MEAN, Pattern, Rules, Term, Terms

RULES = Rules()
AFTER_DATES = Rules()
"""Counts with no noun, which could have been days of the month."""


@dataclass(frozen=True)
class Heads:
    adults: int | None = None
    children: int | None = None
    people: int | None = None
    """Adults, unless children are said to be among them."""
    companions: int = 0
    """Adults who are named by their tie to the writer: "my wife"."""
    ages: tuple[int, ...] = ()
    more: bool = False
    """On top of those already counted: "one more adult"."""
    among: bool = False
    """Part of those already counted: "two of them children"."""
    uncounted: str | None = None
    """The field that "my kids" or "some friends" leaves open."""


_KIND_OF_TICKET = "[cabin class one_way round_trip direct flight dash]{0,4}"
_AGE = "count (?! [counted month of])"
_AGES = "count (years_old? [comma and]{1,2} a? count){0,8}"


@RULES.piece(
    "ages",
    f"aged colon? {_AGES} [years_old years]?",  # aged 6 and 9
    f"{_AGES} dash? (years_old (?<! thing) | months_old)",  # 6 and 9 years old
    f"child trait? [open of comma colon]? ~ {_AGES} [years years_old]",  # niños de 6 y 9 años
    f"child open ~ {_AGES} (?= close)",  # kids (6 and 9)
    f"plural [comma colon]? ~ {_AGE} ([comma and]{{1,2}} {_AGE}){{1,8}}",  # kids, 6 and 9
    f"child [of is] ~ {_AGE} ([comma and]{{1,2}} {_AGE}){{0,8}}",  # a boy of 6
    "child comma ~ count (?= [comma stop] | $)",  # my son, 6
    terms=True,
)
def _ages(terms: Sequence[Term]) -> tuple[int, ...]:
    per_year = 12 if "months_old" in terms[-1] else 1
    return tuple(term["count"] // per_year for term in terms if "count" in term)


@RULES.piece("party", "(?<! month) (n=count | a) (of_which is? | is) a? trait? child")
def _two_of_them_children(n: int = 1) -> Heads:
    return Heads(children=n, among=True)


@RULES.piece(
    "party",
    "(?<! [month currency for]) n=count of_which? is? below age=count"
    " (?! [currency night days layover star triple]) years_old?",
)
def _two_under_twelve(n: int, age: int) -> Heads | None:
    return Heads(children=n, among=True) if age <= OLDEST_CHILD + 1 else None


@RULES.piece(
    "party",
    "(adult=adult | child=child | people) colon n=count (?! [adult people] | child (?! colon))",
    "(we_are | group_of)? n=count more=more? (adult=adult people? | trait? child=child | people)",
    "(?<= of_which) n=count is? (adult=adult | child=child)",
    "(?<! [currency large]) a (adult=adult | people)",
)
def _two_adults(n: int = 1, adult: bool = False, child: bool = False, more: bool = False) -> Heads:
    heads = Heads(adults=n) if adult else Heads(children=n) if child else Heads(people=n)
    return replace(heads, more=more)


RULES.piece("party", "not any? child")(lambda: Heads(children=0))


@RULES.piece("party", "[a my] (ages=ages | trait)? child (?<! plural)", "[a my] ages=ages")
def _my_son(ages: tuple[int, ...] = ()) -> Heads:
    return Heads(children=len(ages) or 1, ages=ages)


RULES.piece("party", "[my the]? twins")(lambda: Heads(children=2))


@RULES.piece("party", "([my the] | (?<= [with and])) trait? plural")
def _the_kids() -> Heads:
    return Heads(uncounted="children")


@RULES.piece("party", "heads=party trait? [open comma of colon dash is]? ages=ages close?")
def _aged(heads: Heads, ages: tuple[int, ...]) -> Heads | None:
    if heads.uncounted == "children":
        return Heads(children=len(ages), ages=ages)
    return replace(heads, ages=ages) if heads.children else None


@RULES.piece("party", "n=count couples")
def _two_couples(n: int) -> Heads:
    return Heads(adults=2 * n)


@RULES.piece(
    "party",
    f"(?<! month) n=count (?= {_KIND_OF_TICKET} [ticket return_fare])",
    "the? n=count of_us",
    "n=heads (?! [of counted])",
)
def _four_tickets(n: int) -> Heads:
    return Heads(people=n)


@RULES.piece("party", "(we_are | group_of) n=count friends")
def _we_are_four_friends(n: int) -> Heads:
    return Heads(people=n)


@RULES.piece(
    "party",
    "my? n=count (of my)? more? trait? [friends companion]",
    "([a my] | (?<= [with and]) the?) trait? companion",
)
def _my_wife(n: int = 1) -> Heads:
    return Heads(companions=n)


@RULES.piece(
    "party",
    "(^ | (?<= [boundary for])) word (?= and me) | (?<= me and) word",
    terms=True,
)
def _tom_and_i(terms: Sequence[Term]) -> Heads | None:
    return Heads(companions=1) if terms[0]["word"].istitle() else None


RULES.piece("party", "my parents")(lambda: Heads(companions=2))
RULES.piece("party", "([my the] | (?<= [with and]) small?) friends")(
    lambda: Heads(uncounted="adults")
)


@AFTER_DATES.piece(
    "party",
    "[we_are group_of] n=count (?! [counted currency triple] | link number)",
    "for ~ n=day (?<! ordinal) (?! [counted triple word] | currency (?! number))"
    " (?! [link or] number | dash counted)",
)
def _for_two(n: int) -> Heads:
    return Heads(people=n)


@AFTER_DATES.piece("party", "[party me] plus ~ n=day (?! counted | word)")
def _plus_one(n: int) -> Heads:
    return Heads(companions=n)


@AFTER_DATES.piece("party", f"party {I_MEAN} meant=party")
def _corrected(meant: Heads) -> Heads:
    return meant


@AFTER_DATES.piece("party", f"said=party {I_MEAN} n=count (?= $ | [pause of_us])")
def _recounted(said: Heads, n: int) -> Heads:
    if said.children:
        return Heads(children=n)
    return Heads(adults=n) if said.adults else Heads(people=n)


AFTER_DATES.discard("party [^pause piece]{0,3} absent")

_MEMBER = "(party | me)"
_GROUP = Pattern(
    f"{_MEMBER} (([comma and with open close my the of_which] | newline){{0,3}} {_MEMBER})*"
)
_NOT_TRAVELLING = Pattern("(visit to? | not with? | event of | [send copy] [^pause]{0,3} | near)")
_OWNER = Pattern("[is home event]")
_ALONG = Pattern("with my?")
_FOR = Pattern("for | ^ | boundary")
_CHILDREN = Pattern("(?<! visit) (?<! visit [my the]) child (?! below)")
_IN_EACH_ROOM = Pattern(
    "count word? hotel [^boundary money]{0,3} party in? (each (?! money) | per hotel)"
)
_SEVERAL = Pattern("we")
_MORE_BEFORE, _MORE_AFTER = Pattern("add"), Pattern("more")
_FEWER_BEFORE, _FEWER_AFTER = Pattern("reduce"), Pattern("less")


@dataclass(frozen=True)
class _Count:
    """What one list of travellers, such as "me, my wife and two kids", comes to."""

    adults: int | None
    children: int | None
    people: int | None
    implied: int | None
    ages: tuple[int, ...]
    uncounted: frozenset[str]


def read_party(terms: Terms, draft: Draft) -> None:
    counts = list(_counts(terms))
    said = {
        name: {getattr(count, name) for count in counts} - {None}
        for name in ("adults", "children", "people", "implied")
    }
    uncounted = {field for count in counts for field in count.uncounted}
    ages = _children_ages(terms, counts)
    grown = sum(age > OLDEST_CHILD for age in ages)
    ages = tuple(age for age in ages if age <= OLDEST_CHILD)
    children = max(said["children"], default=len(ages))
    spoken_of = "children" in uncounted or _CHILDREN.occurs(terms)
    one_by_one = sum(count.children == 1 and not count.adults for count in counts) > 1
    if len(said["children"]) > 1 or one_by_one or (spoken_of and not said["children"] and not ages):
        draft.doubt("children", "children")
        if said["people"] and not said["adults"] and "adults" not in draft.stated:
            draft.ask("adults", "adults")  # the children may be among the people counted
    elif said["children"]:
        draft.read["children"] = max(0, children - grown)
    if ages or (said["children"] and draft.present):
        draft.read["child_ages"] = ages or None
    adults = said["adults"] or {n - children for n in said["people"]} or said["implied"]
    if len(adults) == 1 and min(adults) > 0 and not _IN_EACH_ROOM.occurs(terms):
        draft.read["adults"] = adults.pop() + grown
    elif adults or "adults" in uncounted or (_SEVERAL.occurs(terms) and not draft.present):
        draft.doubt("adults", "adults")
    if draft.present:
        _add_to_present(terms, draft)


def _children_ages(terms: Terms, counts: list[_Count]) -> tuple[int, ...]:
    attached = tuple(age for count in counts for age in count.ages)
    loose = tuple(age for _, ages in terms.tagged("ages") for age in ages if age <= OLDEST_CHILD)
    return attached or loose


def _counts(terms: Terms) -> Iterator[_Count]:
    for start, end in _GROUP.spans(terms):
        members: list[Heads] = [term["party"] for term in terms[start:end] if "party" in term]
        if not members or _NOT_TRAVELLING.precedes(terms, start):
            continue
        adults, children, people = (
            _sum([getattr(member, name) for member in members])
            for name in ("adults", "children", "people")
        )
        writer = any("me" in term for term in terms[start:end]) or _ALONG.precedes(terms, start)
        joins = "me" in terms[start] and "and" in terms[start + 1]
        companions = sum(member.companions for member in members)
        if companions and not writer and members[0].companions == 0 and "and" in terms[start + 1]:
            adults, people = adults and adults + companions, people and people + companions
        if (joins or (writer and any(it.more for it in members))) and (adults or people):
            adults, people = (adults or people or 0) + 1, None
        elif people and children and not _among(terms, start, end):  # "2 people and a child"
            people += children
        implied = None
        if writer and (companions or children):
            implied = companions + 1
        elif companions > 1 and _FOR.precedes(terms, start):
            implied = companions
        uncounted = {member.uncounted for member in members if member.uncounted}
        if companions and not implied and not _OWNER.follows(terms, end - 1):
            uncounted.add("adults")
        ages = tuple(age for member in members for age in member.ages)
        yield _Count(adults, children, people, implied, ages, frozenset(uncounted))


def _among(terms: Terms, start: int, end: int) -> bool:
    """Whether the children are part of the people counted: "a family of four with two kids"."""
    first = next(at for at in range(start, end) if "party" in terms[at])
    whole = not terms.quote(first)[0].isdigit() and (terms[first]["party"].people or 0) > 2
    said_to_be = any(
        "of_which" in term or "open" in term or ("party" in term and term["party"].among)
        for term in terms[start:end]
    )
    return (said_to_be or whole) and "and" not in terms[first + 1]


def _sum(counts: list[int | None]) -> int | None:
    known = [count for count in counts if count is not None]
    return sum(known) if known else None


def _add_to_present(terms: Terms, draft: Draft) -> None:
    """Reads "add a child", "one more adult" and "one adult fewer"."""
    for at, heads in terms.tagged("party")[:1]:
        if _FEWER_BEFORE.precedes(terms, at) or _FEWER_AFTER.follows(terms, at):
            _take_from_present(heads, draft)
            return
        if not (heads.more or _MORE_BEFORE.precedes(terms, at) or _MORE_AFTER.follows(terms, at)):
            return
        draft.questions.pop("adults", None)
        added = heads.adults or heads.people or heads.companions
        draft.read["adults"] = draft.present["adults"] + added
        if heads.children:
            draft.read["children"] = draft.present["children"] + heads.children
            draft.read["child_ages"] = (*draft.present["child_ages"], *heads.ages)


def _take_from_present(heads: Heads, draft: Draft) -> None:
    field = "children" if heads.children else "adults"
    left = draft.present[field] - (heads.children or heads.adults or heads.people or 1)
    if left < (field == "adults"):
        draft.doubt(field, field)
    else:
        draft.questions.pop(field, None)
        draft.read[field] = left
