"""What a model is told about an option, and whether its sentence keeps to that."""

import json
import re
from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from tripagent.domain.money import Money
from tripagent.domain.offers import Leg
from tripagent.domain.options import TripOption
from tripagent.domain.request import TripRequest
from tripagent.places.spelling import name_key
from tripagent.reading.claims import claims_in

LONGEST_REASON = 300
_LINK = re.compile(r"://|@|\w\.[^\W\d]{2}|[<>{}\[\]`\\|]")
_NAME = re.compile(r"(?<=[^.!?¡¿] )[A-ZÀ-Þ]\w+")


def facts_of(option: TripOption) -> dict[str, object]:
    """Nothing here says who travels."""
    facts: dict[str, object] = {"total": f"{option.total.amount} {option.total.currency}"}
    if flight := option.flight:
        facts["flights"] = [_leg(leg) for leg in option.legs]
        facts |= flight.model_dump(include={"checked_bags", "refundable"}, exclude_none=True)
    if stay := option.accommodation:
        shown = {"name", "stars", "neighborhood", "room", "board", "free_cancellation"}
        facts["stay"] = stay.model_dump(include=shown, exclude_none=True) | {"nights": stay.nights}
    return facts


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
    places = [place.name for place in (request.origin, request.destination) if place]
    known = set(name_key(" ".join([facts, *places, *claims.calendar_words])).split())
    if not known.issuperset(name_key(" ".join(_NAME.findall(why))).split()):
        return "named something that the option does not have"
    return None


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
