"""Reads LiteAPI's hotels, and tells whether one is at the destination."""

from typing import Annotated

from pydantic import Field

from tripagent import places
from tripagent.domain.request import Place, Stay
from tripagent.places.geography import Position
from tripagent.places.spelling import name_key
from tripagent.suppliers.wire import Id, Wire

FURTHEST_KM = 50
JOINING_WORDS = frozenset({"the", "of", "and", "de", "del", "el", "la", "las", "los", "y"})


class Located(Wire):
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None

    @property
    def position(self) -> Position | None:
        """Two zeros stand for an unknown one."""
        if self.latitude is None or self.longitude is None:
            return None
        return (self.latitude, self.longitude) if self.latitude or self.longitude else None


class Hotel(Located):
    id: Id
    name: Id
    stars: Annotated[float, Field(ge=0, le=7)] | None = None
    address: str | None = None
    country_code: str | None = None
    city_name: str | None = None

    @property
    def full_address(self) -> str | None:
        """With the town, which on an island need not be the one that was asked for."""
        street, town = (" ".join((part or "").split()) for part in (self.address, self.city_name))
        ends_in_town = name_key(town) in name_key(street.partition(",")[2])
        return (street if ends_in_town else ", ".join(filter(None, (street, town)))) or None

    def misplaced(self, stay: Stay) -> str | None:
        """Why this is no place for the stay. Cities share names, so it happens."""
        place = stay.place
        if self.position:
            return self._too_far(self.position, stay)
        if self.country_code and self.country_code.upper() != place.country:
            return "it is in another country"
        if self.city_name and not self._says_it_is_in(place) and not places.region(place):
            return f"nothing places it in {place.name}"
        return None

    def _too_far(self, position: Position, stay: Stay) -> str | None:
        place, wanted = stay.place, stay.spot and stay.spot.position
        region = places.region(place)
        if region and position in region:
            return None
        # An airport or a venue may lie well outside the city, or off the island.
        elsewhere = None if region and wanted and wanted in region else wanted
        if elsewhere and places.distance_km(elsewhere, position) <= FURTHEST_KM:
            return None
        km = places.distance_km(places.centre(place), position)
        if km > FURTHEST_KM:
            return f"it is {km:.0f} km from {place.name}"
        if region and not self._says_it_is_in(place):
            return f"it is outside {place.name}"
        return None

    def _says_it_is_in(self, place: Place) -> bool:
        return not words(self.city_name or "").isdisjoint(words(place.name) - JOINING_WORDS)


def words(text: str) -> set[str]:
    return set(name_key(text).split())
