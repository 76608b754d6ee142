"""The rows of a file that can be used. Each of the others is skipped, with a warning."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tripagent.suppliers.catalog.dates import DoubtfulDate
from tripagent.suppliers.catalog.tables import BadRow, Table

Row = TypeVar("Row")


def usable_rows(
    table: Table, read: Callable[[Sequence[str]], Row], identity: Callable[[Row], str]
) -> Iterator[Row]:
    """No two have the same `identity`. Raises `CatalogError` if there are none."""
    taken: set[str] = set()
    first_fault = None
    for number, values in table.rows():
        try:
            if isinstance(values, BadRow):
                raise values
            row = read(values)
            if (name := identity(row)) in taken:
                raise BadRow(f"{name} is taken by an earlier row")
        except BadRow as fault:
            first_fault = first_fault or f"in row {number}, {fault}"
            table.warn(f"row {number} is skipped: {fault}")
        except DoubtfulDate as doubt:
            raise table.error(f"row {number}: {doubt}") from None
        else:
            taken.add(name)
            yield row
    table.sum_up()
    if not taken:
        raise table.error(f"no row can be used: {first_fault or 'it has none'}")
