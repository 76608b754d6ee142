"""A trip that is given leg by leg: what else may be said beside its legs, and whether they hold."""

from datetime import timedelta
from itertools import pairwise

from tripagent.domain.criteria import LAST_DAY, WantedLeg
from tripagent.domain.request import MAX_NIGHTS, Place
from tripagent.places import centre
from tripagent.reading.demands import check_times
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Pattern, Terms
from tripagent.reading.preferences import FLIGHTS, STAY

PLACES, DAYS = ("origin", "destination"), ("depart_on", "return_on")
REPLACED = (*PLACES, *DAYS, "one_way", "depart_until", "nights", "outbound_times", "inbound_times")
"""The fields that legs stand in place of."""

# "A day later" by itself, and not "the second flight a day later".
_ALL_MOVED = Pattern(
    "(^ | [pause and]) [move small the my trip everything]* shift small* ($ | [pause and])"
)


def has_legs(draft: Draft) -> bool:
    return bool(draft["legs"]) or "legs" in draft.questions


def settle_legs(terms: Terms, draft: Draft) -> None:
    """Leaves either legs or a route with dates. If the two disagree, it asks."""
    if draft.present.get("legs") and not draft.says("legs"):
        _follow_present_legs(terms, draft)
    elif draft["legs"]:
        _hold_text_against_legs(draft)
        _keep_present_times(draft)
    if not has_legs(draft):
        return
    if draft["legs"]:
        _hold_fields_against_legs(draft)
        _settle_parts(draft)
    for field in REPLACED:
        draft.stated[field] = None
        draft.questions.pop(field, None)


def _follow_present_legs(terms: Terms, draft: Draft) -> None:
    lifted = "legs" in draft.stated
    if "legs" in draft.questions:
        return
    if lifted or {*PLACES, "depart_on"} <= draft.stated.keys():
        draft.stated["legs"] = None
        for field in "destination", "return_on":  # those of the legs say nothing of a new route
            draft.read.setdefault(field, None)
    elif said := {*draft.read, *draft.questions} & {*REPLACED}:
        shifts = terms.tagged("shift")
        days = timedelta(shifts[0][1] if len(shifts) == 1 else 0)
        moved = {field: draft.present[field] + days for field in DAYS}
        only_moved = said == {*DAYS} and moved.items() <= draft.read.items()
        if only_moved and _ALL_MOVED.occurs(terms) and moved["return_on"] <= LAST_DAY:
            draft.read["legs"] = tuple(
                leg.model_copy(update={"depart_on": leg.depart_on + days}) for leg in draft["legs"]
            )
        else:
            draft.ask("legs", "which_leg")


def _hold_text_against_legs(draft: Draft) -> None:
    """The text may tell of the same trip. The legs settle whatever it leaves in doubt."""
    legs: tuple[WantedLeg, ...] = draft["legs"]
    visited = [place for leg in legs for place in (leg.origin, leg.destination)]
    for field in PLACES:
        if (place := draft.read.get(field)) and not any(_overlap(place, it) for it in visited):
            draft.ask("legs", "text_beside_legs", said=place)
    for field in DAYS:
        if (day := draft.read.get(field)) and day not in {leg.depart_on for leg in legs}:
            draft.ask("legs", "text_beside_legs", said=day)


def _overlap(one: Place, other: Place) -> bool:
    return not set(one.airports).isdisjoint(other.airports) or centre(one) == centre(other)


def _keep_present_times(draft: Draft) -> None:
    """A round trip that becomes one of legs still leaves home, and comes back, at its hours."""
    legs, home = list(draft["legs"]), draft.present.get("origin")
    for at, end, field in (0, "origin", "outbound_times"), (-1, "destination", "inbound_times"):
        kept = None if draft.changes(field) else draft.present.get(field)
        if kept and not legs[at].times and home and _overlap(getattr(legs[at], end), home):
            legs[at] = legs[at].model_copy(update={"times": kept})
    draft.stated["legs"] = tuple(legs)


def _hold_fields_against_legs(draft: Draft) -> None:
    if differing := _differing(draft):
        draft.ask("legs", "fields_beside_legs", fields=", ".join(differing))


def _differing(draft: Draft) -> list[str]:
    """A trip's criteria sum its legs up as a route, which is no contradiction if posted back."""
    first, last = draft["legs"][0], draft["legs"][-1]
    summary = dict(first) | {"return_on": last.depart_on, "one_way": False}
    return [
        field
        for field in REPLACED
        if draft.stated.get(field) not in (None, summary.get(field), draft.present.get(field))
        or (field in draft.stated and field in draft.questions)
    ]


def _settle_parts(draft: Draft) -> None:
    legs: tuple[WantedLeg, ...] = draft["legs"]
    if draft.present and draft.changes("legs") and not _has_chosen_parts(draft):
        draft.read["include"] = None
    parts, insisted = draft["include"] or FLIGHTS + STAY, any(leg.stay for leg in legs[:-1])
    if draft.changes("include") and "accommodation" in parts and legs == draft.present.get("legs"):
        # The trip had no stay at all, so no leg was singled out to have none.
        draft.stated["legs"] = tuple(leg.model_copy(update={"stay": None}) for leg in legs)
    if parts == STAY and draft.changes("include"):
        draft.ask("include", "legs_are_flights")
    elif parts == STAY:
        draft.stated["include"] = FLIGHTS + STAY
    elif parts == FLIGHTS and insisted and draft.changes("legs"):
        if "include" in draft.stated and draft.changes("include"):
            draft.ask("include", "stay_not_included")
        else:
            draft.stated["include"] = FLIGHTS + STAY


def _has_chosen_parts(draft: Draft) -> bool:
    """Otherwise the trip has no stay only because of its shape, and new legs say their own."""
    was = draft.present
    is_by_shape = was["legs"] or was["one_way"] or was["depart_on"] == was["return_on"]
    return "include" in {*draft.stated, *draft.read} or not is_by_shape


def check_legs(draft: Draft) -> None:
    legs: tuple[WantedLeg, ...] = draft["legs"] or ()
    for number, leg in enumerate(legs, 1):
        if not set(leg.origin.airports).isdisjoint(leg.destination.airports):
            draft.ask("legs", "same_place", number, origin=leg.origin, destination=leg.destination)
        if leg.depart_on < draft.today:
            draft.ask("legs", "depart_on_past", number, day=leg.depart_on)
        check_times("legs", leg, draft, number)
    for number, (leg, following) in enumerate(pairwise(legs), 1):
        if following.depart_on < leg.depart_on:
            days = {"day": following.depart_on, "before": leg.depart_on}
            draft.ask("legs", "leg_too_early", number + 1, **days)
        elif leg.stay and following.depart_on == leg.depart_on:
            draft.ask("legs", "leg_without_nights", number)
    if not legs:
        return
    first, last = legs[0], legs[-1]
    if last.stay and not _overlap(last.destination, first.origin):
        draft.ask("legs", "stay_after_last_leg", len(legs))
    if (nights := (last.depart_on - first.depart_on).days) > MAX_NIGHTS:
        draft.ask("legs", "too_many_nights", len(legs), nights=nights, most=MAX_NIGHTS)
