"""Reading the file of the agency's own exchange rates."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

from tripagent.rates import PerEuro, ReferenceRates, about_a_euro
from tripagent.suppliers.catalog import numbers
from tripagent.suppliers.catalog.cells import Calendar, Column, explained, required
from tripagent.suppliers.catalog.dates import DoubtfulDate
from tripagent.suppliers.catalog.tables import BadRow, Table

_SMALLEST, _LARGEST = Decimal("1e-6"), Decimal("1e9")


def read_rates(path: Path) -> dict[str, PerEuro]:
    """The latest rate of each currency. Raises `CatalogError`.

    One bad row refuses the file: skipping it would convert prices at a rate that nobody chose.
    """
    table = Table(path, ("currency", "per_eur", "date"), ())
    reader = _Reader(table)
    rates: dict[str, PerEuro] = {}
    for number, values in table.rows():
        try:
            if isinstance(values, BadRow):
                raise values
            currency, rate = reader.read(values)
            earlier = rates.get(currency, rate)
            if earlier.as_of == rate.as_of and earlier != rate:
                raise BadRow(f"{currency} already has another rate for {rate.as_of}")
        except (BadRow, DoubtfulDate) as fault:
            raise table.error(f"row {number}: {fault}") from None
        rates[currency] = max(earlier, rate, key=lambda each: each.as_of)
    if not rates:
        raise table.error("it has no rows")
    return rates


class _Reader:
    def __init__(self, table: Table) -> None:
        self._mark = cache(lambda: numbers.decimal_mark_of(table.values("per_eur")))
        self._currencies = Column("currency", numbers.currency_code)
        self._days = Column("date", Calendar(table, "date").day)

    def read(self, values: Sequence[str]) -> tuple[str, PerEuro]:
        currency = self._currencies[values[0]]
        units = explained("per_eur", required("per_eur", values[1]), partial(self._units, currency))
        return currency, PerEuro(units, self._days[values[2]])

    def _units(self, currency: str, text: str) -> Decimal:
        units = numbers.number(text, lambda: _likely_mark(currency, text) or self._mark())
        if not _SMALLEST <= units <= _LARGEST:
            raise BadRow("is not a rate" if units else "is not above zero")
        if currency == "EUR" and units != 1:
            raise BadRow("is not 1, which a euro is")
        return units


def _likely_mark(currency: str, text: str) -> str | None:
    """The two readings of 4.275 are a thousand times apart, so the currency's size tells."""
    size = about_a_euro(currency, ReferenceRates())
    for mark in ".,":
        if size / 10 < numbers.with_mark(text, mark) < size * 10:
            return mark
    return None
