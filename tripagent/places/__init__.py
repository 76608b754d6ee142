"""Cities and airports: their names, codes, positions and time zones."""

from tripagent.places.airports import Airport, airport
from tripagent.places.geography import distance_km
from tripagent.places.lookup import centre, city_of, find_places, zone

__all__ = ["Airport", "airport", "centre", "city_of", "distance_km", "find_places", "zone"]
