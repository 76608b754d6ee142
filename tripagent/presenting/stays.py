"""Stays. Nothing is promised here that the supplier did not promise."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import ClassVar

from tripagent.domain.language import Language
from tripagent.domain.offers import Accommodation
from tripagent.domain.options import StayItem
from tripagent.domain.request import Part, TripRequest
from tripagent.domain.text import one_line
from tripagent.presenting.deadlines import deadline
from tripagent.presenting.formats import (
    added_up,
    counted,
    joined,
    money,
    number,
    say,
    short_day,
    town,
)
from tripagent.presenting.reasons import in_words

_BOARDS = {
    "room only": "room_only",
    "breakfast": "with_breakfast",
    "desayuno": "with_breakfast",
    "breakfast included": "with_breakfast",
    "bed and breakfast": "with_breakfast",
    "half board": "half_board",
    "full board": "full_board",
    "all inclusive": "all_inclusive",
}
"""The trade's own terms, which suppliers give in English whatever the traveller's language."""
_SPEAK_OF_BREAKFAST = ("room only", "solo alojamiento", "breakfast", "desayuno")


@dataclass(frozen=True, slots=True, kw_only=True)
class StayView:
    """A text is empty where there is nothing to say."""

    part: ClassVar[Part] = "accommodation"

    heading: str
    """Names the city on a trip of several legs."""
    name: str
    town: str
    stars: str
    about: str
    """Stars and neighbourhood."""
    address: str
    dates: str
    size: str
    """Nights and rooms."""
    room: str
    """The kind of room and its meals."""
    dormitory: str
    taxes: str
    """Only if they are unknown."""
    cancellation: str
    free_cancellation: bool | None
    conditions_heading: str
    conditions: tuple[str, ...]
    """The property's own, in its supplier's words."""
    price: str = ""
    distance: str = ""
    fees: str = ""
    """What is due at the property and is in no price."""

    @property
    def whereabouts(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.about, self.address, self.distance)))

    @property
    def cautions(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.dormitory, self.fees, self.taxes)))


def present_stay(stay: Accommodation, request: TripRequest, language: Language) -> StayView:
    stars = _stars(stay.stars, language)
    # With flexible dates, the one stay that was asked for may end on another day.
    asked = request.stays[0] if len(request.stays) == 1 else request.stay_until(stay.check_out)
    city = town(asked.place, language) if asked else ""
    rooms = None if stay.shared else counted(stay.rooms, "room", language)
    return StayView(
        heading=say(language, "stay_in" if request.by_legs and city else "stay", town=city),
        name=one_line(stay.name),
        town=city,
        stars=stars,
        about=joined(stars, stay.neighborhood),
        address=one_line(stay.address or ""),
        dates=f"{short_day(stay.check_in, language)} – {short_day(stay.check_out, language)}",
        size=joined(counted(stay.nights, "night", language), rooms),
        room=joined(stay.room, *_meals(stay, language)),
        dormitory=say(language, "dormitory") if stay.shared else "",
        taxes="" if stay.taxes_known else say(language, "taxes_unknown"),
        cancellation=_cancellation(stay, request, language),
        free_cancellation=stay.free_cancellation,
        conditions_heading=say(language, "conditions"),
        conditions=each_once(stay.conditions),
    )


def present_priced_stay(item: StayItem, request: TripRequest, language: Language) -> StayView:
    on_top = added_up(item.due_on_top, language)
    return replace(
        present_stay(item.offer, request, language),
        price=money(item.price, language),
        distance=_distance(item, language),
        fees=on_top and say(language, "due_on_top", amount=on_top),
    )


def each_once(conditions: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(one_line, conditions))))


def _stars(stars: float | None, language: Language) -> str:
    if not stars:
        return ""
    phrase = "star_one" if stars == 1 else "star_other"
    return say(language, phrase, count=number(Decimal(str(stars)), language))


def _meals(stay: Accommodation, language: Language) -> tuple[str | None, str | None]:
    """The board, and whether there is breakfast unless the board says so."""
    term = one_line(stay.board or "").casefold()
    board = say(language, _BOARDS[term]) if term in _BOARDS else stay.board
    if stay.breakfast is False and _BOARDS.get(term) == "with_breakfast":
        return say(language, "breakfast_for_some"), None
    if stay.breakfast is None or any(words in term for words in _SPEAK_OF_BREAKFAST):
        return board, None
    return board, say(language, "with_breakfast" if stay.breakfast else "no_breakfast")


def _distance(item: StayItem, language: Language) -> str:
    if item.distance_km is None or item.distance_from is None:
        return ""
    km = number(Decimal(f"{max(item.distance_km, 0.1):.1f}"), language)
    return say(language, "distance", km=km, place=one_line(in_words(item.distance_from, language)))


def _cancellation(stay: Accommodation, request: TripRequest, language: Language) -> str:
    if stay.free_cancellation is None:
        return say(language, "cancellation_unstated")
    if not stay.free_cancellation:
        return say(language, "no_free_cancellation")
    if stay.free_cancellation_until is None:
        return say(language, "free_cancellation")
    until = deadline(stay.free_cancellation_until, request, language)
    return say(language, "free_cancellation_until", deadline=until)
