"""The catalog in memory, indexed for searching."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from operator import attrgetter

from tripagent.domain.request import Journey, Place, Spot
from tripagent.places import centre, landmark
from tripagent.planning.demands import bearing
from tripagent.suppliers.catalog.rows import City, FlightRow, StayRow, VenueRow
from tripagent.suppliers.catalog.town import Town

FLIGHT_KIND = attrgetter("traits.cabin", "currency")
"""On one route and day, only flights of one kind can stand in for each other."""
_DAY = attrgetter("day")


class Catalog:
    def __init__(
        self,
        flights: Iterable[FlightRow] = (),
        stays: Iterable[StayRow] = (),
        venues: Iterable[VenueRow] = (),
    ) -> None:
        self._routes: dict[tuple[str, str], list[FlightRow]] = defaultdict(list)
        for flight in flights:
            self._routes[flight.origin.code, flight.destination.code].append(flight)
        for route in self._routes.values():
            route.sort(key=lambda row: (row.day, FLIGHT_KIND(row), row.price, row.discomfort))
        self.charged_on = {
            key: {row.currency for row in rows} for key, rows in self._routes.items()
        }
        """The currencies of each route."""
        cities: dict[City, list[StayRow]] = defaultdict(list)
        for stay in stays:
            cities[stay.city].append(stay)
        self._towns = {city: Town(rows) for city, rows in cities.items()}
        self._venues: dict[City, dict[str, VenueRow]] = defaultdict(dict)
        for venue in venues:
            self._venues[venue.city][venue.name] = venue
        self.has_flights = bool(self._routes)
        self.has_accommodations = bool(self._towns)
        self.has_places = bool(self._venues)

    @property
    def currencies(self) -> set[str]:
        of_rooms = {kind.currency for town in self._towns.values() for kind in town.kinds}
        return of_rooms.union(*self.charged_on.values())

    def flights_on(self, day: date, origin: str, destination: str) -> Sequence[FlightRow]:
        """Kind by kind, and in each the cheapest first."""
        route = self._routes.get((origin, destination), [])
        return route[bisect_left(route, day, key=_DAY) : bisect_right(route, day, key=_DAY)]

    def routes_of(self, journey: Journey) -> list[tuple[str, str]]:
        start, end = journey.origin, journey.destination
        return [
            (origin, destination)
            for origin in dict.fromkeys((*start.airports, start.code))
            for destination in dict.fromkeys((*end.airports, end.code))
            if (origin, destination) in self._routes
        ]

    def town(self, place: Place) -> Town:
        return self._towns.get(centre(place)) or Town(())

    def venue(self, name: str, place: Place) -> Spot | None:
        """The agency's own place of this name in the city, unless the name fits several."""
        venues = self._venues.get(centre(place), {})
        meant = [venues[each] for each in sorted(bearing(name, venues))]
        if len({venue.position for venue in meant}) != 1:
            return None
        # "Centre" is not the Exhibition Centre, nor "Soho" the Soho office.
        districts = self.town(place).neighborhoods
        means_more = landmark(name, place) or any(_is_same(name, each) for each in districts)
        if means_more and not _is_same(name, meant[0].name):
            return None
        return Spot(name=meant[0].name, position=meant[0].position)


def _is_same(name: str, other: str) -> bool:
    return bool(bearing(name, [other]) and bearing(other, [name]))
