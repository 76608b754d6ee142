"""The one way in which instances change, and who hears of it."""

import time
from collections.abc import Awaitable, Sequence
from typing import Protocol

from sqlalchemy import Connection

from statemachine.declare.clock import Clock
from statemachine.declare.errors import StorageUnavailable
from statemachine.declare.process import Process
from statemachine.store.batch import Batch, Change, Commit, Creation
from statemachine.store.database import Database
from statemachine.store.grouping import Grouper

FAULT_SHOWN_FOR = 10.0
"""Seconds. With nothing to write there is no telling whether a full disk has room again."""


class Listener(Protocol):
    def before_commit(self, connection: Connection, batch: Batch) -> None:
        """Add to the batch's transaction."""

    def after_commit(self, batch: Batch) -> None: ...


class Writer:
    def __init__(
        self, process: Process, database: Database, clock: Clock, max_working: int | None
    ) -> None:
        self._process, self._database, self._clock = process, database, clock
        self._max_working = max_working
        self._grouper: Grouper[Creation | Change, Commit] = Grouper(self._commit)
        self.listeners: list[Listener] = []
        self._failing_until = 0.0

    @property
    def is_failing(self) -> bool:
        return time.monotonic() < self._failing_until

    def submit(self, request: Creation | Change) -> Awaitable[Commit]:
        """Answers once the change is on disk."""
        return self._grouper.submit(request)

    async def drain(self) -> None:
        await self._grouper.drain()

    async def _commit(
        self, requests: list[Creation | Change], upgrade_fault: Exception | None = None
    ) -> Sequence[Commit | Exception]:
        tried: list[Batch] = []

        def write(connection: Connection) -> Batch:
            batch = Batch(self._process, self._clock.now(), self._max_working, upgrade_fault)
            tried.append(batch)
            batch.run(connection, requests)
            for listener in self.listeners:
                listener.before_commit(connection, batch)
            return batch

        try:
            batch = await self._database.write(write)
        except Exception as error:
            if is_away := isinstance(error, StorageUnavailable):
                self._failing_until = time.monotonic() + FAULT_SHOWN_FOR
            elif len(requests) == 1 and any(each.has_upgraded for each in tried):
                return await self._commit(requests, upgrade_fault=error)
            if len(requests) == 1 or is_away:
                return [error] * len(requests)
            # The database rejected some row: find out whose, and spare the rest.
            return [(await self._commit([request]))[0] for request in requests]
        self._failing_until = 0.0
        for listener in self.listeners:
            listener.after_commit(batch)
        return batch.outcomes
