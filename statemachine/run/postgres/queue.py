"""One worker's dealings with Procrastinate's queue: in batches, and through outages.

Invariants:
- A job leaves the queue only by succeeding. Nothing is kept of it then.
- A job that is marked as running, and that no live worker holds, is put back by the sweep.
  That covers dead and frozen workers, jobs that failed, and answers that the network lost.
- No fault of the database reaches Procrastinate's worker, which would stop.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from procrastinate.jobs import Job, JobInserted, Status
from procrastinate.manager import JobManager, NotificationCallback, get_channel_for_queues
from sqlalchemy.exc import IntegrityError

from statemachine.declare.errors import StorageUnavailable
from statemachine.run.postgres.connector import Connector
from statemachine.store.database import SharedDatabase
from statemachine.store.grouping import Grouper
from statemachine.store.postgres.sessions import LONGEST_SILENCE

log = logging.getLogger("statemachine")

POLL_EVERY = 1.0
"""Seconds. Only for jobs that were put back: a new one is announced."""
_LARGEST_FETCH = 32
_FETCH = """
    UPDATE procrastinate_jobs SET status = 'doing', worker_id = %(worker)s
    WHERE id = ANY(ARRAY(
        SELECT id FROM procrastinate_jobs WHERE status = 'todo' AND queue_name = %(queue)s
        ORDER BY priority DESC, id LIMIT %(most)s FOR UPDATE SKIP LOCKED
    ))
    RETURNING *
"""
_FINISH = "DELETE FROM procrastinate_jobs WHERE id = ANY(%(ids)s::bigint[])"
_PUT_BACK = """
    UPDATE procrastinate_jobs SET status = 'todo', attempts = attempts + 1
    WHERE status = 'doing' AND queue_name = %(queue)s
    AND (worker_id IS NULL OR worker_id = %(worker)s AND id <> ALL(%(held)s::bigint[]))
    RETURNING id
"""
# `idle_in_transaction_session_timeout` misses a process that froze halfway through a pipeline.
_END_FROZEN_SESSIONS = f"""
    SELECT pg_terminate_backend(pid) FROM pg_stat_activity
    WHERE (datname, usename, application_name)
        = (current_database(), session_user, current_setting('application_name'))
    AND state = 'active' AND wait_event IN ('ClientRead', 'ClientWrite')
    AND state_change < now() - interval '{LONGEST_SILENCE} seconds'
"""


class Queue(JobManager):
    def __init__(self, database: SharedDatabase, name: str, concurrency: int) -> None:
        super().__init__(Connector(database))
        self._database, self.name, self._concurrency = database, name, concurrency
        self._worker: int | None = None
        self._fetched: deque[Job] = deque()
        self._held: set[int | None] = set()
        self._taking = asyncio.Lock()
        self._finishing: Grouper[int | None, None] = Grouper(self._delete)
        self._next_poll = 0.0
        self._news = asyncio.Event()

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> Job | None:
        # The worker forgets a notification that comes during a fetch, and so would be late.
        while not self._fetched and time.monotonic() >= self._next_poll:
            self._next_poll = time.monotonic() + POLL_EVERY / 2
            try:
                await self._fetch()
            except StorageUnavailable:
                break
        return self._fetched.popleft() if self._fetched else None

    async def _fetch(self) -> None:
        most = max(1, min(_LARGEST_FETCH, self._concurrency - len(self._held)))
        async with self._taking:
            if self._worker is None:
                self._worker = await super().register_worker()
            try:
                values = {"queue": self.name, "worker": self._worker, "most": most}
                rows = await self._database.execute(_FETCH, values)
            except IntegrityError:
                log.warning("this worker was taken for dead, and carries on under a new id")
                self._worker, self._next_poll = None, 0
                return
            self._fetched.extend(sorted(map(Job.from_row, rows), key=lambda job: job.id or 0))
            self._held.update(row["id"] for row in rows)
        if len(rows) == most:
            self._next_poll = 0

    def look_again(self) -> None:
        self._next_poll = 0
        self._news.set()

    async def listen_for_jobs(
        self, *, on_notification: NotificationCallback, queues: Iterable[str] | None = None
    ) -> None:
        [channel] = get_channel_for_queues([self.name])
        listening = self._database.listen(channel, lambda _: self.look_again())
        try:
            while await self._news.wait():
                self._news.clear()
                news = JobInserted(type="job_inserted", job_id=0)
                await on_notification(channel=channel, notification=news)
        finally:
            listening.cancel()

    async def finish_job(self, job: Job, status: Status, delete_job: bool) -> None:
        try:
            if status is Status.SUCCEEDED:
                with suppress(StorageUnavailable):
                    await self._finishing.submit(job.id)
        finally:
            self._held.discard(job.id)

    async def _delete(self, ids: list[int | None]) -> list[None]:
        await self._database.execute(_FINISH, {"ids": ids})
        return [None] * len(ids)

    async def beat(self) -> None:
        if self._worker is not None:
            await super().update_heartbeat(self._worker)

    async def bury(self, silent_for: float) -> None:
        """Take their locks and jobs from workers that have gone silent."""
        await self._database.execute(_END_FROZEN_SESSIONS, {})
        for worker in await super().prune_stalled_workers(silent_for):
            log.warning("worker %d has gone silent, and its jobs go to others", worker)

    async def put_back(self) -> None:
        async with self._taking:
            values = {"queue": self.name, "worker": self._worker, "held": list(self._held)}
            if await self._database.execute(_PUT_BACK, values):
                self.look_again()

    async def leave(self) -> None:
        if self._worker is not None:
            await super().unregister_worker(self._worker)
            await self.put_back()

    # The worker would do these at the wrong times: it stops its heartbeat while it finishes its
    # last jobs, and keeps one id for life. The runner calls `beat`, `bury` and `leave` instead.

    async def register_worker(self) -> int:
        return 0

    async def unregister_worker(self, worker_id: int) -> None:
        pass

    async def update_heartbeat(self, worker_id: int) -> None:
        pass

    async def prune_stalled_workers(self, seconds_since_heartbeat: float) -> list[int]:
        return []

    async def list_jobs_to_abort_async(self, queue: str | None = None) -> Iterable[int]:
        return ()
