"""Distances over the Earth's surface."""

from math import asin, cos, radians, sin, sqrt

Position = tuple[float, float]
"""Latitude and longitude, in degrees."""

EARTH_RADIUS_KM = 6371.0


def distance_km(a: Position, b: Position) -> float:
    """The great-circle distance."""
    north, east = radians(b[0] - a[0]), radians(b[1] - a[1])
    haversine = sin(north / 2) ** 2 + cos(radians(a[0])) * cos(radians(b[0])) * sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_KM * asin(min(1.0, sqrt(haversine)))
