"""Flights. What the supplier does not say is said to be unstated, and never guessed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from itertools import zip_longest
from typing import ClassVar

from tripagent.domain.language import Language
from tripagent.domain.offers import Flight, Leg, Segment
from tripagent.domain.request import Part, TripRequest
from tripagent.domain.text import one_line
from tripagent.places import airport, airport_name, city_of
from tripagent.presenting.formats import (
    brief_day,
    clock,
    counted,
    duration,
    joined,
    money,
    say,
    short_day,
    town,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Hop:
    """From a take-off to a landing: what a leg and a segment have in common."""

    origin: str
    destination: str
    origin_name: str
    destination_name: str
    """The airport's full name, or its code if that is not known."""
    departs: str
    arrives: str
    """Like `departs`, local to the airport."""
    day_shift: str
    """Such as "+1 day"; empty for a landing on the day of the take-off."""
    duration: str
    carrier: str
    """With the flight numbers; empty if neither is known."""


@dataclass(frozen=True, slots=True, kw_only=True)
class SegmentView(Hop):
    day: str
    """Empty if it leaves on the day that its leg does."""
    connection: str
    """Where and how long one then waits; empty for the last."""
    changes_airport: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class LegView(Hop):
    direction: str
    """Such as "Outbound" or, on a trip of several legs, "London → Paris"."""
    day: str
    stops: str
    segments: tuple[SegmentView, ...]
    """Empty unless there is a connection that the supplier tells of."""
    caution: str
    """Empty unless one of its connections changes airport. Likewise on a flight."""


@dataclass(frozen=True, slots=True)
class FlightView:
    part: ClassVar[Part] = "flights"

    heading: str
    legs: tuple[LegView, ...]
    duration: str
    """Of all legs together, as `stops` is."""
    stops: str
    caution: str
    terms: tuple[str, ...]
    """Cabin and fare, bags, refund."""
    price: str
    """Empty where it is not known."""


def present_flight(
    flight: Flight, request: TripRequest, language: Language, price: str = ""
) -> FlightView:
    directions = _directions(flight, request, language)
    legs = tuple(_leg(*each, language) for each in zip(flight.legs, directions, strict=True))
    return FlightView(
        heading=say(language, "flights" if flight.inbound else "flight"),
        legs=legs,
        duration=duration(flight.minutes),
        stops=_all_stops(flight, language),
        caution=next((leg.caution for leg in legs if leg.caution), ""),
        terms=(_fare(flight, language), _bags(flight, language), _refund(flight, language)),
        price=price,
    )


def _directions(flight: Flight, request: TripRequest, language: Language) -> Iterator[str]:
    if request.by_legs:
        for journey in request.journeys:
            yield f"{town(journey.origin, language)} → {town(journey.destination, language)}"
    else:
        for direction in ("outbound", "inbound") if flight.inbound else ("one_way",):
            yield say(language, direction)


def _leg(leg: Leg, direction: str, language: Language) -> LegView:
    connected = leg.segments if len(leg.segments) > 1 else ()
    return LegView(
        **_hop(leg, language),
        carrier=_carrier(leg, language),
        direction=direction,
        day=short_day(leg.departs_at.date(), language),
        stops=_stops(leg.stops, language),
        segments=tuple(
            _segment(segment, onward, leg, language)
            for segment, onward in zip_longest(connected, connected[1:])
        ),
        caution=say(language, "airport_change") if leg.airport_changes else "",
    )


def _segment(segment: Segment, onward: Segment | None, leg: Leg, language: Language) -> SegmentView:
    day = segment.departs_at.date()
    return SegmentView(
        **_hop(segment, language),
        carrier=one_line(f"{segment.carrier} {segment.flight_number or ''}"),
        day="" if day == leg.departs_at.date() else brief_day(day, language),
        connection=_connection(segment, onward, language) if onward else "",
        changes_airport=onward is not None and onward.origin != segment.destination,
    )


def _hop(flown: Leg | Segment, language: Language) -> dict[str, str]:
    days = (flown.arrives_at.date() - flown.departs_at.date()).days
    sign = "+" if days > 0 else "−"  # Eastward over the date line, a flight lands "yesterday".
    return {
        "origin": one_line(flown.origin),
        "destination": one_line(flown.destination),
        "origin_name": _airport_name(flown.origin, language),
        "destination_name": _airport_name(flown.destination, language),
        "departs": clock(flown.departs_at),
        "arrives": clock(flown.arrives_at),
        "day_shift": sign + counted(abs(days), "day", language) if days else "",
        "duration": _between(flown.departs_at, flown.arrives_at),
    }


def _carrier(leg: Leg, language: Language) -> str:
    """Of a leg whose segments are listed, only what they do not say themselves."""
    if len(leg.segments) > 1:
        return "" if all(each.carrier for each in leg.segments) else one_line(leg.carrier)
    numbers = leg.flight_numbers or [each.flight_number or "" for each in leg.segments]
    flown_by = leg.segments[0].carrier if leg.segments else ""
    seller = leg.carrier or flown_by
    other = "" if flown_by in seller else say(language, "operated_by", airline=flown_by)
    return joined(f"{seller} {', '.join(numbers)}".strip(), other)


def _connection(landed: Segment, onward: Segment, language: Language) -> str:
    phrase = "connection" if landed.destination == onward.origin else "connection_elsewhere"
    return say(
        language,
        phrase,
        landing=_town_and_code(landed.destination, language),
        leaving=_town_and_code(onward.origin, language),
        time=_between(landed.arrives_at, onward.departs_at),
    )


def _between(start: datetime, end: datetime) -> str:
    # Timestamps, since two times in one zone subtract by the wall clock.
    return duration(round((end.timestamp() - start.timestamp()) / 60))


@lru_cache(1024)
def _town_and_code(code: str, language: Language) -> str:
    city = city_of(code)
    return f"{town(city, language)} ({one_line(code)})" if city else one_line(code)


def _airport_name(code: str, language: Language) -> str:
    known = airport(code)
    return airport_name(known, language) if known else one_line(code)


def _stops(stops: int, language: Language) -> str:
    return counted(stops, "stop", language) if stops else say(language, "direct")


def _all_stops(flight: Flight, language: Language) -> str:
    stops, is_spread = _stops(flight.stops, language), sum(leg.stops > 0 for leg in flight.legs) > 1
    return say(language, "in_all", count=stops) if is_spread else stops


def _fare(flight: Flight, language: Language) -> str:
    cabins = dict.fromkeys(say(language, leg.cabin) for leg in flight.legs)
    return joined(" / ".join(cabins), flight.fare and say(language, "fare", fare=flight.fare))


def _bags(flight: Flight, language: Language) -> str:
    if not flight.checked_bags:
        return say(language, "bags_unstated" if flight.checked_bags is None else "no_bag")
    bags = counted(flight.checked_bags, "bag", language)
    if not flight.added_bags:
        return bags
    added = counted(flight.added_bags, "added", language)
    if flight.added_bag_kg:
        added = say(language, "of_weight", added=added, kg=flight.added_bag_kg)
    return say(language, "with_added", bags=bags, added=added)


def _refund(flight: Flight, language: Language) -> str:
    if not flight.refundable:
        return say(language, "refund_unstated" if flight.refundable is None else "not_refundable")
    if flight.refund_penalty is None:
        return say(language, "refund_penalty_unstated")
    if flight.refund_penalty.amount:
        return say(language, "refund_penalty", penalty=money(flight.refund_penalty, language))
    return say(language, "refundable")
