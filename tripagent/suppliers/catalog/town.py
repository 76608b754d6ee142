"""One city's rooms, indexed for searching."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from tripagent.planning.demands import bearing
from tripagent.planning.traits import RoomTraits
from tripagent.suppliers.catalog.rows import NEVER_FREE, StayRow
from tripagent.suppliers.catalog.seasons import Seasons


class Kind(NamedTuple):
    currency: str
    stars: float | None
    sleeps: int
    shared: bool | None
    is_on_the_map: bool


class Town:
    def __init__(self, rows: Iterable[StayRow]) -> None:
        self.rows = sorted(rows, key=attrgetter("price"))
        self.kinds: dict[Kind, list[StayRow]] = defaultdict(list)
        """The cheapest first in each, which so is the cheapest for any party."""
        for row in self.rows:
            is_on_the_map = row.position is not None
            kind = Kind(row.currency, row.stars, row.sleeps, row.shared, is_on_the_map)
            self.kinds[kind].append(row)
        self.at_best = {kind: _at_best(kind, rows) for kind, rows in self.kinds.items()}
        """For each kind, terms that none of its rooms betters."""
        self.seasons = Seasons(self.rows)
        self.neighborhoods = {row.neighborhood for row in self.rows if row.neighborhood}
        self._names = {row.name for row in self.rows}
        # A flexible request asks the same for each of its dates.
        self.names_for = lru_cache(8)(self._names_for)

    def _names_for(self, hotel: str) -> tuple[set[str], set[str]]:
        """The names that `hotel` means, and those that it would mean if these were not there."""
        meant = bearing(hotel, self._names)
        return meant, bearing(hotel, self._names - meant)


def _at_best(kind: Kind, rows: list[StayRow]) -> RoomTraits:
    breakfast = any(row.breakfast for row in rows)
    is_free = any(row.notice_days not in (None, NEVER_FREE) for row in rows)
    return RoomTraits(kind.stars, kind.shared, breakfast, is_free, 1, "", None, None)
