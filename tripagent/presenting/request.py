"""What was understood, so that the traveller can spot a misreading."""

from collections.abc import Iterator
from dataclasses import dataclass

from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.request import Party, Place, TripRequest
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
    origin = request.origin
    days = filter(None, (request.depart_on, request.return_on))
    facts = (*_route(request, language), *_limits(request, language))
    return RequestView(
        title=f"{one_line(origin.name)} → {destination}" if origin else destination,
        destination=destination,
        dates=" – ".join(short_day(day, language) for day in days),
        party=_party(request.party, language),
        facts=tuple(Fact(say(language, label), one_line(value)) for label, value in facts),
    )


def _route(request: TripRequest, language: Language) -> Iterator[tuple[str, str]]:
    flying = bool(request.journeys)
    if request.origin:
        yield "from", _place(request.origin, language, with_airports=True)
    yield "to" if flying else "where", _place(request.destination, language, with_airports=flying)
    yield "departure" if flying else "check_in", long_day(request.depart_on, language)
    if request.return_on:
        yield "return" if request.flies_home else "check_out", long_day(request.return_on, language)
    yield "travellers", _party(request.party, language)
    yield "looking_for", say(language, _parts(request))


def _parts(request: TripRequest) -> str:
    if not request.journeys:
        return "stay_only"
    flights = "one_way" if request.one_way else "round_trip"
    return f"{flights}_and_stay" if request.stays else f"{flights}_only"


def _limits(request: TripRequest, language: Language) -> Iterator[tuple[str, str]]:
    limits = request.limits
    if request.journeys:
        yield "cabin", say(language, limits.cabin)
        if limits.max_stops == 0:
            yield "stops", say(language, "direct_only")
        elif limits.max_stops:
            stops = counted(limits.max_stops, "stop", language)
            yield "stops", say(language, "up_to", limit=stops)
    if request.stays and limits.min_stars:
        stars = counted(limits.min_stars, "star", language)
        yield "category", say(language, "at_least", limit=stars)
    for budget in _BUDGETS:
        if (amount := getattr(limits, budget)) is not None:
            limit = money(Money(amount=amount, currency=request.currency), language)
            yield budget, say(language, "up_to", limit=limit)
    if request.wishes:
        yield "wishes", request.wishes


def _place(place: Place, language: Language, *, with_airports: bool) -> str:
    country = LOCALES[language].territories.get(place.country, place.country)
    airports = f" ({', '.join(place.airports)})" if with_airports and place.airports else ""
    return f"{place.name}, {country}{airports}"


def _party(party: Party, language: Language) -> str:
    adults = counted(party.adults, "adult", language)
    if not party.children:
        return adults
    children = counted(party.children, "child", language)
    if party.child_ages:
        phrase = "aged_one" if party.child_ages == (1,) else "aged_other"
        ages = listed(party.child_ages, language)
        children = say(language, phrase, children=children, ages=ages)
    return say(language, "party", adults=adults, children=children)
