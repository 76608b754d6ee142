"""What was understood, so that the traveller can spot a misreading."""

from collections.abc import Iterator
from dataclasses import dataclass

from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.request import Place, TripRequest
from tripagent.domain.text import one_line
from tripagent.locales.phrasebook import LOCALES, listed
from tripagent.presenting.formats import counted, long_day, money, say, short_day

_BUDGETS = ("total_budget", "flight_budget", "accommodation_budget", "nightly_budget")


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    value: str


@dataclass(frozen=True, slots=True)
class RequestView:
    title: str
    """Such as "Seoul → Tokyo"."""
    destination: str
    dates: str
    party: str
    facts: tuple[Fact, ...]
    """Everything that the search was held to."""


def present_request(request: TripRequest, language: Language) -> RequestView:
    destination = one_line(request.destination.name)
    origin = request.origin if request.wants_flights else None
    days = filter(None, (request.depart_on, request.return_on))
    facts = (*_journey(request, language), *_limits(request, language))
    return RequestView(
        title=f"{one_line(origin.name)} → {destination}" if origin else destination,
        destination=destination,
        dates=" – ".join(short_day(day, language) for day in days),
        party=_party(request, language),
        facts=tuple(Fact(say(language, label), one_line(value)) for label, value in facts),
    )


def _journey(request: TripRequest, language: Language) -> Iterator[tuple[str, str]]:
    flying = request.wants_flights
    if flying and request.origin:
        yield "from", _place(request.origin, language, with_airports=True)
    yield "to" if flying else "where", _place(request.destination, language, with_airports=flying)
    yield "departure" if flying else "check_in", long_day(request.depart_on, language)
    if request.return_on:
        flying_home = flying and not request.one_way
        yield "return" if flying_home else "check_out", long_day(request.return_on, language)
    yield "travellers", _party(request, language)
    yield "looking_for", say(language, _parts(request))


def _parts(request: TripRequest) -> str:
    if not request.wants_flights:
        return "stay_only"
    flights = "one_way" if request.one_way or not request.return_on else "round_trip"
    return f"{flights}_and_stay" if request.wants_accommodation else f"{flights}_only"


def _limits(request: TripRequest, language: Language) -> Iterator[tuple[str, str]]:
    if request.wants_flights:
        yield "cabin", say(language, request.cabin)
        if request.max_stops == 0:
            yield "stops", say(language, "direct_only")
        elif request.max_stops:
            stops = counted(request.max_stops, "stop", language)
            yield "stops", say(language, "up_to", limit=stops)
    if request.wants_accommodation and request.min_stars:
        stars = counted(request.min_stars, "star", language)
        yield "category", say(language, "at_least", limit=stars)
    for budget in _BUDGETS:
        if (amount := getattr(request, budget)) is not None:
            limit = money(Money(amount=amount, currency=request.currency), language)
            yield budget, say(language, "up_to", limit=limit)
    if request.wishes:
        yield "wishes", request.wishes


def _place(place: Place, language: Language, *, with_airports: bool) -> str:
    country = LOCALES[language].territories.get(place.country, place.country)
    airports = f" ({', '.join(place.airports)})" if with_airports and place.airports else ""
    return f"{place.name}, {country}{airports}"


def _party(request: TripRequest, language: Language) -> str:
    adults = counted(request.adults, "adult", language)
    if not request.children:
        return adults
    children = counted(request.children, "child", language)
    if request.child_ages:
        phrase = "aged_one" if request.child_ages == (1,) else "aged_other"
        ages = listed(request.child_ages, language)
        children = say(language, phrase, children=children, ages=ages)
    return say(language, "party", adults=adults, children=children)
