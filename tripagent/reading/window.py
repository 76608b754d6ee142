"""Flexible dates: a window of days to leave on, and a number of nights in place of a return."""

from datetime import timedelta

from tripagent.domain.request import MAX_DAYS_TO_LEAVE_ON, MAX_NIGHTS
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Terms


def settle_window(terms: Terms, draft: Draft) -> None:
    """Leaves either `nights` or `return_on`, whichever was said last or most firmly."""
    if draft.present.get("depart_until"):
        _follow_present_window(terms, draft)
    if draft["one_way"] and "accommodation" not in draft.criteria().parts:
        if not draft.changes("nights") or draft["nights"] is None:
            draft.stated["nights"] = None
    elif draft["depart_until"] and draft["nights"] is None and "nights" not in _lifted(draft):
        _count_nights(terms, draft)
    if (draft["nights"] is not None or draft["depart_until"]) and not _states_a_return(draft):
        draft.stated["return_on"] = None
        draft.questions.pop("return_on", None)


def _lifted(draft: Draft) -> set[str]:
    return {name for name in draft.stated if draft[name] is None and draft.changes(name)}


def _states_a_return(draft: Draft) -> bool:
    """Not the one that the trip has already, which comes along when criteria are posted back."""
    is_new = draft.changes("return_on") or draft.present.get("depart_until")
    return bool(draft.stated.get("return_on") and is_new)


def _names_days(terms: Terms) -> bool:
    return bool(terms.tagged("date") or terms.tagged("range"))


def _count_nights(terms: Terms, draft: Draft) -> None:
    """From "for five nights", or from the dates of the trip that is now given a window."""
    if "return_on" in draft.questions or _states_a_return(draft):
        return
    if "return_on" not in draft.read:
        first, last = draft.present.get("depart_on"), draft.present.get("return_on")
    elif terms.tagged("stay") or not _names_days(terms):
        first, last = draft["depart_on"], draft.read["return_on"]
    else:
        return
    if first and last and first <= last:
        draft.read["nights"] = (last - first).days


def _follow_present_window(terms: Terms, draft: Draft) -> None:
    """Days that are named replace the window. "A day later" and "two more nights" move it."""
    named = draft.read if _names_days(terms) else {}
    leaves, returns = (draft.stated.get(it) or named.get(it) for it in ("depart_on", "return_on"))
    by_weekday = any(it.weekday is not None and not it.day for _, it in terms.tagged("date"))
    if (returns and not leaves and not draft.changes("depart_until")) or by_weekday:
        draft.doubt("depart_on", "depart_on_exactly")
    elif "return_on" in draft.questions and "nights" not in draft.stated:
        draft.ask("nights", "nights")
    elif returns:
        for field in "depart_until", "nights":
            if not draft.changes(field):
                draft.stated[field] = None
    elif draft["depart_on"]:
        if not named:
            _recount_nights(terms, draft)
        _move_window(draft, fixed=bool(named.get("depart_on")))


def _recount_nights(terms: Terms, draft: Draft) -> None:
    """The text was read against the window's first day, and the return that goes with that."""
    read = {**draft.present, **draft.read}
    first = draft["depart_on"] if terms.tagged("stay") else read["depart_on"]
    if first and read["return_on"]:
        draft.read["nights"] = (read["return_on"] - first).days


def _move_window(draft: Draft, *, fixed: bool) -> None:
    first, until = draft["depart_on"], draft.present["depart_until"]
    if draft.read.get("depart_on") and "depart_on" not in draft.stated:
        draft.read["depart_until"] = None if fixed else until + (first - draft.present["depart_on"])
    elif first > until:
        draft.read["depart_until"] = None
    elif not draft.changes("depart_on") and first < draft.today <= until:
        draft.stated["depart_on"] = draft.today  # the days that are left


def check_window(draft: Draft) -> None:
    first, until = draft["depart_on"], draft["depart_until"]
    if not (first and until):
        return
    if until < first:
        draft.ask("depart_until", "window_backwards", first=first, last=until)
    elif (days := (until - first).days + 1) > MAX_DAYS_TO_LEAVE_ON:
        draft.ask("depart_until", "window_too_wide", days=days, most=MAX_DAYS_TO_LEAVE_ON)


def check_nights(draft: Draft, *, staying: bool) -> None:
    """For a trip with a window, or with `nights`."""
    first, last, nights = draft["depart_on"], draft["return_on"], draft["nights"]
    if draft["one_way"] and not staying:
        if nights is not None:
            draft.ask("nights", "one_way")
    elif last and draft["depart_until"] not in (None, first):
        if "depart_on" not in draft.questions:
            draft.ask("return_on", "return_beside_window")
    elif nights is None:
        draft.ask("nights", "nights")
    elif nights < 0:
        draft.read["nights"] = None
        draft.ask("nights", "nights")
    elif nights > MAX_NIGHTS:
        draft.ask("nights", "too_many_nights", nights=nights, most=MAX_NIGHTS)
    elif first and last and last != (counted := first + timedelta(nights)):
        draft.ask("return_on", "return_on_choice", choices=(last, counted))
    elif nights == 0 and staying:
        draft.ask("nights", "no_nights")
