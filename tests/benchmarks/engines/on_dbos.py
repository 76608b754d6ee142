"""The workload on DBOS: an async workflow, started directly and not through a queue."""

import asyncio
import sqlite3
from collections import defaultdict
from contextlib import asynccontextmanager, closing

from dbos import DBOS

from tests.benchmarks.engines import workload

# The caller hears in memory that a trip waits, which saves DBOS a stored event.
_waiting = defaultdict(asyncio.Event)


def _step(work):
    async def run(*arguments):
        return work(*arguments)

    return DBOS.step(name=work.__name__)(run)


find_flights, find_hotels, plan, send, reserve, confirm = (
    _step(getattr(workload, name)) for name in workload.STEPS
)


@DBOS.workflow()
async def book(trip):
    flights, hotels = await asyncio.gather(find_flights(trip), find_hotels(trip))
    mail = await send(await plan(flights, hotels))
    _waiting[trip].set()
    choice = await DBOS.recv_async(timeout_seconds=86_400)
    return await confirm(mail, await reserve(workload.chosen(flights, hotels, choice)))


@asynccontextmanager
async def opened(url):
    async def run(trip):
        handle = await DBOS.start_workflow_async(book, trip)
        await _waiting[trip].wait()
        await DBOS.send_async(handle.workflow_id, workload.choice_of(trip))
        return await handle.get_result()

    config = {
        "name": "workload",
        "system_database_url": url,
        "log_level": "ERROR",
        "enable_otlp": False,
        # The fastest settings that were found. On two cores its default of many threads is slower.
        "db_engine_kwargs": {"pool_pre_ping": False},
        "max_executor_threads": 4,
    }
    if url.startswith("sqlite"):
        config |= {"max_executor_threads": 2, "notification_listener_polling_interval_sec": 0.05}
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as file:
            file.execute("PRAGMA journal_mode=WAL")
            assert file.execute("PRAGMA synchronous").fetchone() == (2,), "commits are not synced"
    DBOS(config=config)
    DBOS.launch()
    try:
        yield run
    finally:
        await asyncio.to_thread(DBOS.destroy)
