"""Why an option is offered, set against the others."""

from collections.abc import Iterator, Sequence

from tripagent.domain.money import Money
from tripagent.domain.offers import Flight
from tripagent.domain.options import StayItem, TripOption
from tripagent.domain.reasons import Given, Reason, Several
from tripagent.planning.likeness import SAME_DISTANCE_KM, SAME_TIME_OF_DAY_HOURS

MOST_DIFFERENCES = 5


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
    if not (differences := list(_differences(option, other))[:MOST_DIFFERENCES]):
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
    if option.flight and other.flight:
        yield from _of_flights(option.flight, other.flight)
    if option.stays and other.stays:
        yield from _of_stays(option.stays, other.stays)
    if option.flight and other.flight:
        yield from _of_fares(option.flight, other.flight)


def _of_flights(ours: Flight, theirs: Flight) -> Iterator[Reason]:
    if minutes := ours.minutes - theirs.minutes:
        yield because("slower" if minutes > 0 else "faster", time=duration(abs(minutes)))
    yield from _counted("stops", ours.stops - theirs.stops)
    for leg, rival in zip(ours.legs, theirs.legs, strict=True):
        new, old = leg.departs_at, rival.departs_at
        apart = abs(60 * (new.hour - old.hour) + new.minute - old.minute)
        if apart >= 60 * SAME_TIME_OF_DAY_HOURS:
            yield because("leaves_at", origin=leg.origin, new=f"{new:%H:%M}", old=f"{old:%H:%M}")
            return


def _of_fares(ours: Flight, theirs: Flight) -> Iterator[Reason]:
    if ours.checked_bags is not None and theirs.checked_bags is not None:
        yield from _counted("bags", ours.checked_bags - theirs.checked_bags)
    if ours.refundable and not theirs.refundable:
        yield because("with_refundable_fare")


def _of_stays(ours: Sequence[StayItem], theirs: Sequence[StayItem]) -> Iterator[Reason]:
    pairs = list(zip(ours, theirs, strict=True))
    if len(changed := [(a, b) for a, b in pairs if a.offer != b.offer]) == 1 == len(pairs):
        yield from _of_one_stay(*changed[0])
    else:
        yield from _counted("nights", sum(a.offer.nights - b.offer.nights for a, b in pairs))
    for promise in ("free_cancellation", "breakfast"):
        has, rival_has = (all(getattr(i.offer, promise) for i in each) for each in (ours, theirs))
        if has and not rival_has:
            yield because(f"with_{promise}")


def _of_one_stay(ours: StayItem, theirs: StayItem) -> Iterator[Reason]:
    if ours.offer.stars is not None and theirs.offer.stars is not None:
        yield from _counted("stars", ours.offer.stars - theirs.offer.stars)
    if theirs.offer.shared and not ours.offer.shared:
        yield because("with_no_dormitory")
    yield from _counted("nights", ours.offer.nights - theirs.offer.nights)
    if ours.distance_km is not None and theirs.distance_km is not None:
        km = round(ours.distance_km - theirs.distance_km, 1)
        if abs(km) >= SAME_DISTANCE_KM:
            yield because("farther_by" if km > 0 else "closer_by", km=abs(km))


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
