"""What every engine runs: two parallel steps of 5 KB, two more, a signal, two more."""

from collections import Counter
from hashlib import shake_128
from zlib import crc32

STEPS = ("find_flights", "find_hotels", "plan", "send", "reserve", "confirm")
calls = Counter()


def _offers(kind, trip):
    calls[f"find_{kind}"] += 1
    return shake_128(f"{kind} {trip}".encode()).hexdigest(2500)


def find_flights(trip):
    return _offers("flights", trip)


def find_hotels(trip):
    return _offers("hotels", trip)


def plan(flights, hotels):
    calls["plan"] += 1
    return crc32((flights + hotels).encode())


def send(planned):
    calls["send"] += 1
    return f"mail {planned}"


def choice_of(trip):
    return trip % 100


def chosen(flights, hotels, choice):
    return flights[choice:][:20] + hotels[choice:][:20]


def reserve(offer):
    calls["reserve"] += 1
    return offer.upper()


def confirm(mail, reservation):
    calls["confirm"] += 1
    return f"{mail}: {reservation}"


def expected(trip):
    flights, hotels = find_flights(trip), find_hotels(trip)
    return confirm(send(plan(flights, hotels)), reserve(chosen(flights, hotels, choice_of(trip))))
