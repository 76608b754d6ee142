"""Times loading and searching a large catalog.

Run as `python -m tests.benchmarks.catalog`. Every input is seeded.
"""

import asyncio
import tracemalloc
from datetime import datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from statemachine import migrate, open_sqlite
from tests.tripagent.suppliers.builtin.samples import OUT, request
from tripagent.agents import Scope
from tripagent.domain.money import Money
from tripagent.places import centre, find_places
from tripagent.suppliers.catalog import CatalogAccommodations, CatalogFlights, read_catalog
from tripagent.suppliers.ledger import Hold, Ledger

RUNS = 15
FLIGHTS, STAYS, BOOKINGS = 100_000, 10_000, 100_000
CITIES = ("HND", "ICN", "LHR", "CDG", "MAD", "SIN", "BKK", "LIS")


def write_catalog(folder, legs_a_day, cities):
    """All flights are on one route, and the stays are shared out among `cities` cities."""
    rng = Random(2)
    lines = ["id,from,to,departure,arrival,price,stops,seats,flight_number,checked_bags,refundable"]
    for n in range(FLIGHTS):
        day = OUT + timedelta(days=n // (2 * legs_a_day))
        leaves = datetime.fromisoformat(str(day)) + timedelta(minutes=5 * rng.randrange(288))
        lands = leaves + timedelta(minutes=rng.randint(120, 600))
        route, price = ("ICN,HND", "HND,ICN")[n % 2], rng.randint(6000, 60000) / 100
        times = f"{leaves:%Y-%m-%d %H:%M},{lands:%Y-%m-%d %H:%M}"
        number = f"{rng.choice(['KE', 'OZ', 'JL', 'NH'])}{n % 600}"
        terms = f"{number},{rng.randint(0, 2)},{rng.choice(['yes', 'no'])}"
        lines.append(f"F{n},{route},{times},{price:.2f},{rng.randint(0, 2)},2,{terms}")
    (folder / "flights.csv").write_text("\n".join(lines))
    lines = [
        "id,name,city,available_from,available_until,price_per_night,stars,sleeps,rooms,"
        "latitude,longitude,breakfast,free_cancellation_days"
    ]
    centres = {city: centre(find_places(city)[0]) for city in CITIES}
    for n in range(STAYS):
        city = CITIES[n % cities]
        room = f"{rng.randint(30, 400)},{rng.randint(1, 5)},{rng.randint(1, 4)},2"
        position = ",".join(f"{rng.gauss(degrees, 0.04):.4f}" for degrees in centres[city])
        terms = f"{rng.choice(['yes', 'no'])},{rng.choice(['2', 'no'])}"
        lines.append(f"H{n},Hotel {n},{city},2027-01-01,2027-12-31,{room},{position},{terms}")
    (folder / "accommodations.csv").write_text("\n".join(lines))


async def sell(ledger):
    """Sells out about a quarter of the flights, and some nights of most stays."""
    rng, price = Random(3), (Money.of(1, "USD"),)

    def hold(n):
        if n % 2 or n % 10 == 0:
            return Hold(f"flight:F{rng.randrange(FLIGHTS)}", 0, 1 + n % 3 // 2, None)
        return Hold(f"stay:H{rng.randrange(STAYS)}", OUT.toordinal() + rng.randrange(30), 2, None)

    for start in range(0, BOOKINGS, 1000):
        await asyncio.gather(
            *(ledger.book(str(n), price, [hold(n)]) for n in range(start, start + 1000))
        )


async def report(name, searches):
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        await asyncio.gather(*searches())
        times.append(perf_counter() - start)
    print(f"  {name:<48}{1000 * median(times):7.1f} ms")


async def searching(name, catalog, ledger, days):
    airline, hotels = CatalogFlights(catalog, ledger), CatalogAccommodations(catalog, ledger)
    wanted = request()
    print(name)
    for scope in Scope:
        await report(f"flights, {scope.name}", lambda s=scope: [airline.find_flights(wanted, s)])
        await report(
            f"stays, {scope.name}",
            lambda s=scope: [hotels.find_accommodations(wanted, *wanted.stays, s)],
        )
    if days < 38:
        return
    window = [wanted.leaving_on(OUT + timedelta(later)) for later in range(31)]
    stays = [
        (each, each.stays[0].model_copy(update={"check_in": each.depart_on + timedelta(late)}))
        for late in (0, 1, -1)
        for each in window
    ][:80]
    await report(
        "31 flight and 80 stay searches, BEST",
        lambda: [
            *(airline.find_flights(each, Scope.BEST) for each in window),
            *(hotels.find_accommodations(*each, Scope.BEST) for each in stays),
        ],
    )


async def main(folder):
    request()  # loads the places, which a service does with any supplier
    loaded = {}
    for legs_a_day, cities in ((300, 8), (5000, 1)):
        write_catalog(folder, legs_a_day, cities)
        start = perf_counter()
        name = f"{legs_a_day} legs a day, {STAYS // cities} stays in the city"
        loaded[name] = read_catalog(folder, "USD"), FLIGHTS // (2 * legs_a_day)
        print(f"{f'load {FLIGHTS + STAYS} rows':<50}{perf_counter() - start:7.1f} s")
    tracemalloc.start()
    catalog = read_catalog(folder, "USD")
    print(f"{'memory that they keep':<50}{tracemalloc.get_traced_memory()[0] / 1e6:7.1f} MB")
    tracemalloc.stop()

    database = await open_sqlite(folder / "ledger.db")
    await migrate(database, "tripagent.records.migrations")
    ledger = Ledger(database)
    for name, (catalog, days) in loaded.items():
        await searching(name, catalog, ledger, days)
    await sell(ledger)
    for name, (catalog, days) in loaded.items():
        await searching(f"{name}, after {BOOKINGS} bookings", catalog, ledger, days)
    await database.close()


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        asyncio.run(main(Path(scratch)))
