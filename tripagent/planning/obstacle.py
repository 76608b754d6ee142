"""When nothing fits: the fewest limits that must give way, and by how little."""

from collections.abc import Iterator, Mapping
from decimal import ROUND_CEILING, Decimal
from itertools import combinations
from typing import get_args

from tripagent.domain.money import Money
from tripagent.domain.reasons import Given, Reason, Several
from tripagent.domain.request import Cabin, TripRequest
from tripagent.planning.pool import ZERO, Candidate, Pool
from tripagent.planning.screening import Screen
from tripagent.planning.search import Ranking, best, smallest_unit
from tripagent.planning.wording import because

Limit = Decimal | int | str | None
Remedy = dict[str, Limit]
"""New values for limits of the request, with all of which a trip fits."""

LIMITS = (
    "flight_budget",
    "accommodation_budget",
    "nightly_budget",
    "total_budget",
    "max_stops",
    "min_stars",
)


def obstacle(pool: Pool, request: TripRequest, screen: Screen) -> Reason:
    ways = [
        Several.of(*(_change(request, name, value) for name, value in remedy.items()))
        for remedy in remedies(pool, request)
    ]
    if not ways:
        return _shortage(pool, request, screen)
    return because("nothing_fits", changes=Several.of(*ways, joint="or"))


def remedies(pool: Pool, request: TripRequest) -> list[Remedy]:
    """Every single limit that would do by itself, or else one smallest set of them."""
    given = [name for name in LIMITS if getattr(request.limits, name) is not None]
    if _fits(pool, request, dict.fromkeys(given)):
        return _loosened(pool, request, given)
    for cabin in _nearest_cabins(request.limits.cabin):
        other = request.with_limits(cabin=cabin)
        if _fits(pool, other, dict.fromkeys(given)):
            rest = {} if _fits(pool, other, {}) else _loosened(pool, other, given)[0]
            return [{"cabin": cabin, **rest}]
    return []


def _loosened(pool: Pool, request: TripRequest, given: list[str]) -> list[Remedy]:
    needed = {name for name in given if not _fits(pool, request, dict.fromkeys({*given} - {name}))}

    def enough(size: int) -> Iterator[tuple[str, ...]]:
        for names in combinations(given, size):
            if needed.issubset(names) and _fits(pool, request, dict.fromkeys(names)):
                yield names

    larger = (names for size in range(2, len(given) + 1) for names in enough(size))
    sets = list(enough(1)) or [next(larger)]
    found = []
    for names in sets:
        remedy: Remedy = dict.fromkeys(names)
        for name in names:
            remedy[name] = _tightest(pool, request.with_limits(**remedy), name)
        found.append(remedy)
    return found


def _fits(pool: Pool, request: TripRequest, changes: Mapping[str, Limit]) -> bool:
    return best(pool, request.with_limits(**changes), _price_alone) is not None


def _tightest(pool: Pool, request: TripRequest, name: str) -> Limit:
    """The strictest value of a limit, now lifted, with which a trip still fits."""
    if name == "max_stops":
        counts = sorted({part.stops for part in (*pool.whole, *pool.outward, *pool.homeward)})
        return next(stops for stops in counts if _fits(pool, request, {name: stops}))
    if name == "min_stars":
        return next((n for n in range(5, 0, -1) if _fits(pool, request, {name: n})), None)
    ranking = _SPENDING[name]
    found = best(pool, request, ranking)
    assert found is not None
    needed = Decimal(sum(ranking(part)[0] for part in (found.first, found.second, found.lodging)))
    if name == "nightly_budget":
        return needed.quantize(smallest_unit(request.currency), ROUND_CEILING)
    return Money.of(needed, request.currency).amount


def _price_alone(part: Candidate) -> tuple[Decimal, Decimal]:
    return part.price, ZERO


def _nightly(part: Candidate) -> tuple[Decimal, Decimal]:
    return (part.price / part.stay.nights if part.stay else ZERO, ZERO)


_SPENDING: dict[str, Ranking] = {
    "flight_budget": lambda part: (part.price if part.flight else ZERO, ZERO),
    "accommodation_budget": lambda part: (part.price if part.stay else ZERO, ZERO),
    "nightly_budget": _nightly,
    "total_budget": _price_alone,
}


def _nearest_cabins(asked: Cabin) -> list[Cabin]:
    cabins = get_args(Cabin)
    return sorted(cabins, key=lambda cabin: abs(cabins.index(cabin) - cabins.index(asked)))[1:]


def _change(request: TripRequest, name: str, value: Limit) -> Reason:
    asked = getattr(request.limits, name)
    if isinstance(value, Decimal):
        new, old = (Money(amount=amount, currency=request.currency) for amount in (value, asked))
        return because(name, new=new, old=old)
    if name == "cabin":
        return because(name, new=because(f"cabin_{value}"), old=because(f"cabin_{asked}"))
    if value is None:
        return because("no_min_stars", old=asked)
    return because(name, new=value, old=asked)


def _shortage(pool: Pool, request: TripRequest, screen: Screen) -> Reason:
    """What is missing when no limit is to blame."""
    if not pool.whole and not pool.outward:
        key = "no_night" if screen.some_left_no_night else "no_flights"
        if key == "no_flights" and request.flies_home and not pool.homeward:
            key = "no_round_trip"
    elif not pool.whole and not pool.homeward:
        key = "no_flights_home"
    elif pool.whole or _some_legs_pair(pool):
        key = "no_stays"
    else:
        key = "no_connection"
    without_rate = screen.stays_without_rate if key == "no_stays" else screen.flights_without_rate
    if without_rate:
        others = Several.of(*sorted(without_rate))
        return because("no_rate", others=others, currency=request.currency)
    route: dict[str, Given | None] = {
        "origin": request.origin.name if request.origin else None,
        "destination": request.destination.name,
        "depart_on": request.depart_on,
        "return_on": request.return_on,
    }
    return because(key, **{name: value for name, value in route.items() if value})


def _some_legs_pair(pool: Pool) -> bool:
    return any(
        out.cabin == home.cabin and out.lands < home.leaves and (out.id, home.id) not in pool.barred
        for out in pool.outward
        for home in pool.homeward
    )
