"""What a model is told about an option, and whether its sentence keeps to that."""

import json
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tripagent.domain.money import Money
from tripagent.domain.offers import Leg
from tripagent.domain.options import StayItem, TripOption
from tripagent.domain.request import Place, TripRequest
from tripagent.places import name_in
from tripagent.places.spelling import name_key
from tripagent.reading.claims import claims_in

LONGEST_REASON = 300
_LINK = re.compile(r"://|@|\w\.[^\W\d]{2}|[<>{}\[\]`\\|]")
_NAME = re.compile(r"(?<=[^.!?¡¿] )[A-ZÀ-Þ]\w+")
_OF_A_STAY = {
    *("name", "stars", "neighborhood", "room", "rooms", "board"),
    *("breakfast", "shared", "free_cancellation"),
}
_PROMISES = {
    "breakfast": re.compile(r"\b(breakfasts?|desayunos?)\b"),
    "free cancellation": re.compile(r"\bcancel"),
    "a refund": re.compile(r"\b(refund|reembols)"),
    "bags": re.compile(r"\b(bags?|baggage|luggage|maletas?|equipajes?)\b"),
}


def facts_of(option: TripOption) -> dict[str, object]:
    """Nothing here says who travels."""
    facts: dict[str, object] = {"total": f"{option.total.amount} {option.total.currency}"}
    if option.legs:
        facts["flights"] = [_leg(leg) for leg in option.legs]
    for flight in option.flights:
        facts |= flight.offer.model_dump(include={"checked_bags", "refundable"}, exclude_none=True)
    if stays := [_stay(stay) for stay in option.stays]:
        facts |= {"stays": stays} if stays[1:] else {"stay": stays[0]}
    return facts


def _stay(stay: StayItem) -> dict[str, object]:
    """Not its address or conditions: a supplier's long text is no basis for a model's promise."""
    facts = stay.offer.model_dump(include=_OF_A_STAY, exclude_none=True)
    distance = {} if stay.distance_km is None else {"distance_km": round(stay.distance_km, 1)}
    return facts | {"nights": stay.offer.nights} | distance


def _leg(leg: Leg) -> dict[str, object]:
    return {
        "from": leg.origin,
        "to": leg.destination,
        "departs": f"{leg.departs_at:%H:%M}",
        "arrives": f"{leg.arrives_at:%H:%M}",
        "stops": leg.stops,
        "carrier": leg.carrier,
    }


def unfounded(why: str, option: TripOption, request: TripRequest) -> str | None:
    """What is wrong with the sentence, or None if a traveller may read it."""
    if not (why.isprintable() and " " in why and len(why) <= LONGEST_REASON):
        return "was not one short sentence"
    if name_key(why) == name_key(request.wishes or ""):
        return "only repeated the wishes"
    if _LINK.search(why):
        return "held a link or markup"
    claims = claims_in(why, request.language)
    facts = json.dumps(facts_of(option), ensure_ascii=False)
    prices, days = list(_prices(option)), list(_days(option))
    if not all(any(it.fits(price) for price in prices) for it in claims.prices):
        return "gave a price that the option does not have"
    if not all(any(it.fits(day) for day in days) for it in claims.dates):
        return "gave a date that the option does not have"
    if not claims.numbers <= _numbers(facts, option):
        return "gave a number that the option does not have"
    for promise, words in _PROMISES.items():
        if words.search(name_key(why)) and not _keeps(option)[promise]:
            return f"spoke of {promise}, which the option does not promise"
    places = [
        name
        for place in _places(request)
        for name in (place.name, name_in(place, request.language))
    ]
    known = set(name_key(" ".join([facts, *places, *claims.calendar_words])).split())
    if not known.issuperset(name_key(" ".join(_NAME.findall(why))).split()):
        return "named something that the option does not have"
    return None


def _keeps(option: TripOption) -> dict[str, bool]:
    """Whether each promise holds for every fare, or every stay."""
    fares, stays = [it.offer for it in option.flights], [it.offer for it in option.stays]
    stated: dict[str, list[object]] = {
        "breakfast": [stay.breakfast for stay in stays],
        "free cancellation": [stay.free_cancellation for stay in stays],
        "a refund": [fare.refundable for fare in fares],
        "bags": [fare.checked_bags for fare in fares],
    }
    return {promise: bool(each) and all(each) for promise, each in stated.items()}


def _places(request: TripRequest) -> Iterator[Place]:
    for journey in request.journeys:
        yield from (journey.origin, journey.destination)
    yield from (stay.place for stay in request.stays)


def _numbers(facts: str, option: TripOption) -> set[Decimal]:
    hours = {leg.departs_at.hour % 12 for leg in option.legs}
    return {*map(Decimal, re.findall(r"[0-9]+(?:\.[0-9]+)?", facts)), *map(Decimal, {1, *hours})}


def _prices(option: TripOption) -> Iterator[Money]:
    yield option.total
    yield from (item.price for item in option.items)


def _days(option: TripOption) -> Iterator[date]:
    for leg in option.legs:
        yield from (leg.departs_at.date(), leg.arrives_at.date())
    for stay in option.stays:
        yield from (stay.offer.check_in, stay.offer.check_out)
