"""The catalog in memory: plain tuples that share their values, indexed for searching."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from operator import attrgetter
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tripagent.domain.request import Cabin, Place
from tripagent.places import centre

City = tuple[float, float]
"""A city is known by its centre, since two can share a name and a country."""


class Stop(NamedTuple):
    code: str
    """An airport's, or a city's where the file does not say which of its airports."""
    zone: ZoneInfo


class FlightRow(NamedTuple):
    id: str
    origin: Stop
    destination: Stop
    day: date
    leaves: int
    lands: int
    """Both in seconds since the epoch."""
    check_in: date
    price: Decimal
    currency: str
    carrier: str
    stops: int
    cabin: Cabin
    stock: int | None


class StayRow(NamedTuple):
    id: str
    name: str
    city: City
    first_check_in: date
    last_check_out: date
    price: Decimal
    currency: str
    neighborhood: str | None
    stars: float | None
    sleeps: int
    stock: int | None


_DAY = attrgetter("day")


class Catalog:
    """None stands for a file that is not there."""

    def __init__(
        self, flights: Iterable[FlightRow] | None, stays: Iterable[StayRow] | None
    ) -> None:
        self.has_flights = flights is not None
        self.has_accommodations = stays is not None
        self._routes: dict[tuple[str, str], list[FlightRow]] = defaultdict(list)
        self._cities: dict[City, dict[Hashable, list[StayRow]]] = defaultdict(dict)
        for flight in flights or ():
            self._routes[flight.origin.code, flight.destination.code].append(flight)
        for route in self._routes.values():
            route.sort(key=lambda row: (row.day, row.price, row.lands - row.leaves, row.stops))
        for stay in sorted(stays or (), key=attrgetter("price")):
            kind = stay.currency, stay.stars, stay.sleeps
            self._cities[stay.city].setdefault(kind, []).append(stay)

    def flights_on(self, day: date, origin: str, destination: str) -> Sequence[FlightRow]:
        route = self._routes.get((origin, destination), [])
        return route[bisect_left(route, day, key=_DAY) : bisect_right(route, day, key=_DAY)]

    def stays_in(self, place: Place, check_in: date, check_out: date) -> list[Iterator[StayRow]]:
        """In queues of rows that are alike in currency, stars and size, the cheapest first."""
        return [
            (
                row
                for row in rows
                if row.first_check_in <= check_in < check_out <= row.last_check_out
            )
            for rows in self._cities.get(centre(place), {}).values()
        ]
