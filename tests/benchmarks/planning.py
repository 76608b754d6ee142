"""Times planning, and loading and searching a large catalog.

Run as `python -m tests.benchmarks.planning`. Every input is seeded.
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
from tests.tripagent.planning import samples
from tests.tripagent.planning.samples import round_trip, single, stay, way_home, way_out
from tests.tripagent.suppliers.builtin.samples import OUT, request
from tripagent.domain.money import Money
from tripagent.domain.offers import AccommodationOffers, FlightOffers
from tripagent.planning import plan, stays_needed
from tripagent.rates import ReferenceRates
from tripagent.suppliers.catalog import CatalogAccommodations, CatalogFlights, read_catalog
from tripagent.suppliers.ledger import Hold, Ledger

RUNS = 31
FLIGHTS, STAYS, BOOKINGS = 100_000, 10_000, 100_000
CITIES = ("HND", "ICN", "LHR", "CDG", "MAD", "SIN", "BKK", "LIS")
RATES = ReferenceRates()
FITTING = {"flight_budget": 900, "total_budget": 1500}
HOPELESS = {
    "flight_budget": 1,
    "accommodation_budget": 1,
    "nightly_budget": 1,
    "total_budget": 1,
    "max_stops": 0,
    "min_stars": 5,
}


async def report(name, work):
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        await work()
        times.append(perf_counter() - start)
    print(f"{name:<64}{1000 * median(times):7.1f} ms")


async def planning():
    rng = Random(1)

    def leg(way, minutes=None):
        return way(
            minutes=minutes or rng.randint(600, 1100), stops=0 if minutes else rng.randint(0, 2)
        )

    def legs(way):
        return [single(f"{way.__name__}{n}", rng.randint(150, 900), leg(way)) for n in range(500)]

    def trade_offs(way):
        return [single(f"{way.__name__}{n}", 700 - n, leg(way, 600 + n)) for n in range(500)]

    whole = [
        round_trip(str(n), rng.randint(300, 1800), leg(way_out), leg(way_home)) for n in range(500)
    ]
    stays = AccommodationOffers(
        stays=[
            stay(str(n), rng.randint(100, 500) * (1 + n % 5), stars=1 + n % 5) for n in range(500)
        ]
    )
    cases = {
        "500 flights": FlightOffers(whole=whole),
        "500 x 500 legs": FlightOffers(outward=legs(way_out), homeward=legs(way_home)),
        "500 x 500 legs, none outdone": FlightOffers(
            outward=trade_offs(way_out), homeward=trade_offs(way_home)
        ),
    }
    for name, flights in cases.items():
        for outcome, limits in (("five options", FITTING), ("six limits too tight", HOPELESS)):
            wanted = samples.request(**limits)

            async def work(wanted=wanted, flights=flights):
                return plan(wanted, flights, stays, rates=RATES, lost=(), id_prefix="")

            assert len((await work()).options) == (5 if limits is FITTING else 0)
            await report(f"{name} x 500 stays, {outcome}", work)


def write_catalog(folder, legs_a_day, cities):
    """All flights are on one route, and the stays are shared out among `cities` cities."""
    rng = Random(2)
    lines = ["id,from,to,departure,arrival,price,stops,seats"]
    for n in range(FLIGHTS):
        day = OUT + timedelta(days=n // (2 * legs_a_day))
        leaves = datetime.fromisoformat(str(day)) + timedelta(minutes=5 * rng.randrange(288))
        lands = leaves + timedelta(minutes=rng.randint(120, 600))
        route, price = ("ICN,HND", "HND,ICN")[n % 2], rng.randint(6000, 60000) / 100
        times = f"{leaves:%Y-%m-%d %H:%M},{lands:%Y-%m-%d %H:%M}"
        lines.append(f"F{n},{route},{times},{price:.2f},{rng.randint(0, 2)},2")
    (folder / "flights.csv").write_text("\n".join(lines))
    lines = ["id,name,city,available_from,available_until,price_per_night,stars,sleeps,rooms"]
    for n in range(STAYS):
        terms = f"{rng.randint(30, 400)},{rng.randint(1, 5)},{rng.randint(1, 4)},2"
        lines.append(f"H{n},Hotel {n},{CITIES[n % cities]},2027-01-01,2027-12-31,{terms}")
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


async def searching(name, catalog, ledger):
    airline, hotels = CatalogFlights(catalog, ledger), CatalogAccommodations(catalog, ledger)
    wanted = request(**FITTING)

    async def work():
        journalled = (await airline.find_flights(wanted)).model_dump_json()
        flights, stays = FlightOffers.model_validate_json(journalled), []
        for nights in stays_needed(wanted, flights):
            found = (await hotels.find_accommodations(wanted, nights)).model_dump_json()
            stays += AccommodationOffers.model_validate_json(found).stays
            journalled += found
        rooms = AccommodationOffers(stays=stays)
        assert plan(wanted, flights, rooms, rates=RATES, lost=(), id_prefix="").options
        return len(journalled)

    await report(f"{name} ({await work() // 1000} kB)", work)


async def catalogs(folder):
    request()  # loads the places, which a service does with any supplier
    loaded = {}
    for legs_a_day, cities in ((300, 8), (5000, 1)):
        write_catalog(folder, legs_a_day, cities)
        start = perf_counter()
        loaded[f"{legs_a_day} legs, {STAYS // cities} stays"] = read_catalog(folder, "USD")
        print(f"{f'load {FLIGHTS + STAYS} rows':<64}{perf_counter() - start:7.1f} s")
    tracemalloc.start()
    catalog = read_catalog(folder, "USD")
    print(f"{'memory that they keep':<64}{tracemalloc.get_traced_memory()[0] / 1e6:7.1f} MB")
    tracemalloc.stop()
    del catalog

    database = await open_sqlite(folder / "ledger.db")
    await migrate(database, "tripagent.records.migrations")
    ledger = Ledger(database)
    for name, catalog in loaded.items():
        await searching(f"search, JSON, plan: {name}", catalog, ledger)
    await sell(ledger)
    for name, catalog in loaded.items():
        await searching(f"after {BOOKINGS} bookings: {name}", catalog, ledger)
    await database.close()


if __name__ == "__main__":
    asyncio.run(planning())
    with TemporaryDirectory() as scratch:
        asyncio.run(catalogs(Path(scratch)))
