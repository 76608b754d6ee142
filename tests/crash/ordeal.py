"""One run: travellers arrive in waves, and a fault strikes each wave."""

import asyncio
import random
import signal
import time
from dataclasses import dataclass, field

import httpx

from tests.crash import audit
from tests.crash.fleet import Fleet
from tests.crash.travellers import Travellers, write_catalog
from tests.databases import open_database
from tests.fakes.smtp import SmtpServer

WORKERS = 3
WAVE_SECONDS = 2
OUTAGE_SECONDS = 3
PATIENCE_SECONDS = 180
_OPEN_TASKS = "SELECT count(*) FROM tasks"


@dataclass(frozen=True)
class Plan:
    trips: int
    kills: int
    frozen_seconds: float
    """For a worker. On SQLite nobody can take over, so its one process is frozen for 3 s."""
    seed: int = 0


@dataclass
class Outcome:
    faults: list = field(default_factory=list)
    figures: dict = field(default_factory=dict)


class Ordeal:
    """On PostgreSQL if there is a `cluster`: a server that runs no trips, and three workers."""

    def __init__(self, plan, folder, cluster=None):
        self._plan, self._folder, self._cluster = plan, folder, cluster
        self._url = cluster.url if cluster else f"sqlite:///{folder}/trips.db"
        self._chance = random.Random(plan.seed)
        self._journeys, self._struck = [], []

    async def run(self):
        catalog = write_catalog(self._folder / "catalog", places=2 * self._plan.trips)
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
        with SmtpServer(delay=0.05) as smtp:
            settings = {"catalog": catalog, "smtp_url": smtp.url, "mail_from": "desk@example.com"}
            async with (
                Fleet(self._folder, database_url=self._url, **settings) as self._fleet,
                httpx.AsyncClient(timeout=70, limits=limits, trust_env=False) as http,
            ):
                self._travellers = Travellers(self._fleet, http)
                started = time.monotonic()
                trips = await self._endure()
                outcome = await self._judge(trips, smtp.received)
        outcome.figures["seconds"] = round(time.monotonic() - started)
        return outcome

    async def _endure(self):
        serve = ("serve", "--port", "0")
        roles = [(*serve, "--no-worker"), *[("worker",)] * WORKERS] if self._cluster else [serve]
        await asyncio.gather(*(self._fleet.start(*role) for role in roles))  # all migrate at once
        faults = [self._kill] * self._plan.kills
        faults.insert(len(faults) // 4, self._freeze)
        if self._cluster:
            faults.insert(3 * len(faults) // 4, self._restart_database)
        async with asyncio.TaskGroup() as self._tasks:
            for wave, fault in enumerate(faults):
                await self._let_backlog_shrink()
                for number in range(wave, self._plan.trips, len(faults)):
                    self._journeys.append(self._tasks.create_task(self._travel(number)))
                await fault()
        return [journey.result() for journey in self._journeys]

    async def _travel(self, number):
        await asyncio.sleep(self._chance.uniform(0, WAVE_SECONDS))
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await self._travellers.book(number)

    def _under_way(self):
        return sum(not journey.done() for journey in self._journeys)

    async def _let_backlog_shrink(self):
        """Or a slow machine's queue would be measured as a standstill."""
        most = 50 if self._cluster else 10  # workers' faults overlap; one process's only add up
        while self._under_way() > most:  # noqa: ASYNC110 - there is no one event to wait for
            await asyncio.sleep(0.1)

    async def _strike(self, candidates):
        victim = self._chance.choice(candidates)
        await asyncio.sleep(self._chance.uniform(0.2, WAVE_SECONDS / 2))
        await victim.until_busy()
        self._struck.append(self._under_way())
        return victim

    async def _kill(self):
        """The frozen one is spared, so that it wakes to find its work taken."""
        victim = await self._strike([m for m in self._fleet.alive if not m.was_frozen])
        await self._fleet.kill(victim)
        await self._fleet.start(*victim.arguments)

    async def _freeze(self):
        if self._cluster:
            victim = await self._strike([m for m in self._fleet.alive if "worker" in m.arguments])
            victim.was_frozen = True
            self._tasks.create_task(victim.freeze(self._plan.frozen_seconds))
        else:
            await (await self._strike(self._fleet.alive)).freeze(3)

    async def _restart_database(self):
        await self._strike([m for m in self._fleet.alive if not m.was_frozen])
        await asyncio.to_thread(self._cluster.crash)
        await asyncio.sleep(OUTAGE_SECONDS)
        await asyncio.to_thread(self._cluster.start)

    async def _judge(self, trips, received):
        fleet, outcome = self._fleet, Outcome()
        database = await open_database(self._url, read_only=True)
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):  # for the last confirmations
                while await database.read(lambda c: c.exec_driver_sql(_OPEN_TASKS).scalar()):  # noqa: ASYNC110
                    await asyncio.sleep(0.2)
            records = await database.read(audit.Records.read)
        finally:
            await database.close()
        await asyncio.gather(*(fleet.kill(member, by=signal.SIGTERM) for member in fleet.alive))
        ends = [member.process.returncode for member in fleet.ever]
        survivors = 1 + WORKERS if self._cluster else 1
        if sorted(ends) != [-signal.SIGKILL] * self._plan.kills + [0] * survivors:
            outcome.faults.append(f"a process ended by itself, or not cleanly: {ends}")
        status, verdict = await fleet.run("verify")
        if status:
            outcome.faults.append(f"verify: {verdict}")
        outcome.faults += [
            *audit.faults_of_bookings(records, trips),
            *audit.faults_of_steps(records, fleet.ever, leeway=2 if self._cluster else 0.01),
            *audit.faults_of_mail(received, trips),
            *audit.faults_of_logs(fleet.ever),
        ]
        standstills = records.standstills().values()
        outcome.figures = {
            "trips booked": len(trips),
            "with several stays": sum(len(audit.chosen_in(trip)["stays"]) > 1 for trip in trips),
            "bookings in the ledger": len(records.references),
            "SIGKILLs": ends.count(-signal.SIGKILL),
            "fewest trips under way at a fault": min(self._struck),
            "requests that had to be repeated": self._travellers.repeated_requests,
            "mails sent again under the same Message-ID": len(received) - 2 * len(trips),
            "trips that stood still for over 5 s": sum(seconds > 5 for seconds in standstills),
            "longest standstill in seconds": round(max(standstills), 1),
            "verify": verdict.strip(),
        }
        return outcome
