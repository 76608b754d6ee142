"""The runner for PostgreSQL: a Procrastinate worker, a scheduler for our timers, and the sweep.

Invariants:
- A job is on the queue exactly when the transaction that gave it tasks has committed.
- The sweep is no job and takes no lock, so a dead worker cannot hold it up.
- A worker that is taken for dead may still be running. The writer keeps the two apart.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Self

from procrastinate import App, JobContext
from sqlalchemy import Connection

from statemachine.declare.errors import StorageUnavailable
from statemachine.run.engine import Engine
from statemachine.run.postgres.queue import POLL_EVERY, Queue
from statemachine.run.postgres.relay import TASK, defer, queue_of
from statemachine.run.scheduler import Scheduler
from statemachine.store import queries
from statemachine.store.batch import Batch, Job
from statemachine.store.database import SharedDatabase
from statemachine.store.ownership import NO_LANE

log = logging.getLogger("statemachine")

CONCURRENCY = 200
STALLED_AFTER = 10.0
"""Seconds without a heartbeat, after which a worker's jobs go to others."""
_BEATS_PER_STALL = 5
_FRESH_FOR = 1.0
_MOST_FRESH_JOBS = 1000

_ANY_JOB = "SELECT id FROM procrastinate_jobs WHERE queue_name = %(queue)s LIMIT 1"
# Format 1 had one queue for all. Without their jobs, its tasks count as lost and are claimed anew.
_EMPTY_THE_FIRST_QUEUE = "DELETE FROM procrastinate_jobs WHERE queue_name = 'statemachine'"
_QUEUED = "SELECT id FROM procrastinate_jobs WHERE id = %(id)s AND status = 'todo'"
_FREE_LOST_CLAIMS = """
    UPDATE tasks SET job = NULL WHERE job = ANY(ARRAY(
        SELECT job FROM tasks WHERE job IS NOT NULL
        EXCEPT SELECT args->>'job' FROM procrastinate_jobs WHERE status IN ('todo', 'doing')
    ))
"""


class ProcrastinateRunner:
    def __init__(
        self,
        engine: Engine,
        database: SharedDatabase,
        *,
        grace: float,
        stalled_after: float = STALLED_AFTER,
    ) -> None:
        self._engine, self._database = engine, database
        self._grace, self._stalled_after = grace, stalled_after
        self._scheduler = Scheduler(engine, self._claim)
        self._queue = Queue(database, queue_of(engine.process), CONCURRENCY)
        self._app = App(connector=self._queue.connector)
        self._app.job_manager = self._queue
        self._app.task(name=TASK, queue=self._queue.name, pass_context=True)(self._drive)
        self._fresh: dict[str, tuple[float, Job]] = {}
        self._last_claimed: int | None = None
        self._duties: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        await self._engine.upgrade()
        await self._database.execute(_EMPTY_THE_FIRST_QUEUE, {})
        # Tables that were copied from SQLite, or restored without the queue, name unknown jobs.
        await self._database.execute(_FREE_LOST_CLAIMS, {})
        await self._queue.put_back()
        self._engine.writer.listeners.append(self)
        work = self._app.run_worker_async(
            concurrency=CONCURRENCY,
            fetch_job_polling_interval=POLL_EVERY,
            shutdown_graceful_timeout=self._grace,
            install_signal_handlers=False,
        )
        for duty in (self._scheduler.run(), work, self._sweep()):
            self._duties.append(asyncio.create_task(duty))
            self._duties[-1].add_done_callback(_log_failure)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._engine.writer.listeners.remove(self)
        for duty in self._duties:  # in order: the heartbeat goes on until the last job has ended
            duty.cancel()
            await asyncio.wait([duty])
        await self._engine.writer.drain()
        with suppress(StorageUnavailable):  # then others will find that it has gone silent
            await self._queue.leave()

    @property
    def healthy(self) -> bool:
        return bool(self._duties) and not any(duty.done() for duty in self._duties)

    async def settle(self) -> None:
        def is_idle(connection: Connection) -> bool:
            process, queue = self._engine.process, {"queue": self._queue.name}
            due_at = queries.next_due(connection, process, [NO_LANE, *process.lanes])
            is_due = due_at is not None and due_at <= self._engine.clock.now()
            return not is_due and not connection.exec_driver_sql(_ANY_JOB, queue).first()

        await self._engine.writer.drain()
        while not await self._database.read(is_idle):
            await self._scheduler.claim_if_due()
            await asyncio.sleep(0.003)

    def before_commit(self, connection: Connection, batch: Batch) -> None:
        pass

    def after_commit(self, batch: Batch) -> None:
        self._scheduler.expect(batch.next_due)
        if batch.jobs:
            self._queue.look_again()
        if len(self._fresh) < _MOST_FRESH_JOBS:
            until = time.monotonic() + _FRESH_FOR
            self._fresh.update((job.id, (until, job)) for job in batch.jobs)

    async def _drive(self, context: JobContext, instance: str, job: str) -> None:
        # A job that this process has just queued comes with its instance, which saves a read.
        # A job that is delivered again, or late, may have been run by another worker meanwhile:
        # starting from the remembered instance would then repeat a step that has finished.
        until, known = self._fresh.pop(job, (0.0, None))
        if known is None or context.job.attempts or time.monotonic() > until:
            known = Job(instance, job)
        await self._engine.driver.drive(known)

    async def _claim(self) -> bool:
        def claim(connection: Connection) -> int | None:
            jobs = self._scheduler.due_jobs(connection)
            return defer(self._database, self._queue.name, connection, jobs)

        # One lot at a time, or new instances would queue behind a flood of deadlines.
        if self._last_claimed and await self._database.execute(_QUEUED, {"id": self._last_claimed}):
            return False
        self._last_claimed = await self._database.write(claim)
        return self._last_claimed is not None

    async def _sweep(self) -> None:
        pause = self._stalled_after / _BEATS_PER_STALL
        judge_from = 0.0
        while True:
            await asyncio.sleep(pause)
            now = time.monotonic()
            self._fresh = {key: kept for key, kept in self._fresh.items() if kept[0] > now}
            try:
                await self._queue.beat()
                if now >= judge_from:
                    await self._queue.bury(self._stalled_after)
                await self._queue.put_back()
            except StorageUnavailable:
                # Nobody could report while the database was away, so give all time to do so.
                judge_from = time.monotonic() + 3 * pause


def _log_failure(duty: asyncio.Task[None]) -> None:
    if not duty.cancelled():
        log.critical("the runner has stopped, and needs a restart", exc_info=duty.exception())
