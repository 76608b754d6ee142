"""The way that a departure takes between two airports: its connections and its times."""

from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from tripagent.domain.offers import Segment
from tripagent.places import Airport, airport, distance_km
from tripagent.suppliers.demo.chance import between
from tripagent.suppliers.demo.timetable import Departure

_HUBS = (
    "AMS ARN ATH BCN CDG CPH DUB FCO FRA HEL IST KEF LHR LIS MAD MUC VIE WAW ZRH "
    "ADD CAI CMN DXB DOH JNB LOS NBO DSS "
    "ALA BKK BOM CGK DEL FUK HKG ICN KIX MNL NRT PEK PVG SIN TPE "
    "AKL BNE HNL MEL NAN PER PPT SYD "
    "ANC ATL DEN DFW JFK LAX MEX MIA ORD SEA SFO YVR YYZ "
    "BOG BSB EZE GRU LIM PTY SCL"
)
_SECOND_AIRPORTS = {
    **{"LHR": "LGW", "CDG": "ORY", "IST": "SAW", "JFK": "EWR", "ORD": "MDW", "GRU": "CGH"},
    **{"EZE": "AEP", "NRT": "HND", "ICN": "GMP", "PVG": "SHA", "BKK": "DMK", "KIX": "ITM"},
}
_SHORTEST_VIA_HUB_KM = 700
_SHORTEST_HOP_KM = 150
_LONGEST_DETOUR = 1.5
_SHORTEST_CONNECTION = 45


class Hop(NamedTuple):
    origin: Airport
    destination: Airport
    leaves: int
    lands: int
    """Both in minutes since the first take-off."""
    number: str


class Route(NamedTuple):
    """The same on every day."""

    km: float
    leaves: time
    hops: tuple[Hop, ...]
    carrier: str

    def segments_on(self, day: date) -> tuple[Segment, ...]:
        start = datetime.combine(day, self.leaves, self.hops[0].origin.zone).astimezone(UTC)
        return tuple(
            Segment(
                origin=hop.origin.code,
                destination=hop.destination.code,
                departs_at=(start + timedelta(minutes=hop.leaves)).astimezone(hop.origin.zone),
                arrives_at=(start + timedelta(minutes=hop.lands)).astimezone(hop.destination.zone),
                flight_number=hop.number,
                carrier=self.carrier,
            )
            for hop in self.hops
        )


@lru_cache(4096)
def route_of(departure: Departure, origin: Airport, destination: Airport) -> Route | None:
    """None for a change of airport where no city with two lies on the way."""
    airline, seed = departure.airline, (origin.code, destination.code, departure.number)
    km = _km(origin, destination)
    connects = departure.way != "direct" and km > _SHORTEST_VIA_HUB_KM
    stops = min(2, max(int(km // airline.range_km), connects))
    minutes = 40 + km / 13.5 * between(0.96, 1.06, seed) + stops * between(95, 220, seed, "hub")
    if departure.way == "across_town":
        pairs = _across_town(origin, destination) if stops == 1 else []
        minutes = sum(map(_minutes_aloft, pairs)) + between(180, 300, seed, "town")
    else:
        pairs = list(pairwise([origin, *_hubs(origin, destination, stops), destination]))
    if not pairs:
        return None
    first_number = 100 * departure.number + int(between(0, 97, seed, "number"))
    hops = (
        Hop(*pair, *span, f"{airline.code}{first_number + n}")
        for n, (pair, span) in enumerate(zip(pairs, _spans(pairs, minutes), strict=True))
    )
    leaves = time(departure.hour, 5 * int(between(0, 12, seed)))
    return Route(km, leaves, tuple(hops), airline.name)


def _spans(pairs: list[tuple[Airport, Airport]], minutes: float) -> list[tuple[int, int]]:
    """Shares out the whole time: each flight gets what its distance takes, the rest is waiting."""
    whole, stops = _rounded(minutes), len(pairs) - 1
    flying = [_minutes_aloft(pair) for pair in pairs]
    wait = max(_rounded((whole - sum(flying)) / stops), _SHORTEST_CONNECTION) if stops else 0
    pace = (whole - stops * wait) / sum(flying)
    spans, leaves = [], 0
    for needed in flying[:-1]:
        spans.append((leaves, leaves + _rounded(needed * pace)))
        leaves = spans[-1][1] + wait
    return [*spans, (leaves, whole)]


def _minutes_aloft(pair: tuple[Airport, Airport]) -> float:
    return 35 + _km(*pair) / 14


def _hubs(origin: Airport, destination: Airport, stops: int) -> list[Airport]:
    chosen = [origin]
    for left in range(stops, 0, -1):
        others = [hub for hub in _airports(_HUBS) if hub not in chosen]
        chosen.append(_on_the_way(chosen[-1], destination, others, share=1 / (left + 1)))
    return chosen[1:]


def _across_town(origin: Airport, destination: Airport) -> list[tuple[Airport, Airport]]:
    hub = _on_the_way(origin, destination, _airports(" ".join(_SECOND_AIRPORTS)), share=0.5)
    if _km(origin, hub) + _km(hub, destination) > _LONGEST_DETOUR * _km(origin, destination):
        return []
    return [(origin, hub), (_airports(_SECOND_AIRPORTS[hub.code])[0], destination)]


def _on_the_way(start: Airport, end: Airport, hubs: list[Airport], share: float) -> Airport:
    """The hub with the least detour, and best at about this share of the way."""
    ideal = share * _km(start, end)

    def awkwardness(hub: Airport) -> tuple[bool, float]:
        before, after = _km(start, hub), _km(hub, end)
        return min(before, after) < _SHORTEST_HOP_KM, before + after + abs(before - ideal) / 4

    return min(hubs, key=awkwardness)


@cache
def _airports(codes: str) -> list[Airport]:
    return [found for code in codes.split() if (found := airport(code))]


def _km(a: Airport, b: Airport) -> float:
    return distance_km((a.latitude, a.longitude), (b.latitude, b.longitude))


def _rounded(minutes: float) -> int:
    return 5 * round(minutes / 5)
