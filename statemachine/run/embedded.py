"""The runner for SQLite: jobs are asyncio tasks of the one process that holds the file.

Invariants:
- A job starts only after the transaction that made it is on disk.
- No other runner has this process's jobs, so at start each of its claims is a dead one.
- A waiting instance takes no memory.
"""

import asyncio
import logging
from collections.abc import Iterable
from functools import partial
from typing import Self

from sqlalchemy import Connection

from statemachine.run.engine import Engine
from statemachine.run.scheduler import Scheduler
from statemachine.store import claims
from statemachine.store.batch import Batch, Job

log = logging.getLogger("statemachine")

BUSY_AT = 1000
"""With so many jobs running, deadlines and notices wait in the tables. Steps never do."""


class EmbeddedRunner:
    """Runs the engine's instances within `async with`.

    On leaving, steps get `grace` seconds to finish; any that is cut off runs again next time.
    """

    def __init__(self, engine: Engine, *, grace: float = 10, busy_at: int = BUSY_AT) -> None:
        self._engine, self._grace, self._busy_at = engine, grace, busy_at
        self._scheduler = Scheduler(engine, self._claim)
        self._scheduling: asyncio.Task[None] | None = None
        self._running: set[asyncio.Task[None]] = set()
        self._lost_a_job = False

    async def __aenter__(self) -> Self:
        await self._engine.upgrade()
        await self._engine.database.write(partial(claims.forget_all, process=self._engine.process))
        self._engine.writer.listeners.append(self)
        self._scheduling = asyncio.create_task(self._scheduler.run())
        return self

    async def __aexit__(self, *_: object) -> None:
        assert self._scheduling is not None
        self._engine.writer.listeners.remove(self)
        self._scheduling.cancel()
        if self._running and self._grace:
            await asyncio.wait(self._running, timeout=self._grace)
        for job in self._running:
            job.cancel()
        await asyncio.wait([self._scheduling, *self._running])
        await self._engine.writer.drain()

    @property
    def healthy(self) -> bool:
        return not (self._scheduling is None or self._scheduling.done() or self._lost_a_job)

    async def settle(self) -> None:
        """Return when nothing is running or due. For tests, after moving a `ManualClock`."""
        while True:
            await self._engine.database.write(lambda _: None)  # waits out a claim in flight
            await asyncio.sleep(0)
            if self._running:
                await asyncio.wait(self._running)
            elif not await self._scheduler.claim_if_due() and not self._running:
                return

    def before_commit(self, connection: Connection, batch: Batch) -> None:
        pass

    def after_commit(self, batch: Batch) -> None:
        self._launch(batch.jobs)
        self._scheduler.expect(batch.next_due)

    async def _claim(self) -> bool:
        if len(self._running) >= self._busy_at:
            await asyncio.wait(self._running, timeout=0.5, return_when=asyncio.FIRST_COMPLETED)
        due_jobs = partial(self._scheduler.due_jobs, only_work=len(self._running) >= self._busy_at)
        jobs = await self._engine.database.write(due_jobs)
        self._launch(jobs)
        return bool(jobs)

    def _launch(self, jobs: Iterable[Job]) -> None:
        for job in jobs:
            running = asyncio.create_task(self._engine.driver.drive(job))
            self._running.add(running)
            running.add_done_callback(self._ended)

    def _ended(self, job: asyncio.Task[None]) -> None:
        self._running.discard(job)
        if not job.cancelled() and (error := job.exception()):
            self._lost_a_job = True
            log.critical("a job was lost, and runs again after a restart", exc_info=error)
