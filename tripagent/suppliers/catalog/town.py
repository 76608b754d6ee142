"""One city's rooms, indexed for searching."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from tripagent.planning.demands import bearing
from tripagent.suppliers.catalog.rows import StayRow
from tripagent.suppliers.catalog.seasons import Seasons


class Kind(NamedTuple):
    currency: str
    stars: float | None
    sleeps: int
    shared: bool | None


class Town:
    def __init__(self, rows: Iterable[StayRow]) -> None:
        self.rows = sorted(rows, key=attrgetter("price"))
        self.kinds: dict[Kind, list[StayRow]] = defaultdict(list)
        """The cheapest first in each, which so is the cheapest for any party."""
        for row in self.rows:
            self.kinds[Kind(row.currency, row.stars, row.sleeps, row.shared)].append(row)
        self.seasons = Seasons(self.rows)
        self.neighborhoods = {row.neighborhood for row in self.rows if row.neighborhood}
        self._names = {row.name for row in self.rows}
        # A flexible request asks the same for each of its dates.
        self.names_for = lru_cache(8)(self._names_for)

    def _names_for(self, hotel: str) -> tuple[set[str], set[str]]:
        """The names that `hotel` means, and those that it would mean if these were not there."""
        meant = bearing(hotel, self._names)
        return meant, bearing(hotel, self._names - meant)
