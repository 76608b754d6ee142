"""From a folder of files to a catalog."""

import logging
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

from tripagent.domain.request import Cabin
from tripagent.suppliers.catalog import cells, numbers
from tripagent.suppliers.catalog.cells import Calendar, Column, OptionalColumn, TimeColumn, required
from tripagent.suppliers.catalog.dates import DoubtfulDate
from tripagent.suppliers.catalog.inventory import Catalog, FlightRow, StayRow
from tripagent.suppliers.catalog.tables import SUFFIXES, BadRow, CatalogError, Table

MAX_WARNINGS = 1000
LONGEST_FLIGHT_DAYS = 5

_FLIGHT_COLUMNS = (
    ("id", "from", "to", "departure", "arrival", "price"),
    ("currency", "carrier", "stops", "cabin", "seats"),
)
_STAY_COLUMNS = (
    ("id", "name", "city", "available_from", "available_until", "price_per_night"),
    ("currency", "neighborhood", "stars", "sleeps", "rooms"),
)

log = logging.getLogger(__name__)
Row = TypeVar("Row", FlightRow, StayRow)


def read_catalog(folder: Path | str, default_currency: str) -> Catalog:
    """Raises `CatalogError`. A row that cannot be used is skipped, with a warning in the log."""
    folder = Path(folder)
    flights = stays = None
    if path := _file(folder, "flights"):
        table = Table(path, *_FLIGHT_COLUMNS)
        flights = _usable(table, _flight_reader(table, default_currency))
    if path := _file(folder, "accommodations"):
        table = Table(path, *_STAY_COLUMNS)
        stays = _usable(table, _stay_reader(table, default_currency))
    if flights is None and stays is None:
        raise CatalogError(
            f"{folder}: it has no file named flights or accommodations, as .csv, .json or .jsonl"
        )
    return Catalog(flights, stays)


def _file(folder: Path, stem: str) -> Path | None:
    names = {stem + suffix for suffix in SUFFIXES}
    try:
        found = sorted(path for path in folder.iterdir() if path.name.lower() in names)
    except OSError as error:
        raise CatalogError(f"{folder}: the folder cannot be read ({error.strerror})") from None
    if len(found) > 1:
        raise CatalogError(f"{folder}: it has both {found[0].name} and {found[1].name}; keep one")
    return found[0] if found else None


def _usable(table: Table, read: Callable[[Sequence[str]], Row]) -> Iterator[Row]:
    ids: set[str] = set()
    skipped = 0
    for number, values in table.rows():
        try:
            if isinstance(values, BadRow):
                raise values
            row = read(values)
            if row.id in ids:
                raise BadRow(f"id {row.id!r} is taken by an earlier row")
        except BadRow as fault:
            skipped += 1
            if skipped <= MAX_WARNINGS:
                log.warning("%s: row %d is skipped: %s", table.path, number, fault)
        except DoubtfulDate as doubt:
            raise table.error(f"row {number}: {doubt}") from None
        else:
            ids.add(row.id)
            yield row
    _sum_up(table, len(ids), skipped)


def _sum_up(table: Table, used: int, skipped: int) -> None:
    if skipped > MAX_WARNINGS:
        log.warning("%s: %d more rows are skipped", table.path, skipped - MAX_WARNINGS)
    if table.ignored:
        log.warning("%s: these columns are ignored: %s", table.path, sorted(table.ignored)[:20])
    if not used:
        log.warning("%s: it has no usable rows", table.path)


def _flight_reader(table: Table, default_currency: str) -> Callable[[Sequence[str]], FlightRow]:
    calendar = Calendar(table, "departure", "arrival")
    origins, destinations = Column("from", cells.stop), Column("to", cells.stop)
    departures = TimeColumn("departure", calendar.moment)
    arrivals = TimeColumn("arrival", calendar.moment)
    read_price = cells.price_reader(table, "price", default_currency)
    carriers = OptionalColumn("carrier", str, "")
    stop_counts = OptionalColumn("stops", cells.stops, 0)
    cabins = OptionalColumn[Cabin]("cabin", cells.cabin, "economy")
    seat_counts = OptionalColumn[int | None]("seats", numbers.count, None)

    def read(values: Sequence[str]) -> FlightRow:
        id_, start, end, departure, arrival, price, currency, carrier, stops, cabin, seats = values
        row_id, origin, destination = required("id", id_), origins[start], destinations[end]
        if origin.code == destination.code:
            raise BadRow(f"it flies from {origin.code} to {destination.code}")
        leaves, day = calendar.departure(departures[departure], origin.zone)
        lands, check_in = calendar.arrival(arrivals[arrival], destination.zone)
        if lands - leaves < 60:
            raise BadRow("its arrival is not after its departure, each in its airport's time")
        if lands - leaves > LONGEST_FLIGHT_DAYS * 86_400:
            raise BadRow(f"its arrival is over {LONGEST_FLIGHT_DAYS} days after its departure")
        return FlightRow(
            row_id,
            origin,
            destination,
            day,
            leaves,
            lands,
            check_in,
            *read_price(price, currency),
            carriers[carrier],
            stop_counts[stops],
            cabins[cabin],
            seat_counts[seats],
        )

    return read


def _stay_reader(table: Table, default_currency: str) -> Callable[[Sequence[str]], StayRow]:
    calendar = Calendar(table, "available_from", "available_until")
    cities = Column("city", cells.city)
    starts, ends = Column("available_from", calendar.day), Column("available_until", calendar.day)
    read_price = cells.price_reader(table, "price_per_night", default_currency)
    neighborhoods = OptionalColumn[str | None]("neighborhood", str, None)
    ratings = OptionalColumn[float | None]("stars", cells.stars, None)
    bed_counts = OptionalColumn("sleeps", partial(numbers.count, least=1), 2)
    room_counts = OptionalColumn[int | None]("rooms", numbers.count, None)

    def read(values: Sequence[str]) -> StayRow:
        id_, name, city, start, end, price, currency, neighborhood, stars, sleeps, rooms = values
        row = StayRow(
            required("id", id_),
            required("name", name),
            cities[city],
            starts[start],
            ends[end],
            *read_price(price, currency),
            neighborhoods[neighborhood],
            ratings[stars],
            bed_counts[sleeps],
            room_counts[rooms],
        )
        if row.last_check_out <= row.first_check_in:
            raise BadRow("available_until is not after available_from")
        return row

    return read
