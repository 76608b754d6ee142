"""What was understood, so that the traveller can spot a misreading."""

from collections.abc import Iterator
from dataclasses import dataclass

from tripagent.domain.language import Language
from tripagent.domain.options import TripOption
from tripagent.domain.request import Party, Place, Stay, TripRequest
from tripagent.domain.text import one_line
from tripagent.locales.phrasebook import LOCALES, listed
from tripagent.presenting.formats import counted, joined, long_day, say, short_day, town
from tripagent.presenting.limits import limits_in_words, times_in_words


@dataclass(frozen=True, slots=True)
class Fact:
    label: str
    value: str


@dataclass(frozen=True, slots=True)
class RequestView:
    title: str
    """Such as "Seoul → Tokyo"."""
    dates: str
    party: str
    facts: tuple[Fact, ...]
    """Everything that the search was held to."""


def present_request(
    request: TripRequest, language: Language, chosen: TripOption | None = None
) -> RequestView:
    """A `chosen` option settles flexible `dates`. The facts remain those that were asked for."""
    party = _party(request.party, language)
    route = _legs(request, language) if request.by_legs else _route(request, language)
    others = (
        ("travellers", party),
        ("looking_for", say(language, _parts(request))),
        *limits_in_words(request, language),
    )
    return RequestView(
        title=trip_title(request, language),
        dates=_dates(chosen.dated(request) if chosen else request, language),
        party=party,
        facts=(*route, *(_fact(label, value, language) for label, value in others)),
    )


def trip_title(request: TripRequest, language: Language) -> str:
    """Such as "Zurich → London → Paris". A comma marks a stretch that is not flown."""
    if not request.journeys:
        return ", ".join(town(stay.place, language) for stay in request.stays)
    stretches: list[list[str]] = []
    for journey in request.journeys if request.by_legs else request.journeys[:1]:
        origin = town(journey.origin, language)
        if not stretches or stretches[-1][-1] != origin:
            stretches.append([origin])
        stretches[-1].append(town(journey.destination, language))
    return ", ".join(" → ".join(towns) for towns in stretches)


def _dates(request: TripRequest, language: Language) -> str:
    if not request.spare_days:
        days = dict.fromkeys(filter(None, (request.depart_on, request.return_on)))
        return " – ".join(short_day(day, language) for day in days)
    first, last = (short_day(day, language) for day in (request.depart_on, request.depart_until))
    return joined(say(language, "starting", first=first, last=last), _length(request, language))


def _length(request: TripRequest, language: Language) -> str:
    if request.return_on is None:
        return ""
    nights = (request.return_on - request.depart_on).days
    return counted(nights, "night", language) if nights else say(language, "day_trip")


def _route(request: TripRequest, language: Language) -> Iterator[Fact]:
    flying = bool(request.journeys)
    start = "departure" if flying else "check_in"
    end = "return" if request.flies_home else "check_out"
    facts = {
        "from": _place(request.origin, language) if request.origin else "",
        "to" if flying else "where": _place(request.destination, language, with_airports=flying),
    }
    if request.spare_days:
        facts[start] = say(language, "any_day", first=request.depart_on, last=request.depart_until)
        facts["length"] = _length(request, language)
    else:
        facts[start] = long_day(request.depart_on, language)
        facts[end] = long_day(request.return_on, language) if request.return_on else ""
    for label, journey in zip(("outbound_times", "inbound_times"), request.journeys, strict=False):
        facts[label] = times_in_words(journey.times, language)
    return (_fact(label, value, language) for label, value in facts.items() if value)


def _legs(request: TripRequest, language: Language) -> Iterator[Fact]:
    for position, journey in enumerate(request.journeys):
        ends = (_place(end, language) for end in (journey.origin, journey.destination))
        day, times = short_day(journey.depart_on, language), times_in_words(journey.times, language)
        yield Fact(say(language, "leg", number=position + 1), joined(day, " → ".join(ends), times))
        if stay := request.stay_after(position):
            yield _stay(stay, language)
        elif request.stays and position + 1 < len(request.journeys):
            label = say(language, "stay_in", town=town(journey.destination, language))
            yield Fact(label, say(language, "no_stay"))
    if not request.journeys:
        yield from (_stay(stay, language) for stay in request.stays)


def _stay(stay: Stay, language: Language) -> Fact:
    nights, day = counted(stay.nights, "night", language), short_day(stay.check_in, language)
    label = say(language, "stay_in", town=town(stay.place, language))
    return Fact(label, say(language, "nights_from", nights=nights, day=day))


def _fact(label: str, value: str, language: Language) -> Fact:
    return Fact(say(language, label), one_line(value))


def _parts(request: TripRequest) -> str:
    if request.by_legs:
        if request.journeys and request.stays:
            return "legs_and_stays"
        return "legs_only" if request.journeys else "stays_only"
    if not request.journeys:
        return "stay_only"
    flights = "one_way" if request.one_way else "round_trip"
    return f"{flights}_and_stay" if request.stays else f"{flights}_only"


def _place(place: Place, language: Language, *, with_airports: bool = True) -> str:
    country = LOCALES[language].territories.get(place.country, place.country)
    airports = f" ({', '.join(place.airports)})" if with_airports and place.airports else ""
    return f"{town(place, language)}, {country}{airports}"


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
