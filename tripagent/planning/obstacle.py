"""What is said when nothing fits: what would, or else what is missing."""

from collections.abc import Iterator
from decimal import Decimal
from math import inf

from tripagent.domain.money import Money
from tripagent.domain.reasons import Given, Reason, Several
from tripagent.domain.request import TripRequest
from tripagent.planning.demands import minute_of
from tripagent.planning.network import Network
from tripagent.planning.pool import Limit, Pool
from tripagent.planning.remedies import Remedy, remedies
from tripagent.planning.wording import because


def obstacle(pool: Pool) -> Reason:
    ways = [Several.of(*_changes(pool.request, remedy)) for remedy in remedies(pool)]
    if not ways:
        return _shortage(pool)
    return because("nothing_fits", changes=Several.of(*ways, joint="or"))


def _changes(request: TripRequest, remedy: Remedy) -> Iterator[Reason]:
    if remedy.cabin != (asked := request.limits.cabin):
        yield because("cabin", new=because(f"cabin_{remedy.cabin}"), old=because(f"cabin_{asked}"))
    for limit, slack in remedy.slack.items():
        if limit.journey is not None:
            yield _other_time(request, limit, limit.journey, float(slack))
        elif limit.name == "rooms":
            yield _other_rooms(request, remedy)
        else:
            yield _change(request, limit.name, slack)


def _change(request: TripRequest, name: str, slack: float | Decimal) -> Reason:
    old = getattr(request.limits, name)
    if isinstance(slack, Decimal):
        was = Money(amount=old, currency=request.currency)
        return because(name, new=Money.of(old + slack, request.currency), old=was)
    match name:
        case "max_stops":
            return because(name, new=old + int(slack), old=old)
        case "min_stars" | "checked_bags" if slack == inf:
            return because(f"no_{name}", old=old)
        case "min_stars" | "checked_bags":
            return because(name, new=old - int(slack), old=old)
        case "near" if slack == inf:
            return because("no_near", old=float(old.km))
        case "near":
            return because(name, new=round(old.km + slack, 1), old=float(old.km))
        case "airlines" | "not_airlines":
            return because(f"no_{name}", old=Several.of(*old, joint="or"))
        case "hotel":
            return because("no_hotel", old=old)
        case _:
            return because(f"lift_{name}")


def _other_time(request: TripRequest, limit: Limit, position: int, slack: float) -> Reason:
    journey = request.journeys[position]
    old = minute_of(getattr(journey.times, limit.name))
    route = because("route", origin=journey.origin, destination=journey.destination)
    if slack == inf:
        return because("no_arrive_by", route=route, old=_clock(old))
    new = old + int(-slack if limit.name == "leave_after" else slack)
    return because(limit.name, route=route, new=_clock(new), old=_clock(old))


def _clock(minute: int) -> str:
    return "{:02}:{:02}".format(*divmod(minute, 60))


def _other_rooms(request: TripRequest, remedy: Remedy) -> Reason:
    old = request.limits.rooms or 0
    counts = {part.stay.rooms for part in remedy.trip if part.stay}
    if len(counts) == 1:
        return because("rooms", new=counts.pop(), old=old)
    return because("no_rooms", old=old)


def _shortage(pool: Pool) -> Reason:
    """What is missing when no limit is to blame."""
    screen = pool.screen
    of_flights = _missing_flights(pool)
    if without_rate := screen.flights_without_rate if of_flights else screen.stays_without_rate:
        others = Several.of(*sorted(without_rate))
        return because("no_rate", others=others, currency=pool.request.currency)
    return of_flights or _missing_stay(pool)


def _missing_flights(pool: Pool) -> Reason | None:
    request = pool.request
    flights = [part for part in pool.parts if part.flight]
    flown = {at for part in flights for at, _ in enumerate(part.legs, part.position)}
    unflown = [at for at in range(len(request.journeys)) if at not in flown]
    if not unflown:
        return None if _can_be_flown(pool) else _no_connection(request)
    at = min(pool.screen.left_no_night.intersection(unflown) or unflown)
    journey = request.journeys[at]
    route = {"origin": journey.origin, "destination": journey.destination}
    if at in pool.screen.left_no_night:
        key = "no_night_after_leg" if request.by_legs else "no_night"
        return because(key, destination=journey.destination, depart_on=journey.depart_on)
    if request.spare_days:
        days = {"first": request.depart_on, "last": request.depart_until}
        home = because("route", origin=request.journeys[0].origin, destination=request.destination)
        return because("no_flights_in_window", route=home, **days)
    if request.by_legs and not flown:
        return because("no_flights_for_the_legs")
    if request.by_legs or not request.flies_home or (at == 0 and flown):
        return because("no_flights", depart_on=journey.depart_on, **route)
    route = {"origin": request.journeys[0].origin, "destination": request.destination}
    days = {"depart_on": request.depart_on, "return_on": request.journeys[-1].depart_on}
    return because("no_flights_home" if flown else "no_round_trip", **route, **days)


def _can_be_flown(pool: Pool) -> bool:
    if not pool.request.journeys:
        return True
    cabins = {part.legs[0].cabin for part in pool.parts if part.flight}
    in_one_cabin = ([p for p in pool.parts if p.flight and p.is_in(cabin)] for cabin in cabins)
    return any(Network(pool, flights, with_stays=False).has_a_path() for flights in in_one_cabin)


def _no_connection(request: TripRequest) -> Reason:
    if request.by_legs:
        return because("legs_do_not_meet")
    if request.spare_days:
        return because("no_return_in_window", first=request.depart_on, last=request.depart_until)
    days = {"depart_on": request.depart_on, "return_on": request.journeys[-1].depart_on}
    return because("no_connection", destination=request.destination, **days)


def _missing_stay(pool: Pool) -> Reason:
    if not pool.stays:
        return because("all_tried")
    housed = {part.position for part in pool.parts if part.stay}
    unhoused = [stay for at, stay in pool.stays.items() if at not in housed]
    if not unhoused:
        return because("stays_do_not_meet")
    stay = unhoused[0]
    last = stay.check_out + (pool.request.depart_until - pool.request.depart_on)
    where: dict[str, Given] = {"destination": stay.place, "depart_on": stay.check_in}
    if (hotel := pool.request.limits.hotel) and len(pool.stays) == 1:
        return because("no_room_at", hotel=hotel, return_on=last, **where)
    return because("no_stays", return_on=last, **where)
