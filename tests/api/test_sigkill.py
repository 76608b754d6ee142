"""A real process is killed right after each commit of a trip's life, and another takes over."""

import asyncio
import itertools
import multiprocessing
import os
import signal
from collections import Counter

import pytest

from tests.api.harness import running
from tests.api.spies import Script, spying

COUNT_BOOKINGS = "SELECT count(*) FROM ledger_bookings"
CALL_OF = {
    "find_flights": "flights.find_flights",
    "find_accommodations": "stays.find_accommodations",
    "reprice": "flights.reprice",
    "book_accommodation": "stays.purchase",
    "book_flights": "flights.purchase",
}


class Killer:
    def __init__(self, commits):
        self.left = commits

    def before_commit(self, connection, batch):
        pass

    def after_commit(self, batch):
        self.left -= 1
        if self.left == 0:
            os.kill(os.getpid(), signal.SIGKILL)


def live_for(commits, database_url):
    async def live():
        async with running(database_url) as app:
            app.runtime.engine.writer.listeners.insert(0, Killer(commits))
            await app.book(await app.ask())

    asyncio.run(live())


def sql(statement):
    return lambda connection: connection.exec_driver_sql(statement).all()


@pytest.mark.slow
async def test_after_sigkill_a_restart_finishes_the_trip_once(tmp_path):
    processes = multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    killed_in = set()
    for commits in itertools.count(1):
        database_url = f"sqlite:///{tmp_path}/{commits}.db"
        victim = processes.Process(target=live_for, args=(commits, database_url))
        victim.start()
        victim.join()
        if victim.exitcode != -signal.SIGKILL:
            break
        async with running(database_url, run_trips=False) as app:
            [trip] = (await app.http.get("/trips")).json()["items"]
            before = await app.events(trip)
        killed_in.add(trip["state"])

        async with running(database_url, agents=spying(script := Script())) as app:
            await app.settle()
            if (trip := await app.get(trip))["state"] == "Sent":
                trip = await app.book(trip)
            assert (trip["state"], len(await app.mail(trip))) == ("Booked", 2)
            assert await app.runtime.engine.database.read(sql(COUNT_BOOKINGS)) == [(2,)]
            assert max(finished(await app.events(trip)).values()) == 1
            assert await app.differences() == {}
        assert not {CALL_OF.get(step) for step in finished(before)} & set(script.calls)

    assert (victim.exitcode, killed_in) == (0, {"Started", "Found", "Sent", "Booking", "Booked"})


def finished(events):
    return Counter(event["data"]["step"] for event in events if event["name"] == "StepFinished")
