"""What is said about an option: why it is offered, and what to know before choosing it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation, Flight
from tripagent.domain.options import FlightItem, Item, StayItem
from tripagent.domain.reasons import Given, Reason, Several
from tripagent.domain.request import TripRequest
from tripagent.planning.choosing import Choice
from tripagent.planning.itinerary import NIGHT_ENDS_AT_HOUR

LATE_FROM_HOUR = 23


@dataclass(frozen=True, slots=True)
class Offered:
    """An option that still lacks its reasons, since they set it against the others."""

    choice: Choice
    items: tuple[Item, ...]

    @property
    def total(self) -> Money:
        return reduce(add, (item.price for item in self.items))


def because(key: str, /, **values: Given) -> Reason:
    return Reason.of(f"planning.{key}", **values)


def why(option: Offered, options: Sequence[Offered]) -> Reason:
    """The best value is set against the cheapest, and every other option against the best value."""
    merit, labels = option.choice.merit, option.choice.labels
    opening = because("_".join(labels) or merit)
    if merit == "best_value":
        other = next(each for each in options if "cheapest" in each.choice.labels)
        against = because("the_cheapest")
    else:
        other, against = options[0], because("the_best_value")
    if not (differences := list(_differences(option, other))):
        return opening
    comparison = because("compared", other=against, differences=Several.of(*differences))
    return Reason.together(opening, comparison)


def _differences(option: Offered, other: Offered) -> Iterator[Reason]:
    total = option.total
    if price := total.amount - other.total.amount:
        amount = Money(amount=abs(price), currency=total.currency)
        yield because("dearer" if price > 0 else "cheaper", amount=amount)
    for item, rival in zip(option.items, other.items, strict=True):
        match item.offer, rival.offer:
            case Flight() as ours, Flight() as theirs:
                if minutes := ours.minutes - theirs.minutes:
                    yield because("slower" if minutes > 0 else "faster", time=_time(abs(minutes)))
                yield from _counted("stops", ours.stops - theirs.stops)
            case Accommodation() as ours, Accommodation() as theirs:
                if ours.stars is not None and theirs.stars is not None:
                    yield from _counted("stars", ours.stars - theirs.stars)
                yield from _counted("nights", ours.nights - theirs.nights)


def _counted(what: str, difference: float) -> Iterator[Reason]:
    key = f"{what}_{'up' if difference > 0 else 'down'}"
    if abs(difference) == 1:
        yield because(f"{key}_one")
    elif difference:
        yield because(key, count=abs(difference))


def _time(minutes: int) -> Reason:
    amounts = zip(("hours", "minutes"), divmod(minutes, 60), strict=True)
    units = {unit: amount for unit, amount in amounts if amount}
    return because("_".join(units), **units)


def warnings(request: TripRequest, items: Sequence[Item]) -> Iterator[Reason]:
    stays = [item.offer for item in items if isinstance(item, StayItem)]
    for item in items:
        if isinstance(item, FlightItem):
            yield from _flight_warnings(item.offer, stays[0] if stays else None)
        else:
            yield from _stay_warnings(item.offer, request)
    if request.stays and not request.nights:
        yield because("day_trip")


def _flight_warnings(flight: Flight, first_stay: Accommodation | None) -> Iterator[Reason]:
    out, home = flight.outbound, flight.inbound
    hour, time, day = out.arrives_at.hour, f"{out.arrives_at:%H:%M}", out.arrives_at.date()
    if first_stay and hour < NIGHT_ENDS_AT_HOUR:
        yield because("late_arrival_room", time=time, day=day, check_in=first_stay.check_in)
    elif not NIGHT_ENDS_AT_HOUR <= hour < LATE_FROM_HOUR:
        yield because("late_arrival", time=time, day=day)
    if home and home.origin != out.destination:
        yield because("other_airport_there", landing=out.destination, leaving=home.origin)
    if home and home.destination != out.origin:
        yield because("other_airport_home", leaving=out.origin, landing=home.destination)
    if flight.needs_passports:
        yield because("passports")


def _stay_warnings(stay: Accommodation, request: TripRequest) -> Iterator[Reason]:
    asked = request.stay_until(stay.check_out)
    if asked and stay.check_in > asked.check_in:
        yield because("later_check_in", day=stay.check_in)
    if not stay.free_cancellation:
        yield because("no_free_cancellation")
    if not stay.taxes_known:
        yield because("taxes_unknown")
