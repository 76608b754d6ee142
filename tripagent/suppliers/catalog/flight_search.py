"""Which of the catalog's flights could matter to a request. planning/shortlist.py says why."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from itertools import groupby
from math import inf
from operator import attrgetter, itemgetter

from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates, Money
from tripagent.domain.request import TripRequest
from tripagent.planning.comfort import Comfort, missed_daytime
from tripagent.planning.demands import leg_demands
from tripagent.planning.itinerary import LEAST_GAP_ELSEWHERE
from tripagent.planning.prices import Prices
from tripagent.planning.shortlist import Drawbacks, Staircase, with_variety
from tripagent.suppliers.catalog.inventory import FLIGHT_KIND, Catalog
from tripagent.suppliers.catalog.rows import FlightRow
from tripagent.suppliers.catalog.stock import Stock

_CHECK_IN = attrgetter("check_in")
_FACETS: tuple[Callable[[FlightRow], Hashable], ...] = (
    lambda row: row.traits.leaves // 120,
    attrgetter("traits.refundable", "traits.checked_bags"),
    attrgetter("carrier", "airline"),
)


class FlightSearch:
    def __init__(
        self,
        catalog: Catalog,
        request: TripRequest,
        scope: Scope,
        *,
        rates: ExchangeRates,
        stock: Stock,
        now: float,
    ) -> None:
        self._request, self._scope, self._stock = request, scope, stock
        self._prices = Prices(request.currency, rates)
        self._in_the_air = Comfort.of(request, rates).in_the_air
        self._demands = [leg_demands(request, at) for at in range(len(request.journeys))]
        self._kinds = [list(self._kinds_of(catalog, at, now)) for at in range(len(self._demands))]

    def shortlists(self, depth: int) -> list[list[FlightRow]]:
        """One for each journey."""
        return [self._shortlist(journey, depth) for journey in range(len(self._kinds))]

    def _kinds_of(self, catalog: Catalog, at: int, now: float) -> Iterator[list[FlightRow]]:
        journey, any_will_do = self._request.journeys[at], self._scope is Scope.NEAR_MISSES
        for route in catalog.routes_of(journey):
            flights = catalog.flights_on(journey.depart_on, *route)
            for (cabin, _), kind in groupby(flights, FLIGHT_KIND):
                if any_will_do or cabin == self._request.limits.cabin:
                    rows = [row for row in kind if row.leaves > now]
                    for demand in () if any_will_do else self._demands[at]:
                        rows = [row for row in rows if not demand.miss(row.traits)]
                    yield from _by_check_in(rows) if self._request.stay_after(at) else [rows]

    def _shortlist(self, journey: int, depth: int) -> list[FlightRow]:
        drawbacks = self._drawbacks(journey)
        kinds = [
            self._stock.having(kind, self._request.party.size) for kind in self._kinds[journey]
        ]
        if self._scope is Scope.NEAR_MISSES:
            return [row for kind in kinds for row in _cheapest(kind, drawbacks, depth)]
        kept: list[FlightRow] = []
        scored: list[tuple[float, FlightRow]] = []
        for kind in filter(None, kinds):
            scores = self._scores(journey, kind)
            kept += _best(kind, scores, drawbacks, depth)
            scored += zip(scores, kind, strict=True) if self._scope is Scope.CHOICE else ()
        return with_variety(kept, [row for _, row in sorted(scored, key=itemgetter(0))], _FACETS)

    def _scores(self, journey: int, kind: Sequence[FlightRow]) -> list[float]:
        one_each = Money(amount=Decimal(self._request.party.size), currency=kind[0].currency)
        factor, weight = float(self._prices.exact([one_each])), self._in_the_air
        if missed := missed_daytime(self._request, journey):
            return [r.fare * factor + (r.discomfort + missed(r.traits)) * weight for r in kind]
        return [row.fare * factor + row.discomfort * weight for row in kind]

    def _drawbacks(self, journey: int) -> Callable[[FlightRow], Drawbacks]:
        """Leaving later, or landing earlier, is an advantage only where two journeys are close."""
        before = self._kinds[journey - 1] if journey else ()
        after = self._kinds[journey + 1] if journey + 1 < len(self._kinds) else ()
        last_landing = max([row.lands for kind in before for row in kind], default=-inf)
        first_leaving = min([row.leaves for kind in after for row in kind], default=inf)
        demands = self._demands[journey] if self._scope is Scope.NEAR_MISSES else ()

        def drawbacks(row: FlightRow) -> Drawbacks:
            overlaps = [
                max(last_landing + LEAST_GAP_ELSEWHERE - row.leaves, 0),
                max(row.lands + LEAST_GAP_ELSEWHERE - first_leaving, 0),
            ]
            return overlaps + [each.miss(row.traits) for each in demands] if demands else overlaps

        return drawbacks


def _by_check_in(rows: list[FlightRow]) -> Iterator[list[FlightRow]]:
    """A flight that lands on another day needs another stay, at another price."""
    return (list(same) for _, same in groupby(sorted(rows, key=_CHECK_IN), _CHECK_IN))


def _cheapest(
    kind: Sequence[FlightRow], drawbacks: Callable[[FlightRow], Drawbacks], depth: int
) -> Iterator[FlightRow]:
    """What would fit depends on prices and limits alone."""
    by_price = Staircase(depth)
    return (row for row in kind if by_price.admits((), drawbacks(row)))


def _best(
    kind: Sequence[FlightRow],
    scores: Sequence[float],
    drawbacks: Callable[[FlightRow], Drawbacks],
    depth: int,
) -> Iterator[FlightRow]:
    """What could be the best value or the fastest, whatever is left of a budget."""
    by_value, by_time = Staircase(depth), Staircase(depth)
    worst_score = longest = inf
    for row, score in zip(kind, scores, strict=True):
        if score < worst_score or row.traits.minutes <= longest:
            overlaps, time = drawbacks(row), (row.traits.minutes, score)
            if by_value.admits((score,), overlaps) | by_time.admits(time, overlaps):
                worst_score, longest = by_value.bar[0], by_time.bar[0]
                yield row
