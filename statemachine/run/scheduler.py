"""Turns tasks that have fallen due into jobs. Deadlines live in task rows, never in memory."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime

from sqlalchemy import Connection, bindparam, select, update

from statemachine.declare.clock import Clock
from statemachine.declare.errors import StorageUnavailable
from statemachine.store import queries
from statemachine.store.batch import Job, new_job_id
from statemachine.store.database import Database
from statemachine.store.tables import tasks

log = logging.getLogger("statemachine")

LONGEST_NAP = 1.0
"""Seconds. Bounds the delay when the clock jumps, or another process adds a task."""
_SHORTEST_NAP = 0.05  # a task may be due, and yet not to be had

_DUE = (
    select(tasks.c.instance_id, tasks.c.name)
    .where(tasks.c.job.is_(None), tasks.c.due_at <= bindparam("now"))
    .order_by(tasks.c.due_at)
    .limit(200)
    .with_for_update(skip_locked=True)
)
_DUE_WORK = _DUE.where(tasks.c.kind.in_(["step", "undo", "watch"]))
_CLAIM = update(tasks).where(
    tasks.c.instance_id == bindparam("of"), tasks.c.name == bindparam("named")
)


def claim_due(connection: Connection, now: datetime, *, only_work: bool = False) -> list[Job]:
    """Some of the tasks that are due, as one job for each instance."""
    due = connection.execute(_DUE_WORK if only_work else _DUE, {"now": now}).all()
    jobs = {row.instance_id: Job(row.instance_id, new_job_id()) for row in due}
    if due:
        rows = [{"of": of, "named": named, "job": jobs[of].id} for of, named in due]
        connection.execute(_CLAIM, rows)
    return list(jobs.values())


class Scheduler:
    """Calls `claim` whenever an unclaimed task is due. That says whether it got any."""

    def __init__(
        self, database: Database, clock: Clock, claim: Callable[[], Awaitable[bool]]
    ) -> None:
        self._database, self._clock, self._claim = database, clock, claim
        self._next_due: datetime | None = None
        self._woken = asyncio.Event()

    def expect(self, due_at: datetime | None) -> None:
        """Hear of a new due time, which may be earlier than the one being waited for."""
        if due_at and (due_at - self._clock.now()).total_seconds() < LONGEST_NAP:
            self._woken.set()

    async def claim_if_due(self) -> bool:
        self._next_due = await self._database.read(queries.next_due)
        if self._next_due is None or self._next_due > self._clock.now():
            return False
        return await self._claim()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            nap = LONGEST_NAP
            try:
                if await self.claim_if_due():
                    continue
                if self._next_due:
                    left = (self._next_due - self._clock.now()).total_seconds()
                    nap = min(nap, max(left, _SHORTEST_NAP))
            except StorageUnavailable as error:
                log.warning("waiting for the database: %s", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(nap):
                    await self._woken.wait()
