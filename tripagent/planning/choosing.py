"""Which trips are offered: the three minima, then others that differ in a way that matters."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import floor

from tripagent.domain.options import Label
from tripagent.planning import likeness
from tripagent.planning.likeness import Likeness, barring
from tripagent.planning.pool import Bar, Candidate, Combination, Pool
from tripagent.planning.prices import coarse
from tripagent.planning.search import BY_PRICE, BY_TIME, BY_VALUE, Search

AT_A_TIME = 5
CLOSER_BY_KM = 2

Admit = Callable[[Candidate], bool]


@dataclass(slots=True)
class Choice:
    combination: Combination
    merit: str
    """Its first label, or else the way in which it differs."""
    labels: tuple[Label, ...] = ()


@dataclass(frozen=True, slots=True)
class _Variation:
    """The best value among the trips that differ in one way from all that are on offer."""

    merit: str
    unlike: tuple[Likeness, ...] = (likeness.alike,)
    narrow: Callable[[Sequence[Combination]], Admit | None] | None = None
    """Which parts it may have. None from this means that there is nothing to gain."""
    most: int = 1


class Chooser:
    def __init__(self, pool: Pool, parts: Sequence[Candidate]) -> None:
        self._pool, self._parts = pool, parts
        self._search = Search(pool, parts, pool.request.limits)
        self._bars: dict[tuple[Combination, Likeness], Bar] = {}

    @cached_property
    def best_value(self) -> Combination | None:
        return self._search.best(BY_VALUE)

    def first(self) -> list[Choice]:
        """Fewer than five if the rest would be the same again for a little more."""
        choices = self._labelled()
        offered = [choice.combination for choice in choices]
        if choices:
            choices += self._varied(offered, _VARIATIONS, AT_A_TIME - len(choices))
        return choices

    def more(self, offered: Sequence[Combination], count: int) -> list[Choice]:
        return list(self._varied(list(offered), (*_VARIATIONS, _ANY_OTHER), count))

    def _labelled(self) -> list[Choice]:
        if self.best_value is None:
            return []
        currency = self._pool.request.currency
        minima: list[tuple[Label, Combination | None, Callable[[Combination], object]]] = [
            ("cheapest", self._search.best(BY_PRICE), lambda trip: coarse(_price(trip), currency))
        ]
        if self._pool.request.journeys:
            minima.append(("fastest", self._search.best(BY_TIME), _minutes))
        choices = [Choice(self.best_value, "best_value", ("best_value",))]
        for label, found, measure in minima:
            assert found is not None, "the same trips fit under every ranking"
            equals = (each for each in choices if measure(each.combination) == measure(found))
            if equal := next(equals, None):
                equal.labels += (label,)
            else:
                choices.append(Choice(found, label, (label,)))
        return choices

    def _varied(
        self, offered: list[Combination], variations: Sequence[_Variation], count: int
    ) -> Iterator[Choice]:
        enough = len(offered) + count
        for variation in variations:
            for _ in range(min(variation.most, enough - len(offered))):
                if (found := self._best_of(variation, offered)) is None:
                    break
                offered.append(found)
                yield Choice(found, variation.merit)

    def _best_of(self, variation: _Variation, offered: list[Combination]) -> Combination | None:
        search = self._search
        if variation.narrow:
            if (admit := variation.narrow(offered)) is None:
                return None
            search = Search(self._pool, filter(admit, self._parts), self._pool.request.limits)
        wanted = [(trip, like) for trip in offered for like in variation.unlike]
        self._bars |= {key: barring(*key) for key in wanted if key not in self._bars}
        return search.best(BY_VALUE, [self._bars[key] for key in wanted])


def _price(trip: Combination) -> int:
    return sum(part.price for part in trip)


def _minutes(trip: Combination) -> int:
    return sum(part.minutes for part in trip)


def _other_dates(offered: Sequence[Combination]) -> Admit:
    taken = {trip[0].later for trip in offered}
    return lambda part: part.later not in taken


def _another_week(offered: Sequence[Combination]) -> Admit:
    near = {trip[0].later + days for trip in offered for days in range(-6, 7)}
    return lambda part: part.later not in near


def _fewer_stops(offered: Sequence[Combination]) -> Admit | None:
    fewest = min(max(map(_most_stops, trip)) for trip in offered)
    return (lambda part: _most_stops(part) < fewest) if fewest else None


def _most_stops(part: Candidate) -> int:
    return max((leg.stops for leg in part.legs), default=0)


def _more_stars(offered: Sequence[Combination]) -> Admit | None:
    ratings = ([floor(p.stay.stars or 0) for p in trip if p.stay] for trip in offered)
    most = max(min(stars, default=5) for stars in ratings)
    return (lambda part: not part.stay or (part.stay.stars or 0) >= most + 1) if most < 5 else None


def _closer(offered: Sequence[Combination]) -> Admit | None:
    distances = ([part.distance_km or 0 for part in trip] for trip in offered)
    within = min(map(max, distances)) - CLOSER_BY_KM

    def is_closer(part: Candidate) -> bool:
        return not part.stay or (part.distance_km is not None and part.distance_km <= within)

    return is_closer if within > 0 else None


def _flexible(offered: Sequence[Combination]) -> Admit | None:
    return None if any(all(map(_can_be_undone, trip)) for trip in offered) else _can_be_undone


def _can_be_undone(part: Candidate) -> bool:
    return bool(
        part.stay.free_cancellation if part.stay else part.flight and part.flight.refundable
    )


_VARIATIONS = (
    _Variation("other_dates", narrow=_another_week),
    _Variation("other_dates", narrow=_other_dates, most=2),
    _Variation("fewer_stops", narrow=_fewer_stops),
    _Variation("other_times", (likeness.same_times,)),
    _Variation("more_stars", narrow=_more_stars),
    _Variation("closer", narrow=_closer),
    _Variation("flexible", narrow=_flexible),
    _Variation("different", (likeness.alike_flights, likeness.same_properties), most=AT_A_TIME),
    _Variation("different", (likeness.alike, likeness.same_properties), most=AT_A_TIME),
    _Variation("different", most=AT_A_TIME),
    _Variation("different", (likeness.twins,), most=AT_A_TIME),
)
_ANY_OTHER = _Variation("different", (likeness.identical,), most=AT_A_TIME)
