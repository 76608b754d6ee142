"""Which combinations are offered: the three minima, then others that differ in a useful way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import floor

from tripagent.domain.options import Label
from tripagent.domain.request import TripRequest
from tripagent.planning.pool import Candidate, Combination, Pool
from tripagent.planning.search import BY_PRICE, BY_TIME, BY_VALUE, Ranking, best

MAX_OPTIONS = 5


@dataclass(slots=True)
class Choice:
    combination: Combination
    merit: str
    """Its first label, or else the way in which it differs."""
    labels: tuple[Label, ...] = ()


def choose(pool: Pool, request: TripRequest) -> list[Choice]:
    rankings: dict[Label, Ranking] = {"best_value": BY_VALUE, "cheapest": BY_PRICE}
    if request.journeys:
        rankings["fastest"] = BY_TIME
    choices: list[Choice] = []
    for label, ranking in rankings.items():
        found = best(pool, request, ranking)
        if found is None:
            return []
        rank = _measure(found, ranking)
        equals = (choice for choice in choices if _measure(choice.combination, ranking) == rank)
        if equal := next(equals, None):
            equal.labels += (label,)
        else:
            choices.append(Choice(found, label, (label,)))

    for merit, narrow, repeats in _VARIATIONS:
        for _ in range(min(repeats, MAX_OPTIONS - len(choices))):
            narrowed = narrow(pool, [choice.combination for choice in choices])
            if (found := best(narrowed, request, BY_VALUE)) is None:
                break
            choices.append(Choice(found, merit))
    return choices


def _measure(combination: Combination, ranking: Ranking) -> object:
    parts = (combination.first, combination.second, combination.lodging)
    return sum(ranking(part)[0] for part in parts)


def _fewer_stops(pool: Pool, chosen: Sequence[Combination]) -> Pool:
    fewest = min(combination.stops for combination in chosen)
    return _flights_where(pool, lambda part: part.stops < fewest)


def _more_stars(pool: Pool, chosen: Sequence[Combination]) -> Pool:
    most = max(combination.lodging.stars for combination in chosen)
    return replace(pool, stays=[part for part in pool.stays if part.stars >= floor(most) + 1])


def _other_stay(pool: Pool, chosen: Sequence[Combination]) -> Pool:
    seen = {stay.property_id for combination in chosen if (stay := combination.lodging.stay)}
    others = [part for part in pool.stays if part.stay and part.stay.property_id not in seen]
    return replace(pool, stays=others)


def _other_flights(pool: Pool, chosen: Sequence[Combination]) -> Pool:
    """Another fare on the same aircraft is not another flight."""
    seen = {_leg_ids(combination.first) for combination in chosen if not combination.second.flight}
    pairs = {(each.first.id, each.second.id) for each in chosen if each.second.flight}
    whole = [part for part in pool.whole if _leg_ids(part) not in seen]
    return replace(pool, whole=whole, barred=pool.barred | pairs)


def _all_new(pool: Pool, chosen: Sequence[Combination]) -> Pool:
    return _other_stay(_other_flights(pool, chosen), chosen)


def _flights_where(pool: Pool, keep: Callable[[Candidate], bool]) -> Pool:
    whole, outward, homeward = (
        list(filter(keep, parts)) for parts in (pool.whole, pool.outward, pool.homeward)
    )
    return replace(pool, whole=whole, outward=outward, homeward=homeward)


def _leg_ids(part: Candidate) -> tuple[str, ...]:
    return tuple(leg.id for leg in part.flight.legs) if part.flight else ()


# Each leaves out everything chosen so far, so no option can come twice.
_VARIATIONS = (
    ("fewer_stops", _fewer_stops, 1),
    ("more_stars", _more_stars, 1),
    ("other_stay", _other_stay, 1),
    ("all_new", _all_new, MAX_OPTIONS),
    ("other_flights", _other_flights, MAX_OPTIONS),
    ("other_stay", _other_stay, MAX_OPTIONS),
)
