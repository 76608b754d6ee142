"""Random requests to the whole service on a seeded catalog, each held against brute force.

For a long run: python -m tests.tripagent.planning.over_catalogs FIRST_SEED CATALOGS REQUESTS
"""

import asyncio
import csv
import sys
from collections import Counter
from datetime import timedelta
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.api.harness import NOW, running
from tests.tripagent.planning.advice import check_advice, check_other_dates
from tests.tripagent.planning.brute_force import BruteForce, check_options
from tests.tripagent.planning.chance import CITIES, Inventory, a_request, a_single, some_hotels
from tests.tripagent.planning.samples import OUT
from tripagent.domain.criteria import Criteria
from tripagent.rates import ReferenceRates
from tripagent.trip.states import Sent

DAYS = 16
_WORDS = {True: "yes", False: "no", None: ""}


def an_inventory(rng):
    """Some days are busy enough for the catalog to leave flights out, and some have none."""
    inventory = Inventory(some_hotels(rng, 4))
    for origin, destination in permutations(CITIES, 2):
        for day in (OUT + timedelta(n) for n in range(DAYS)):
            name = f"{origin.code}{destination.code}{day:%d}-"
            inventory.singles[origin, destination, day] = [
                a_single(rng, origin, destination, day, f"{name}{n}")
                for n in range(rng.choice([0, 2, 3, 3, 4, 4, 5, 5, 6, 14]))
            ]
    return inventory


def write_catalog(inventory, folder):
    flights = [_flight_row(each) for singles in inventory.singles.values() for each in singles]
    for stem, rows in ("flights", flights), ("accommodations", [*map(_stay_row, inventory.hotels)]):
        with (folder / f"{stem}.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)


def _flight_row(flight):
    (leg,), (price,) = flight.legs, flight.charges
    return {
        "id": flight.id,
        "from": leg.origin,
        "to": leg.destination,
        "departure": f"{leg.departs_at:%F %R}",
        "arrival": f"{leg.arrives_at:%F %R}",
        "price": price.amount,
        "currency": price.currency,
        "stops": leg.stops,
        "cabin": leg.cabin,
        "airline": "".join(leg.airlines),
        "checked_bags": flight.checked_bags,
        "refundable": _WORDS[flight.refundable],
    }


def _stay_row(hotel):
    traits = hotel.traits
    latitude, longitude = traits["position"] or (None, None)
    return {
        "id": hotel.id,
        "name": traits["name"],
        "city": hotel.city.code,
        "available_from": "2027-01-01",
        "available_until": "2027-12-31",
        "price_per_night": hotel.nightly.amount,
        "currency": hotel.nightly.currency,
        "sleeps": hotel.sleeps,
        "stars": traits["stars"],
        "latitude": latitude,
        "longitude": longitude,
        "breakfast": _WORDS[traits["breakfast"]],
        "shared": _WORDS[traits["shared"]],
        "free_cancellation_days": {True: 2, False: "no", None: ""}[traits["free_cancellation"]],
    }


async def check_catalog(seed, requests, folder):
    """Counts what kinds of answer were checked."""
    rng, seen = Random(seed), Counter()
    write_catalog(inventory := an_inventory(rng), folder)
    async with running(f"sqlite:///{folder}/trips.db", catalog=folder) as app:
        brute = BruteForce(inventory, ReferenceRates())
        for _ in range(requests):
            asked = a_request(rng, OUT + timedelta(rng.randrange(7)))
            criteria = Criteria.of(asked).model_dump(mode="json", exclude_none=True)
            trip = await app.ask(None, criteria=_as_typed(criteria), email="noop@example.com")
            state = (await app.runtime.engine.get(trip["id"])).state
            seen += _checked(state, brute)
    return seen


def _as_typed(criteria):
    """Legs stand in place of the route and dates, and a trip has no limit on what it lacks."""
    idle = (
        ("origin", "destination", "depart_on", "return_on", "one_way") if "legs" in criteria else ()
    )
    return {name: value for name, value in criteria.items() if name not in idle}


def _checked(state, brute):
    request = state.trip.request
    shape = "a window" if request.spare_days else f"{len(request.journeys)} legs"
    if isinstance(state, Sent):
        check_options(request, state.options, list(brute.trips(request)))
        return Counter([f"options for {shape}"])
    assert not brute.has_a_trip(request)
    ways = check_advice(request, state.notice, brute)
    dates = check_other_dates(request, state.notice, brute, NOW.date())
    return Counter({"no match": 1, "with advice": bool(ways), "with other dates": bool(dates)})


async def _long_run(first_seed, catalogs, requests):
    seen = Counter()
    for seed in range(first_seed, first_seed + catalogs):
        with TemporaryDirectory() as folder:
            seen += await check_catalog(seed, requests, Path(folder))
    for kind, count in sorted(seen.items()):
        print(f"{count:6} {kind}")


if __name__ == "__main__":
    asyncio.run(_long_run(*map(int, sys.argv[1:])))
