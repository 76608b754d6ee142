"""Turns tasks that have fallen due into jobs. Deadlines live in task rows, never in memory."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime
from functools import partial

from sqlalchemy import Connection

from statemachine.declare.errors import StorageUnavailable
from statemachine.run.engine import Engine
from statemachine.store import claims, queries
from statemachine.store.batch import Job
from statemachine.store.database import glance_at
from statemachine.store.ownership import NO_LANE

log = logging.getLogger("statemachine")

LONGEST_NAP = 1.0
"""Seconds. Bounds the delay when the clock jumps, or another process adds a task."""
_SHORTEST_NAP = 0.05  # a task may be due, and yet not to be had
_LARGEST_CLAIM = 200


class Scheduler:
    """Calls `claim` whenever an unclaimed task is due. That says whether it got any."""

    def __init__(self, engine: Engine, claim: Callable[[], Awaitable[bool]]) -> None:
        self._process, self._clock, self._claim = engine.process, engine.clock, claim
        self._glance, self._lanes = glance_at(engine.database), engine.driver.lanes
        self._next_due: datetime | None = None
        self._woken = asyncio.Event()

    def expect(self, due_at: datetime | None) -> None:
        """Hear of a new due time, which may be earlier than the one being waited for."""
        if due_at and (due_at - self._clock.now()).total_seconds() < LONGEST_NAP:
            self._woken.set()

    def due_jobs(self, connection: Connection, *, only_work: bool = False) -> list[Job]:
        """Claim as many due tasks as there is room for."""
        now, due = self._clock.now(), []
        for lane, room in self._room().items():
            found = claims.due(connection, self._process, lane, now, room, only_work=only_work)
            if lane != NO_LANE:
                self._lanes.shares[lane].has_backlog = len(found) == room
            due += found
        return claims.take(connection, due)

    def _room(self) -> dict[str, int]:
        shares = self._lanes.shares.items()
        room = {lane: min(share.room, _LARGEST_CLAIM) for lane, share in shares if share.room}
        return {NO_LANE: _LARGEST_CLAIM, **room}

    async def claim_if_due(self) -> bool:
        next_due = partial(queries.next_due, process=self._process, lanes=self._room())
        self._next_due = await self._glance(next_due)
        if self._next_due is None or self._next_due > self._clock.now():
            return False
        return await self._claim()

    async def run(self) -> None:
        self._lanes.on_room = self._woken.set
        while True:
            self._woken.clear()
            nap = LONGEST_NAP
            try:
                if await self.claim_if_due():
                    await asyncio.sleep(0)  # lets the new jobs take their places in the lanes
                    continue
                if self._next_due:
                    left = (self._next_due - self._clock.now()).total_seconds()
                    nap = min(nap, max(left, _SHORTEST_NAP))
            except StorageUnavailable as error:
                log.warning("waiting for the database: %s", error)
            with suppress(TimeoutError):
                async with asyncio.timeout(nap):
                    await self._woken.wait()
