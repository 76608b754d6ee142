"""How long the console takes with many trips stored: `python -m tests.benchmarks.console`.

The trips are copies of real ones, without their journals, which these pages do not read. Requests
go through the whole application, but through no socket.
"""

import argparse
import asyncio
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from statemachine import NeedsOperator
from tests.api.harness import running
from tests.api.spies import Script, spying
from tests.benchmarks.filling import fill

ROUNDS = 50


async def originals(app, script):
    """Of every hundred trips, 60 are booked, 20 cancelled, 19 waiting and one stuck."""
    booked = await app.book(await app.ask())
    canceled = await app.signal(await app.ask(), "cancel")
    sent = await app.ask()
    script.errors["flights.find_flights"] = [NeedsOperator("the supplier refuses the key")]
    stuck = await app.ask()
    return [trip["id"] for trip in [booked] * 60 + [canceled] * 20 + [sent] * 19 + [stuck]]


async def milliseconds(app, address):
    start = perf_counter()
    (await app.http.get(address)).raise_for_status()
    return (perf_counter() - start) * 1000


async def measure(database_url, trips):
    script = Script()
    async with running(database_url, agents=spying(script)) as app:
        engine, ids = app.runtime.engine, await originals(app, script)
        await fill(engine.database, ids, trips, journals=False)
        print(f"{sum((await engine.census()).by_state.values()):,} trips stored")
        print(f"first request, which lays out the diagram: {await milliseconds(app, '/'):.0f} ms")
        for address in ("/", "/?state=Booked", "/?stuck=1", f"/console/trips/{ids[0]}"):
            times = [await milliseconds(app, address) for _ in range(ROUNDS)]
            print(f"{address}: median {median(times):.0f} ms, slowest of {ROUNDS} {max(times):.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trips", type=int, default=100_000)
    parser.add_argument("--database", help="the URL of an empty database; by default, SQLite")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        asyncio.run(measure(arguments.database or f"sqlite:///{folder}/trips.db", arguments.trips))


if __name__ == "__main__":
    main()
