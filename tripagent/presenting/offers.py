"""Flights and stays. What the supplier does not say is left out, never guessed."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

from tripagent.domain.language import Language
from tripagent.domain.offers import Accommodation, Flight, Leg
from tripagent.domain.request import Part
from tripagent.domain.text import one_line
from tripagent.places import airport
from tripagent.presenting.formats import (
    clock,
    counted,
    duration,
    joined,
    moment,
    money,
    number,
    say,
    short_day,
)


@dataclass(frozen=True, slots=True)
class LegView:
    direction: str
    day: str
    origin: str
    destination: str
    origin_name: str
    destination_name: str
    """The airport's full name, or its code if that is not known."""
    departs: str
    arrives: str
    """Like `departs`, local to the airport."""
    day_shift: str
    """Such as "+1 day"; empty for a landing on the day of departure."""
    duration: str
    stops: str
    carrier: str
    """With the flight numbers; empty if neither is known."""


@dataclass(frozen=True, slots=True)
class FlightView:
    part: ClassVar[Part] = "flights"

    heading: str
    legs: tuple[LegView, ...]
    duration: str
    """Of all legs together, as `stops` is."""
    stops: str
    terms: tuple[str, ...]
    """Cabin and fare, bags, refund."""
    price: str
    """Here and on a stay, empty where it is not known."""


@dataclass(frozen=True, slots=True)
class StayView:
    part: ClassVar[Part] = "accommodation"

    heading: str
    name: str
    stars: str
    about: str
    """Stars and neighbourhood; empty if neither is known."""
    dates: str
    size: str
    """Nights and rooms."""
    room: str
    """The kind of room and the board; empty if neither is known."""
    taxes: str
    """Empty unless they are unknown."""
    cancellation: str
    free_cancellation: bool
    price: str


def present_flight(flight: Flight, language: Language, price: str = "") -> FlightView:
    directions = ("outbound", "inbound") if flight.inbound else ("one_way",)
    return FlightView(
        heading=say(language, "flights" if flight.inbound else "flight"),
        legs=tuple(
            _leg(leg, direction, language)
            for leg, direction in zip(flight.legs, directions, strict=True)
        ),
        duration=duration(flight.minutes),
        stops=_stops(flight.stops, language),
        terms=tuple(_fare_terms(flight, language)),
        price=price,
    )


def _leg(leg: Leg, direction: str, language: Language) -> LegView:
    days = (leg.arrives_at.date() - leg.departs_at.date()).days
    sign = "+" if days > 0 else "−"  # Eastward over the date line, a flight lands "yesterday".
    return LegView(
        direction=say(language, direction),
        day=short_day(leg.departs_at.date(), language),
        origin=one_line(leg.origin),
        destination=one_line(leg.destination),
        origin_name=_airport_name(leg.origin),
        destination_name=_airport_name(leg.destination),
        departs=clock(leg.departs_at),
        arrives=clock(leg.arrives_at),
        day_shift=sign + counted(abs(days), "day", language) if days else "",
        duration=duration(leg.minutes),
        stops=_stops(leg.stops, language),
        carrier=one_line(f"{leg.carrier} {', '.join(leg.flight_numbers)}"),
    )


def _airport_name(code: str) -> str:
    known = airport(code)
    return known.name if known else one_line(code)


def _stops(stops: int, language: Language) -> str:
    return counted(stops, "stop", language) if stops else say(language, "direct")


def _fare_terms(flight: Flight, language: Language) -> Iterator[str]:
    cabins = dict.fromkeys(say(language, leg.cabin) for leg in flight.legs)
    yield joined(" / ".join(cabins), flight.fare and say(language, "fare", fare=flight.fare))
    if flight.checked_bags == 0:
        yield say(language, "no_bag")
    elif flight.checked_bags:
        yield counted(flight.checked_bags, "bag", language)
    if flight.refundable and flight.refund_penalty and flight.refund_penalty.amount:
        yield say(language, "refund_penalty", penalty=money(flight.refund_penalty, language))
    elif flight.refundable is not None:
        yield say(language, "refundable" if flight.refundable else "not_refundable")


def present_stay(stay: Accommodation, language: Language, price: str = "") -> StayView:
    stars = _stars(stay.stars, language)
    return StayView(
        heading=say(language, "stay"),
        name=one_line(stay.name),
        stars=stars,
        about=joined(stars, stay.neighborhood),
        dates=f"{short_day(stay.check_in, language)} – {short_day(stay.check_out, language)}",
        size=joined(counted(stay.nights, "night", language), counted(stay.rooms, "room", language)),
        room=joined(stay.room, stay.board),
        taxes="" if stay.taxes_known else say(language, "taxes_unknown"),
        cancellation=_cancellation(stay, language),
        free_cancellation=bool(stay.free_cancellation),
        price=price,
    )


def _stars(stars: float | None, language: Language) -> str:
    if not stars:
        return ""
    phrase = "star_one" if stars == 1 else "star_other"
    return say(language, phrase, count=number(Decimal(str(stars)), language))


def _cancellation(stay: Accommodation, language: Language) -> str:
    if not stay.free_cancellation:
        return say(language, "no_free_cancellation")
    if stay.free_cancellation_until is None:
        return say(language, "free_cancellation")
    deadline = moment(stay.free_cancellation_until, language)
    return say(language, "free_cancellation_until", deadline=deadline)
