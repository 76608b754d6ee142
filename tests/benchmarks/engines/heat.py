"""One engine's turn, in a process of its own: `heat ENGINE URL SECONDS` prints its figures."""

import asyncio
import itertools
import json
import statistics
import sys
import time
from importlib import import_module

import uvloop

from tests.benchmarks.engines import workload

AT_ONCE = 50
WARM_UP_SECONDS = 1


async def _keep_busy(run, trips, results, seconds):
    """Start trips for this long, and finish them. Gives the time that each took."""
    until, took = time.perf_counter() + seconds, []

    async def lane():
        while (started := time.perf_counter()) < until:
            trip = next(trips)
            results[trip] = await run(trip)
            took.append(time.perf_counter() - started)

    await asyncio.gather(*(lane() for _ in range(AT_ONCE)))
    return took


async def heat(engine, url, seconds):
    trips, results = itertools.count(), {}
    async with import_module(f"{__package__}.on_{engine}").opened(url) as run:
        await _keep_busy(run, trips, results, WARM_UP_SECONDS)
        wall, cpu = time.perf_counter(), time.process_time()
        took = await _keep_busy(run, trips, results, seconds)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    assert workload.calls == dict.fromkeys(workload.STEPS, len(results)), workload.calls
    assert all(result == workload.expected(trip) for trip, result in results.items())
    return {
        "rate": len(took) / wall,
        "cpu_ms": 1000 * cpu / len(took),
        "median_ms": 1000 * statistics.median(took),
    }


if __name__ == "__main__":
    print(json.dumps(uvloop.run(heat(sys.argv[1], sys.argv[2], float(sys.argv[3])))))
