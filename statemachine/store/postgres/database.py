"""PostgreSQL: many processes, each with a small pool of connections.

Invariants:
- A transaction runs to its end even if its caller stops waiting.
- It is run again only if it certainly had no effect: it lost a deadlock, or its link broke
  before the commit was sent.
- Nobody waits long for a server that has gone silent.
"""

import asyncio
import logging
import os
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
from psycopg.errors import DeadlockDetected, SerializationFailure
from psycopg.sql import SQL, Identifier
from sqlalchemy import URL, Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from statemachine.declare.errors import StorageUnavailable
from statemachine.store.database import TAKES_LONG
from statemachine.store.postgres import sessions

log = logging.getLogger("statemachine")
T = TypeVar("T")

_READ = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
_TRIES = 4
_RECONNECT_PAUSE = 0.5


class Postgres:
    def __init__(self, url: URL, read_only: bool) -> None:
        self._pool = sessions.pool(url, read_only)
        self._transactions: set[asyncio.Task[Any]] = set()
        self._listeners: list[asyncio.Task[None]] = []

    async def check(self) -> None:
        [row] = await self.execute("SHOW server_encoding", {})
        if (encoding := row["server_encoding"]) not in ("UTF8", "SQL_ASCII"):
            raise StorageUnavailable(f"PostgreSQL: the database is in {encoding}, and needs UTF8")

    async def read(self, query: Callable[[Connection], T]) -> T:
        return await self._run(_READ, query)

    async def write(self, change: Callable[[Connection], T]) -> T:
        return await self._run("BEGIN", change)

    async def execute(self, statement: str, values: Mapping[str, Any]) -> list[dict[str, Any]]:
        def rows(connection: Connection) -> list[dict[str, Any]]:
            result = connection.exec_driver_sql(statement, values)
            return [row._asdict() for row in result] if result.returns_rows else []

        return await self._run(None, rows)

    async def _run(self, begin: str | None, work: Callable[[Connection], T]) -> T:
        running = asyncio.create_task(self._persist(begin, work))
        self._transactions.add(running)
        running.add_done_callback(self._ended)
        return await asyncio.shield(running)

    def _ended(self, transaction: asyncio.Task[Any]) -> None:
        self._transactions.discard(transaction)
        if not transaction.cancelled():
            transaction.exception()  # is its caller's business, if that is still waiting

    async def _persist(self, begin: str | None, work: Callable[[Connection], T]) -> T:
        for _ in range(_TRIES):
            attempt = _Attempt(begin)
            try:
                async with self._pool.connect() as connection:
                    return await connection.run_sync(attempt.run, work)
            except PoolTimeout:
                raise StorageUnavailable("PostgreSQL: every connection is busy") from None
            except (DBAPIError, psycopg.Error) as error:
                fault = sessions.translated(error)
                if not attempt.may_repeat_after(error):
                    break
        raise fault

    def listen(self, channel: str, hear: Callable[[str | None], None]) -> asyncio.Task[None]:
        self._listeners.append(asyncio.create_task(self._listen(channel, hear)))
        return self._listeners[-1]

    async def _listen(self, channel: str, hear: Callable[[str | None], None]) -> None:
        _, options = self._pool.dialect.create_connect_args(self._pool.url)
        while True:
            try:
                connection = await psycopg.AsyncConnection.connect(autocommit=True, **options)
                try:
                    await connection.execute(SQL("LISTEN {}").format(Identifier(channel)))
                    hear(None)
                    async for notification in connection.notifies():
                        hear(notification.payload)
                finally:
                    await connection.close()
            except psycopg.Error as error:
                log.debug("not listening: %s", sessions.translated(error))
            await asyncio.sleep(_RECONNECT_PAUSE)

    async def scrub(self) -> None:
        """PostgreSQL reuses the space in its own time, after a vacuum."""

    async def close(self) -> None:
        for listener in self._listeners:
            listener.cancel()
        await asyncio.gather(*self._listeners, *self._transactions, return_exceptions=True)
        await self._pool.dispose()


class _Attempt:
    """One go at a transaction, or without `begin` at a lone statement."""

    def __init__(self, begin: str | None) -> None:
        self._begin = begin
        self._may_have_committed = self._timed_out = False

    def run(self, connection: Connection, work: Callable[[Connection], T]) -> T:
        loop = asyncio.get_running_loop()
        watchdog = loop.call_later(sessions.LONGEST_TRANSACTION, self._hang_up, connection)
        try:
            with connection.begin():
                self._may_have_committed = self._begin is None
                if self._begin:
                    connection.exec_driver_sql(self._begin)
                answer = work(connection)
                self._may_have_committed = self._begin != _READ
            return answer
        finally:
            watchdog.cancel()

    def may_repeat_after(self, error: DBAPIError | psycopg.Error) -> bool:
        if not isinstance(error, DBAPIError) or self._timed_out:
            return False
        lost_a_race = isinstance(error.orig, DeadlockDetected | SerializationFailure)
        return lost_a_race or (error.connection_invalidated and not self._may_have_committed)

    def _hang_up(self, connection: Connection) -> None:
        """Cancelling would ask the silent server to stop, and wait for its answer."""
        if connection.invalidated or connection.get_execution_options().get(TAKES_LONG):
            return
        self._timed_out = True
        driver: Any = connection.connection.driver_connection
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(driver.fileno())) as end:
            end.shutdown(socket.SHUT_RDWR)
