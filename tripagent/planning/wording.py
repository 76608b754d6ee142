"""What is said about an option: why it is offered, and what to know before choosing it."""

from collections.abc import Iterator, Sequence
from functools import partial

from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation, Flight
from tripagent.domain.options import TripOption
from tripagent.domain.request import TripRequest
from tripagent.locales.phrasebook import Phrasebook, listed
from tripagent.planning.itinerary import NIGHT_ENDS_AT_HOUR, nights_asked

LATE_FROM_HOUR = 23
_phrases = Phrasebook("planning")


def why(option: TripOption, reason: str, options: Sequence[TripOption], language: Language) -> str:
    """The best value is set against the cheapest, and every other option against the best value."""
    say = partial(_phrases.say, language)
    if reason == "best_value":
        ranks = "_".join(label for label in option.labels if label != "best_value")
        opening = say(f"best_value_{ranks}" if ranks else "best_value")
        other = next(each for each in options if "cheapest" in each.labels)
        against = say("the_cheapest")
    else:
        both = option.labels == ("cheapest", "fastest")
        opening = say("cheapest_fastest" if both else reason)
        other, against = options[0], say("the_best_value")
    differences = list(_differences(option, other, language))
    if not differences:
        return opening
    return f"{opening} {say('compared', other=against, differences=listed(differences, language))}"


def _differences(option: TripOption, other: TripOption, language: Language) -> Iterator[str]:
    say = partial(_phrases.say, language)
    if price := option.total.amount - other.total.amount:
        amount = Money(amount=abs(price), currency=option.total.currency)
        yield say("dearer" if price > 0 else "cheaper", amount=amount)
    if option.flight and other.flight:
        if minutes := _minutes(option.flight) - _minutes(other.flight):
            yield say("slower" if minutes > 0 else "faster", time=_duration(abs(minutes)))
        yield from _counted("stops", _stops(option.flight) - _stops(other.flight), language)
    if (ours := option.accommodation) and (theirs := other.accommodation):
        if ours.stars is not None and theirs.stars is not None:
            yield from _counted("stars", ours.stars - theirs.stars, language)
        yield from _counted("nights", ours.nights - theirs.nights, language)


def _counted(what: str, difference: float, language: Language) -> Iterator[str]:
    if difference:
        key = f"{what}_{'up' if difference > 0 else 'down'}{'_one' if abs(difference) == 1 else ''}"
        count = f"{abs(difference):g}".replace(".", "," if language == "es" else ".")
        yield _phrases.say(language, key, count=count)


def _minutes(flight: Flight) -> int:
    return sum(leg.minutes for leg in flight.legs)


def _stops(flight: Flight) -> int:
    return sum(leg.stops for leg in flight.legs)


def _duration(minutes: int) -> str:
    amounts = zip(divmod(minutes, 60), ("h", "min"), strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in amounts if amount)


def warnings(request: TripRequest, flight: Flight | None, stay: Accommodation | None) -> list[str]:
    say = partial(_phrases.say, request.language)
    found = list(_flight_warnings(flight, stay, request.language)) if flight else []
    if flight and stay and stay.check_in > request.depart_on:
        found.append(say("later_check_in", day=stay.check_in))
    if request.wants_accommodation and request.return_on and not nights_asked(request):
        found.append(say("day_trip"))
    if stay and not stay.free_cancellation:
        found.append(say("no_free_cancellation"))
    if stay and not stay.taxes_known:
        found.append(say("taxes_unknown"))
    return found


def _flight_warnings(
    flight: Flight, stay: Accommodation | None, language: Language
) -> Iterator[str]:
    say = partial(_phrases.say, language)
    out, home = flight.outbound, flight.inbound
    landing, time = out.arrives_at, f"{out.arrives_at:%H:%M}"
    if stay and landing.hour < NIGHT_ENDS_AT_HOUR:
        yield say("late_arrival_room", time=time, day=landing.date(), check_in=stay.check_in)
    elif not NIGHT_ENDS_AT_HOUR <= landing.hour < LATE_FROM_HOUR:
        yield say("late_arrival", time=time, day=landing.date())
    if home and home.origin != out.destination:
        yield say("other_airport_there", landing=out.destination, leaving=home.origin)
    if home and home.destination != out.origin:
        yield say("other_airport_home", leaving=out.origin, landing=home.destination)
    if flight.needs_passports:
        yield say("passports")
