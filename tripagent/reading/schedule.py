"""Which dates are the departure and the return, and which days they mean."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from tripagent.domain.criteria import FIRST_DAY, LAST_DAY
from tripagent.places import centre, distance_km
from tripagent.reading.calendar_days import day_comes_first, readings
from tripagent.reading.dates import Length, When, consecutive
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Pattern, Terms

_GAP = "[^boundary date range leave back start arrive event]"
_BACK = Pattern(
    f"back (?! comma | from (range | date)) {_GAP}* | until the? | homeward place on? the?"
    " | (?<! a) return_fare [on for is colon]* the?"
)
_BACK_AFTER = Pattern("(open | [is for] [my the]?) back | comma? vague stay")
_RETURN_FARE = Pattern("return_fare flight? [on for is colon]* the?")
_OUT = Pattern(f"[leave start] {_GAP}* | [from go fly] on? the?")
_ARRIVAL = Pattern(f"arrive {_GAP}*")
_EVENT = Pattern("event [^boundary comma date range leave back start arrive fly go from]*")
_VAGUE = Pattern("vague [on of]? the? | shift")
_VAGUE_AFTER = Pattern("vague ($ | [pause which]) | (comma? or in? | [in of]) month")
_LOOSE_MONTH = Pattern("[in of for] month=month | month=month [from between colon comma]")
_SOME_TIME = Pattern(
    "[in for to] month | [weeks_ahead months_ahead] | which trip | trip which | shift or"
)
_DEADLINE = Pattern("deadline on? the?")
_MOVED = Pattern("move [^pause back leave]*")
_LEAVING_ONLY = Pattern("[leave start arrive] [^pause back piece]*")
_SAME_DAY = Pattern("same_day")
_ROUND_TRIP = Pattern("round_trip")
_AND = Pattern("and the?")
_FLEXIBLE = Pattern("between the?")
OVERNIGHT_KM = 3000
"""A longer flight may well land on the day after it leaves."""
LONGEST_ROLL = timedelta(270)
"""A return that is earlier in the year than the departure is next year's, unless it is this far."""


@dataclass(frozen=True)
class Mention:
    when: When
    cue: str | None
    at: int
    vague: bool = False


def read_schedule(terms: Terms, draft: Draft, *, day_first: bool | None) -> None:
    out, back = _choose(terms, draft)
    written = [when for _, when in terms.tagged("date")]
    written += [when for _, pair in terms.tagged("range") for when in pair]
    calendar = _Calendar(terms, draft, day_comes_first(written, day_first))
    if out and back and draft.read.get("one_way") and "accommodation" not in draft.criteria().parts:
        if out.at == back.at:  # "one way, between 3 and 5 May"
            out, back = replace(out, vague=True), None
        else:
            draft.doubt("one_way", "one_way")
    if out:
        calendar.depart(_with_month(out, back, terms, written), back)
    if back:
        calendar.come_back(back)
    elif out and draft.present and draft["depart_on"] and _MOVED.precedes(terms, out.at):
        moved_by = (draft["depart_on"] - draft.present["depart_on"]).days
        draft.read["return_on"] = _moved(draft.present["return_on"], moved_by)
    _shift(terms, draft, back_is_given=back is not None)
    _count_nights(terms, draft, back_is_given=back is not None)
    if draft.present and not (out or back) and _SOME_TIME.occurs(terms):
        draft.doubt("depart_on", "depart_on_exactly")
    elif out and draft.read.get("depart_on"):
        _doubt_departure(terms, out, draft)


def _doubt_departure(terms: Terms, out: Mention, draft: Draft) -> None:
    """A day on which to be there is not always the day on which to leave."""
    day, origin, destination = draft["depart_on"], draft["origin"], draft["destination"]
    far = origin and destination and distance_km(centre(origin), centre(destination)) > OVERNIGHT_KM
    # "A return flight on 3 May" may name either leg.
    either_leg = _RETURN_FARE.precedes(terms, out.at) and not draft["return_on"]
    if _DEADLINE.precedes(terms, out.at) or either_leg:
        draft.doubt("depart_on", "depart_on_exactly")
    elif out.cue == "arrival" and far:
        draft.doubt("depart_on", "depart_on_choice", choices=(_moved(day, -1), day))


def _with_month(out: Mention, back: Mention | None, terms: Terms, written: list[When]) -> Mention:
    """In "In May, from the 3rd to the 8th", the month stands apart from its days."""
    when = out.when
    if not when.day or when.month or (back and back.when.month):
        return out
    months = {bound["month"] for _, _, bound in _LOOSE_MONTH.matches(terms)}
    months |= {other.month for other in written if other.month}
    if not months:
        return out
    counted = when.months_ahead is not None or (back and back.when.months_ahead is not None)
    if len(months) > 1 or counted:
        return replace(out, vague=len(months) > 1)
    return replace(out, when=replace(when, month=months.pop()))


def _cue(terms: Terms, at: int) -> str | None:
    if _BACK.precedes(terms, at) or _BACK_AFTER.follows(terms, at):
        return "back"
    if _RETURN_FARE.precedes(terms, at) and _ROUND_TRIP.occurs(terms):
        return "back"
    for cue, pattern in ("event", _EVENT), ("out", _OUT), ("arrival", _ARRIVAL):
        if pattern.precedes(terms, at):
            return cue
    return None


def _is_vague(terms: Terms, at: int) -> bool:
    """As in "before 5 May" and "the Thursday before"."""
    return _VAGUE.precedes(terms, at) or _VAGUE_AFTER.follows(terms, at)


def _choose(terms: Terms, draft: Draft) -> tuple[Mention | None, Mention | None]:
    """The departure and the return, among all the dates in the text."""
    singles = [
        Mention(when, _cue(terms, at), at, _is_vague(terms, at))
        for at, when in terms.tagged("date")
    ]
    ranges = [(at, pair) for at, pair in terms.tagged("range")]
    cues = {single.cue for single in singles}
    travelled = [it for it in ranges if _cue(terms, it[0]) != "event"]
    ranges = travelled if travelled or (len(singles) > 1 and "back" in cues) else ranges
    if ranges and not {"out", "back"} <= cues:
        at, (first, last) = ranges[0]
        vague = len({pair for _, pair in ranges}) > 1 or _VAGUE.precedes(terms, at)
        others = [it for it in singles if it.cue == "back" and it.when != last]
        if others:  # "leaving 3-5 May, back on the 12th" gives a window for leaving
            return Mention(first, "out", at, vague=True), others[0]
        if "out" in cues and _cue(terms, at) == "back":
            return next(it for it in singles if it.cue == "out"), Mention(last, "back", at, True)
        return Mention(first, "out", at, vague), Mention(last, "back", at, vague)
    if len(singles) > 1:  # beside other dates, the wedding's and a bare "today" are just talk
        singles = [it for it in singles if it.cue != "event"] or singles
        talk = [it for it in singles if it.when.days_ahead == 0 and it.cue is None]
        rest = [it for it in singles if it not in talk[:1]]
        singles = rest if any(it.cue == "out" for it in rest) or len(rest) > 1 else singles
    return _pair(terms, singles, one_way=draft.says("one_way"))


def _pair(
    terms: Terms, singles: list[Mention], one_way: bool
) -> tuple[Mention | None, Mention | None]:
    distinct = list({(it.when, it.cue == "back"): it for it in reversed(singles)}.values())[::-1]
    backs = [it for it in distinct if it.cue == "back"]
    outs = [it for it in distinct if it.cue != "back"]
    if outs and outs[0].cue != "arrival":  # the day on which a flight lands is not the return
        outs = [it for it in outs if it.cue != "arrival"]
    if one_way and not outs:  # "one way back to Lima on 3 May"
        outs, backs = backs, []
    if len(outs) == 2 and not backs and not one_way:
        first, second = outs
        # "Friday and Saturday" may be two nights, or the first and the last day.
        nights = _AND.fills(terms, first.at + 1, second.at) and consecutive(first.when, second.when)
        return first, replace(second, vague=second.vague or nights)
    outs = [it for it in outs if it.cue] or outs
    return _only(outs), _only(backs)


def _only(mentions: list[Mention]) -> Mention | None:
    if len(mentions) > 1:
        return replace(mentions[0], when=replace(mentions[0].when, otherwise=mentions[1].when))
    return mentions[0] if mentions else None


class _Calendar:
    def __init__(self, terms: Terms, draft: Draft, day_first: bool | None) -> None:
        self._terms, self._draft, self._day_first = terms, draft, day_first

    def _readings(self, when: When, start: date) -> tuple[date, ...]:
        return readings(when, self._draft.today, start, self._day_first)

    def depart(self, out: Mention, back: Mention | None) -> None:
        days = self._readings(out.when, self._start("depart_on", out.when, self._draft.today))
        if back and (counted := self._counted_back(out.when, back.when)) is not None:
            days, out = counted, replace(out, vague=out.vague or not counted)
        self._decide("depart_on", out, days)

    def _counted_back(self, out: When, back: When) -> tuple[date, ...] | None:
        """In "7 to 14 May 2027", the departure takes its month and year from the return."""
        lacks_month = out.month is None and (back.month or back.months_ahead is not None)
        lacks_year = out.year is None and (back.year or back.years_ahead is not None)
        if not out.day or out.months_ahead is not None or not (lacks_month or lacks_year):
            return None
        if out.month and not back.month:  # "March 7th to 9th, 2027"
            return self._readings(replace(out, year=back.year), self._draft.today)
        last = self._readings(back, self._draft.today)
        if len(last) != 1:
            return None if out.month else ()
        if out.month:
            return self._readings(out, last[0] - timedelta(364))
        if out.day <= last[0].day:
            days = self._readings(out, last[0].replace(day=1))
        else:
            days = self._readings(out, (last[0].replace(day=1) - timedelta(1)).replace(day=1))
        # On 10 May, "7 to 14 May" is next year's, as it would be with both months written.
        if days and days[0] < self._draft.today and back.month and not lacks_year:
            return self._readings(replace(out, month=days[0].month), self._draft.today)
        return days

    def come_back(self, back: Mention) -> None:
        draft = self._draft
        departure = draft["depart_on"]
        if departure is None and "depart_on" in draft.questions and not back.when.month:
            return  # "the 12th" of a month that is itself in doubt
        start = self._start("return_on", back.when, departure or draft.today)
        days = self._readings(back.when, start)
        if departure and back.when.year is None and days and days[0] - departure > LONGEST_ROLL:
            days = self._readings(back.when, departure - timedelta(365) + LONGEST_ROLL)
        if departure == draft.today and back.when.which is None and back.when.day is None:
            days = days[-1:]
        self._decide("return_on", back, days)

    def _start(self, field: str, when: When, earliest: date) -> date:
        """In a refinement, "the 8th" and "Sunday" are those nearest to the present date."""
        present: date | None = self._draft.present.get(field)
        if present is None or when.month or when.which:
            return earliest
        if until := self._draft.present.get("depart_until"):  # to the middle of a window
            present += (until - self._draft.present["depart_on"]) / 2
        return max(earliest, present - timedelta(15 if when.day else 4))

    def _decide(self, field: str, mention: Mention, days: tuple[date, ...]) -> None:
        draft, weekday = self._draft, mention.when.weekday
        later = timedelta(mention.when.days_later)
        if mention.vague:
            draft.doubt(field, f"{field}_exactly")
        elif not days:
            draft.doubt(field, "no_such_day", text=self._terms.quote(mention.at))
        elif len(days) > 1:
            draft.doubt(field, f"{field}_choice", choices=tuple(day + later for day in days))
        elif weekday is not None and days[0].weekday() != weekday:
            nearest = days[0] + timedelta((weekday - days[0].weekday() + 3) % 7 - 3)
            draft.doubt(field, f"{field}_choice", choices=tuple(sorted((days[0], nearest))))
        else:
            draft.read[field] = min(LAST_DAY, days[0] + later)


def _moved(day: date | None, days: int) -> date | None:
    return day and max(FIRST_DAY, min(LAST_DAY, day + timedelta(days)))


def _shift(terms: Terms, draft: Draft, back_is_given: bool) -> None:
    """Reads "back a week later" and, in a refinement, "a day later" and "two more nights"."""
    for at, days in dict(terms.tagged("shift")[:2]).items():
        homeward = _BACK.precedes(terms, at)
        if not draft.present or ("depart_on" in draft.read and not terms.tagged("shift")[1:]):
            if days > 0 and not back_is_given and not _ARRIVAL.precedes(terms, at):
                draft.read["return_on"] = _moved(draft["depart_on"], days)
            continue
        if not homeward:
            draft.read["depart_on"] = _moved(draft.present["depart_on"], days)
        if (homeward or not _LEAVING_ONLY.precedes(terms, at)) and not back_is_given:
            draft.read["return_on"] = _moved(draft.present["return_on"], days)
    if draft.present and not back_is_given:
        for _, nights in terms.tagged("extension")[:1]:
            draft.read["return_on"] = _moved(draft["return_on"], nights)
    if _SAME_DAY.occurs(terms) and not back_is_given and not terms.tagged("stay"):
        draft.read["return_on"] = draft["depart_on"]


def _count_nights(terms: Terms, draft: Draft, back_is_given: bool) -> None:
    stays: list[Length] = list(dict.fromkeys(stay for _, stay in terms.tagged("stay")))
    stays = [stay for stay in stays if not stay.in_days] or stays
    if not stays:
        return
    stay, departure = stays[0], draft["depart_on"]
    clear = stay.exact and len(stays) == 1
    # A room for three days is three nights; a trip of three days may be two.
    certain = not stay.in_days or draft["include"] == ("accommodation",)
    if back_is_given and departure and draft["return_on"]:
        spare = (draft["return_on"] - departure).days - stay.nights
        if clear and abs(spare) > 1:
            ends = draft["return_on"], _moved(departure, stay.nights)
            if any(_FLEXIBLE.precedes(terms, at) for at, _ in terms.tagged("range")):
                draft.doubt("depart_on", "depart_on_exactly")
            draft.doubt("return_on", "return_on_choice", choices=ends)
    elif back_is_given:
        if clear and certain and "depart_on" not in draft.questions:
            draft.read["depart_on"] = _moved(draft["return_on"], -stay.nights)
    elif departure and not clear:
        draft.doubt("return_on", "return_on_exactly")
    elif departure and not certain:
        ends = _moved(departure, stay.nights - 1), _moved(departure, stay.nights)
        draft.doubt("return_on", "return_on_choice", choices=ends)
    elif departure:
        draft.read["return_on"] = _moved(departure, stay.nights)
