"""The limits of a request in words, each with the key of its label."""

from collections.abc import Iterator
from decimal import Decimal

from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.request import Limits, Near, Times, TripRequest
from tripagent.locales.phrasebook import listed
from tripagent.presenting.formats import clock, counted, number, say

_BUDGETS = ("total_budget", "flight_budget", "accommodation_budget", "nightly_budget")


def limits_in_words(request: TripRequest, language: Language) -> Iterator[tuple[str, str]]:
    limits = request.limits
    if request.journeys:
        yield from _of_flights(limits, language)
    if request.stays:
        yield from _of_stays(limits, language)
    for budget in _BUDGETS:
        if (amount := getattr(limits, budget)) is not None:
            limit = Money(amount=amount, currency=request.currency)
            yield budget, say(language, "up_to", limit=limit)
    if request.assistance:
        yield "assistance", request.assistance
    if request.wishes:
        yield "wishes", request.wishes


def times_in_words(times: Times | None, language: Language) -> str:
    """Empty if any time will do."""
    stated = {name: clock(at) for name, at in times or () if at is not None}
    phrases = list(stated)
    if {"leave_after", "leave_before"} <= stated.keys():
        phrases[:2] = ["leave_between"]
    return ", ".join(say(language, phrase, **stated) for phrase in phrases).capitalize()


def _of_flights(limits: Limits, language: Language) -> Iterator[tuple[str, str]]:
    yield "cabin", say(language, limits.cabin)
    if limits.max_stops == 0:
        yield "stops", say(language, "direct_only")
    elif limits.max_stops:
        yield "stops", say(language, "up_to", limit=counted(limits.max_stops, "stop", language))
    if limits.checked_bags == 0:
        yield "bags", say(language, "not_required")
    elif limits.checked_bags:
        yield "bags", say(language, "at_least", limit=counted(limits.checked_bags, "bag", language))
    yield from _demanded(limits, "refundable_fare", language)
    if limits.airlines:
        yield "airlines", say(language, "only", these=listed(limits.airlines, language, "or"))
    if limits.not_airlines:
        yield "not_airlines", listed(limits.not_airlines, language)


def _of_stays(limits: Limits, language: Language) -> Iterator[tuple[str, str]]:
    if limits.hotel:
        yield "hotel", limits.hotel
    if limits.near:
        yield "near", _near(limits.near, language)
    if limits.min_stars:
        stars = counted(limits.min_stars, "star", language)
        yield "category", say(language, "at_least", limit=stars)
    if limits.rooms:
        yield "rooms", counted(limits.rooms, "room", language)
    if limits.shared_room is not None:
        yield "shared_room", say(language, "will_do" if limits.shared_room else "will_not_do")
    yield from _demanded(limits, "breakfast", language)
    yield from _demanded(limits, "free_cancellation", language)


def _demanded(limits: Limits, limit: str, language: Language) -> Iterator[tuple[str, str]]:
    if (demanded := getattr(limits, limit)) is not None:
        yield limit, say(language, "required" if demanded else "not_required")


def _near(near: Near, language: Language) -> str:
    position = "" if near.latitude is None else f"{near.latitude}, {near.longitude}"
    place = f"{near.name} ({position})" if near.name and position else near.name or position
    km = number(Decimal(str(near.km)), language)
    return say(language, "within", place=place or say(language, "the_centre"), km=km)
