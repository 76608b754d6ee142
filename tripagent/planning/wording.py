"""Why an option is offered, set against the others."""

from collections.abc import Iterator, Sequence
from itertools import islice

from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation, Flight, Leg
from tripagent.domain.options import StayItem, TripOption
from tripagent.domain.reasons import Given, Reason, Several
from tripagent.planning.likeness import SAME_DISTANCE_KM, SAME_TIME_OF_DAY_HOURS

MOST_DIFFERENCES = 5
MINUTES_WORTH_A_WORD = 20


def because(key: str, /, **values: Given) -> Reason:
    return Reason.of(f"planning.{key}", **values)


def why(option: TripOption, merit: str, options: Sequence[TripOption]) -> Reason:
    """The best value is set against the cheapest, and every other option against the best value."""
    if merit == "best_value":
        other = next(each for each in options if "cheapest" in each.labels)
        against = because("the_cheapest")
    else:
        other, against = options[0], because("the_best_value")
    opening = because("_".join(option.labels) or _named(merit, option, other))
    if not (differences := list(islice(_differences(option, other), MOST_DIFFERENCES))):
        return opening
    comparison = because("compared", other=against, differences=Several.of(*differences))
    return Reason.together(opening, comparison)


def _named(merit: str, option: TripOption, other: TripOption) -> str:
    if merit != "different":
        return merit
    properties = ([item.offer.property_id for item in each.stays] for each in (option, other))
    is_elsewhere = next(properties) != next(properties)
    if option.legs != other.legs:
        return "all_new" if is_elsewhere else "other_flights"
    if is_elsewhere:
        return "other_stay"
    return "other_fare" if option.flights != other.flights else "other_room"


def _differences(option: TripOption, other: TripOption) -> Iterator[Reason]:
    """The weightiest first."""
    if price := option.total.amount - other.total.amount:
        amount = Money(amount=abs(price), currency=option.total.currency)
        yield because("dearer" if price > 0 else "cheaper", amount=amount)
    yield from _counted("days", (option.begins_on - other.begins_on).days)
    stays = list(zip(option.stays, other.stays, strict=True))
    yield from _of_standard([(ours.offer, theirs.offer) for ours, theirs in stays])
    if option.flight and other.flight:
        is_about_time = "fastest" in option.labels
        yield from _of_flights(option.flight, other.flight, is_about_time)
    yield from _of_stays(stays)
    if option.flight and other.flight:
        yield from _of_fares(option.flight, other.flight)
        yield from _of_routes(list(zip(option.legs, other.legs, strict=True)))


def _of_standard(pairs: Sequence[tuple[Accommodation, Accommodation]]) -> Iterator[Reason]:
    is_shared, was_shared = (any(pair[side].shared for pair in pairs) for side in (0, 1))
    if is_shared != was_shared:
        yield because("with_a_dormitory" if is_shared else "with_no_dormitory")
    gains = [a.stars - b.stars for a, b in pairs if a.stars is not None and b.stars is not None]
    if len(pairs) == 1:
        yield from _counted("stars", sum(gains))
    else:
        yield from _counted("stays", sum(gain > 0 for gain in gains))
        yield from _counted("stays", -sum(gain < 0 for gain in gains))


def _of_flights(ours: Flight, theirs: Flight, is_about_time: bool) -> Iterator[Reason]:
    minutes = ours.minutes - theirs.minutes
    if abs(minutes) >= (1 if is_about_time else MINUTES_WORTH_A_WORD):
        yield because("slower" if minutes > 0 else "faster", time=duration(abs(minutes)))
    yield from _counted("stops", ours.stops - theirs.stops)
    for leg, rival in zip(ours.legs, theirs.legs, strict=True):
        new, old = leg.departs_at, rival.departs_at
        apart = abs(60 * (new.hour - old.hour) + new.minute - old.minute)
        if apart >= 60 * SAME_TIME_OF_DAY_HOURS:
            yield because("leaves_at", origin=leg.origin, new=f"{new:%H:%M}", old=f"{old:%H:%M}")
            return


def _of_stays(pairs: Sequence[tuple[StayItem, StayItem]]) -> Iterator[Reason]:
    yield from _counted("nights", sum(a.offer.nights - b.offer.nights for a, b in pairs))
    for ours, theirs in pairs if len(pairs) == 1 else ():
        if ours.distance_km is not None and theirs.distance_km is not None:
            km = round(ours.distance_km - theirs.distance_km, 1)
            if abs(km) >= SAME_DISTANCE_KM:
                yield because("farther_by" if km > 0 else "closer_by", km=abs(km))
    for promise in ("free_cancellation", "breakfast"):
        has, rival_has = (all(getattr(p[side].offer, promise) for p in pairs) for side in (0, 1))
        if has and not rival_has:
            yield because(f"with_{promise}")


def _of_fares(ours: Flight, theirs: Flight) -> Iterator[Reason]:
    if ours.checked_bags is not None and theirs.checked_bags is not None:
        yield from _counted("bags", ours.checked_bags - theirs.checked_bags)
    if ours.refundable and not theirs.refundable:
        yield because("with_refundable_fare")


def _of_routes(pairs: Sequence[tuple[Leg, Leg]]) -> Iterator[Reason]:
    """The first airport that differs, and the first airline that is new."""
    ends = (e for a, b in pairs for e in ((a.origin, b.origin), (a.destination, b.destination)))
    if airports := next(((new, old) for new, old in ends if new != old), None):
        yield because("other_airport", new=airports[0], old=airports[1])
    known = {"", *(rival.carrier for _, rival in pairs)}
    if airline := next((leg.carrier for leg, _ in pairs if leg.carrier not in known), None):
        yield because("other_airline", airline=airline)


def _counted(what: str, difference: float) -> Iterator[Reason]:
    key = f"{what}_{'up' if difference > 0 else 'down'}"
    if abs(difference) == 1:
        yield because(f"{key}_one")
    elif difference:
        yield because(key, count=abs(difference))


def duration(minutes: int) -> Reason:
    amounts = zip(("hours", "minutes"), divmod(max(minutes, 1), 60), strict=True)
    units = {unit: amount for unit, amount in amounts if amount}
    return because("_".join(units), **units)
