"""Every airport with an IATA code, from the `airportsdata` package."""

import csv
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo


@dataclass(frozen=True, slots=True)
class Airport:
    code: str
    name: str
    city: str
    """The town it lies in, which need not be the city it serves: see `city_of`."""
    country: str
    latitude: float
    longitude: float
    zone: ZoneInfo


def airport(code: str) -> Airport | None:
    """The airport with this IATA code, in any letter case."""
    return _airports().get(code.strip().upper())


@cache
def _airports() -> dict[str, Airport]:
    # The package's own loader builds a dict for each of its 28,000 rows; a quarter have a code.
    with (files("airportsdata") / "airports.csv").open(encoding="utf-8") as lines:
        rows = csv.reader(lines)
        header = next(rows)
        code, name, city, country, latitude, longitude, zone = map(
            header.index, ("iata", "name", "city", "country", "lat", "lon", "tz")
        )
        return {
            row[code]: Airport(
                code=row[code],
                name=row[name],
                city=row[city] or row[name],
                country=row[country],
                latitude=float(row[latitude]),
                longitude=float(row[longitude]),
                zone=ZoneInfo(row[zone]),
            )
            for row in rows
            if row[code]
        }
