"""Shortlisting among the rows that are not sold out, with few questions to the ledger."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from tripagent.suppliers.catalog.rows import FlightRow, StayRow
from tripagent.suppliers.ledger import Hold, Ledger

Row = TypeVar("Row", FlightRow, StayRow)
Picked = TypeVar("Picked")
Takings = Iterable[tuple[FlightRow | StayRow, int]]
"""Rows, each with the number of seats or rooms that would be taken of it."""


def holds(row: FlightRow | StayRow, days: range, units: int) -> tuple[Hold, ...]:
    return tuple(Hold(_item(row), day, units, row.stock) for day in days)


def _item(row: FlightRow | StayRow) -> str:
    return f"{'flight' if isinstance(row, FlightRow) else 'stay'}:{row.id}"


class Stock:
    """What one search has learnt of the sales. Until it asks about a row, none are assumed."""

    def __init__(self, ledger: Ledger, days: range) -> None:
        self._ledger = ledger
        self._days = days
        self._sold: dict[FlightRow | StayRow, int] = {}

    def has(self, row: FlightRow | StayRow, units: int) -> bool:
        return row.stock is None or self._sold.get(row, 0) + units <= row.stock

    def having(self, rows: Iterable[Row], units: int) -> list[Row]:
        sold = self._sold.get
        return [row for row in rows if row.stock is None or sold(row, 0) + units <= row.stock]

    async def unsold(
        self, pick: Callable[[int], Picked], takings: Callable[[Picked], Takings]
    ) -> Picked:
        """What `pick` takes at depth 1, once none of it is sold out. It must heed `has`.

        As a rule its first answer stands. If not, the ledger is asked about ever deeper picks.
        """
        ahead = 1
        while not await self._has_all(takings(picked := pick(1))):
            ahead *= 4
            await self._has_all(takings(pick(ahead)))
        return picked

    async def _has_all(self, takings: Takings) -> bool:
        limited = [(row, units) for row, units in takings if row.stock is not None]
        unknown = {_item(row): row for row, _ in limited if row not in self._sold}
        sold = await self._ledger.sold(unknown, self._days)
        self._sold.update((row, sold.get(item, 0)) for item, row in unknown.items())
        return all(self.has(row, units) for row, units in limited)
