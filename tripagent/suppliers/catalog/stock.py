"""Shortlisting among the rows that are not sold out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Generic, TypeVar

from tripagent.suppliers.catalog.inventory import FlightRow, StayRow
from tripagent.suppliers.ledger import Hold, Ledger

Row = TypeVar("Row", FlightRow, StayRow)


@dataclass(frozen=True)
class Demand(Generic[Row]):
    """What one party would take of any row of a file."""

    kind: str
    days: range
    units: Callable[[Row], int]

    def holds(self, row: Row) -> tuple[Hold, ...]:
        return tuple(Hold(self._item(row), day, self.units(row), row.stock) for day in self.days)

    async def unsold(
        self, ledger: Ledger, rows: Sequence[Row], pick: Callable[[Sequence[Row]], list[Row]]
    ) -> list[Row]:
        """What `pick` takes from the rows that still have enough stock.

        As a rule nothing that it picks is sold out, and the ledger is asked about those alone.
        """
        picked = pick(rows)
        if len(await self._left(ledger, picked)) == len(picked):
            return picked
        return pick(await self._left(ledger, rows))

    async def first_unsold(
        self, ledger: Ledger, queues: Sequence[Iterator[Row]], count: int
    ) -> list[Row]:
        """The first `count` rows of each queue that still have enough stock."""
        found: list[list[Row]] = [[] for _ in queues]
        step = count
        while True:
            batches = [
                list(islice(queue, step)) if len(rows) < count else []
                for queue, rows in zip(queues, found, strict=True)
            ]
            if not any(batches):
                return [row for rows in found for row in rows[:count]]
            left = {row.id for row in await self._left(ledger, list(chain(*batches)))}
            for rows, batch in zip(found, batches, strict=True):
                rows.extend(row for row in batch if row.id in left)
            step *= 2

    async def _left(self, ledger: Ledger, rows: Sequence[Row]) -> list[Row]:
        sold = await ledger.sold([self._item(r) for r in rows if r.stock is not None], self.days)
        return [
            row
            for row in rows
            if row.stock is None or sold.get(self._item(row), 0) + self.units(row) <= row.stock
        ]

    def _item(self, row: Row) -> str:
        return f"{self.kind}:{row.id}"
