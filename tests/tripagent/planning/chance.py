"""Random requests and inventories, dense enough in ties and near misses to be hard."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, time, timedelta
from decimal import Decimal
from itertools import pairwise

from tests.tripagent.planning.samples import LONDON, TOKYO
from tests.tripagent.requests import request_of
from tripagent import places
from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation, Flight, Leg, Segment
from tripagent.domain.request import Place

PARIS = Place(name="Paris", country="FR", code="PAR", airports=("CDG", "ORY"))
LISBON = Place(name="Lisbon", country="PT", code="LIS", airports=("LIS",))
CITIES = (LONDON, TOKYO, PARIS, LISBON)
AIRLINES = ("BA", "AF", "TP")
HOTEL_NAMES = ("Astor", "Bellevue", "Corona", "Dorado", "Eden")
YES_NO_OR_SILENT = (True, True, False, None)


@dataclass(frozen=True)
class Hotel:
    id: str
    city: Place
    nightly: Money
    sleeps: int
    traits: dict

    def offer(self, check_in, check_out, rooms):
        amount = self.nightly.amount * rooms * (check_out - check_in).days
        return Accommodation(
            id=f"{self.id} {check_in} {check_out} {rooms}",
            property_id=self.id,
            check_in=check_in,
            check_out=check_out,
            rooms=rooms,
            charge=Money.of(amount, self.nightly.currency),
            **self.traits,
        )


@dataclass
class Inventory:
    """Flights are priced for one seat."""

    hotels: list
    singles: dict = field(default_factory=dict)
    """By origin, destination and day."""
    whole: list = field(default_factory=list)


def a_request(rng, first_day):
    shape = rng.choice(["return"] * 3 + ["window"] * 2 + ["legs"] * 3 + ["one way", "stay"])
    home, away = rng.sample(CITIES, 2)
    route = {"origin": home, "destination": away, "depart_on": first_day}
    times = {"outbound_times": some_times(rng), "inbound_times": some_times(rng)}
    parts = rng.choice([("flights", "accommodation")] * 4 + [("flights",)])
    match shape:
        case "return":
            days = timedelta(rng.choice([0, 1, 1, 2, 5]))
            trip = route | times | {"return_on": first_day + days}
            trip["include"] = parts if days else ("flights",)
        case "window":
            window = {"depart_until": first_day + timedelta(rng.randint(1, 4))}
            trip = route | times | window | {"nights": rng.randint(1, 3), "include": parts}
        case "legs":
            trip = {"legs": some_legs(rng, first_day), "include": parts}
        case "one way":
            trip = route | times | {"one_way": True, "include": ("flights",)}
        case _:
            nights = {"nights": 2, "depart_until": first_day + timedelta(rng.choice([0, 2]))}
            trip = route | nights | {"include": ("accommodation",)}
    adults = rng.randint(1, 3)
    request = request_of(**trip, adults=adults, currency="USD")
    return request_of(**trip, adults=adults, currency="USD", **some_limits(rng, request))


def some_legs(rng, day):
    """Round several cities, or an open jaw."""
    stops = rng.sample(CITIES, rng.randint(3, 4))
    routes = list(pairwise([*stops, stops[0]]))
    if rng.random() < 0.3:
        del routes[1]
    legs = []
    for origin, destination in routes:
        wishes = {"times": some_times(rng, 0.1), "stay": rng.random() < 0.8}
        legs.append({"origin": origin, "destination": destination, "depart_on": day} | wishes)
        day += timedelta(rng.choice([0, 1, 2, 2, 3, 3]))
    return legs


def some_times(rng, how_often=0.2):
    if rng.random() >= how_often:
        return None
    limit = rng.choice(["leave_after", "leave_before", "arrive_by"])
    return {limit: time(rng.randint(8, 18), rng.choice([0, 30]))}


def some_limits(rng, request):
    def money(low, high, times):
        return Decimal(rng.randint(low * 10, high * 10) * max(times, 1)) / 10

    seats, size = len(request.journeys) * request.party.size, request.party.size
    beds = request.nights * size
    of_flights = {
        "flight_budget": money(80, 260, seats),
        "max_stops": rng.choice([0, 1]),
        "checked_bags": rng.choice([1, 2]),
        "refundable_fare": True,
        "airlines": rng.sample(AIRLINES, 2),
        "not_airlines": rng.sample(AIRLINES, 1),
    }
    of_stays = {
        "accommodation_budget": money(30, 150, beds),
        "nightly_budget": money(30, 150, size),
        "min_stars": rng.choice([3, 4, 5]),
        "breakfast": True,
        "free_cancellation": True,
        "shared_room": True,
        "rooms": rng.randint(1, size),
        "hotel": rng.choice(HOTEL_NAMES),
        "near": {"km": rng.choice([2, 4, 6])},
    }
    limits = (of_flights if request.journeys else {}) | (of_stays if request.nights else {})
    limits["total_budget"] = money(90, 260, seats) + money(30, 100, beds)
    how_often = rng.choice([0.05, 0.1, 0.3])
    chosen = {
        name: value
        for name, value in limits.items()
        if rng.random() < how_often * (2 if name.endswith("budget") else 1)
    }
    return chosen if "airlines" not in chosen else chosen | {"not_airlines": None}


def a_price(rng, low, high):
    currency = rng.choice(["USD", "USD", "CAD", "JPY"])
    amount = Decimal(rng.choice([low * 200, rng.randint(low * 100, high * 100)])) / 100
    return Money.of(amount * (150 if currency == "JPY" else 1), currency)


def some_hotels(rng, most, with_fees=False):
    def traits(name, city):
        latitude, longitude = places.centre(city)
        position = (round(latitude + rng.uniform(-0.06, 0.06), 4), longitude)
        return {
            "name": name,
            "stars": rng.choice([None, 1, 2, 3, 3.5, 4, 5]),
            "shared": rng.choice([False, False, None, None, None, True]),
            "breakfast": rng.choice(YES_NO_OR_SILENT),
            "free_cancellation": rng.choice(YES_NO_OR_SILENT),
            "position": position if rng.random() < 0.9 else None,
            "due_at_property": [Money.of(15, "CAD")] if with_fees and rng.random() < 0.2 else [],
        }

    return [
        Hotel(city.code + name, city, a_price(rng, 30, 200), rng.randint(1, 3), traits(name, city))
        for city in CITIES
        for name in rng.sample(HOTEL_NAMES, rng.randint(most - 1, most))
    ]


def a_single(rng, origin, destination, day, name, with_segments=False):
    start, end = (places.airport(rng.choice(city.airports)) for city in (origin, destination))
    leaves = datetime.combine(day, time(rng.randrange(4, 24), rng.choice([0, 30])), start.zone)
    lands = (leaves.astimezone(UTC) + timedelta(minutes=30 * rng.randint(2, 16))).astimezone(
        end.zone
    )
    stops, segments = rng.choice([0, 0, 1, 1, 2]), []
    if with_segments and stops == 1:
        times = {"departs_at": leaves, "arrives_at": lands}
        segments = [
            Segment(origin=start.code, destination="MXP", **times),
            Segment(origin=rng.choice(["MXP", "LIN"]), destination=end.code, **times),
        ]
    leg = Leg(
        id=name,
        origin=start.code,
        destination=end.code,
        departs_at=leaves,
        arrives_at=lands,
        stops=stops,
        segments=segments,
        cabin="business" if rng.random() < 0.15 else "economy",
        airlines=rng.sample(AIRLINES, 1) if rng.random() < 0.9 else (),
    )
    terms = {
        "checked_bags": rng.choice([None, 0, 1, 2, 2]),
        "refundable": rng.choice(YES_NO_OR_SILENT),
    }
    return Flight(id=name, legs=(leg,), charges=(a_price(rng, 50, 300),), **terms)


def an_inventory_for(rng, request):
    """Single legs, and whole flights as an airline would sell them."""
    inventory = Inventory(some_hotels(rng, 3 if len(request.stays) > 1 else 5, with_fees=True))
    most = 4 if len(request.journeys) > 2 or request.spare_days else 8
    for later in range(request.spare_days + 1):
        journeys = request.leaving_on(request.depart_on + timedelta(later)).journeys
        routes = [(each.origin, each.destination, each.depart_on) for each in journeys]
        for at, route in enumerate(routes if len(routes) > 1 else ()):
            names = [f"{later}+{at}.{n}" for n in range(rng.randint(1, most))]
            inventory.singles[route] = [a_single(rng, *route, name, True) for name in names]
        for n in range(rng.randint(0, most) if routes else 0):
            first, *rest = (a_single(rng, *route, f"w{later}.{n}", True) for route in routes)
            legs = (*first.legs, *(each.outbound for each in rest))
            fare = Money.of(first.charges[0].amount * len(legs), first.charges[0].currency)
            inventory.whole.append(first.model_copy(update={"legs": legs, "charges": (fare,)}))
    return inventory
