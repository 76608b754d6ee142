"""What an application does with a process: start instances, signal them, look at them."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.exc import IntegrityError

from statemachine.core import decisions, folding
from statemachine.core.instance import Instance, Status
from statemachine.core.journal import Entry
from statemachine.declare.clock import Clock
from statemachine.declare.description import Progress
from statemachine.declare.errors import (
    Erased,
    KeyReused,
    Refused,
    StorageUnavailable,
    UnknownInstance,
)
from statemachine.declare.model import Signal, Unreadable
from statemachine.declare.process import Process
from statemachine.run import replay
from statemachine.run.clocks import SystemClock
from statemachine.run.driver import AttemptReport, Driver
from statemachine.run.waiting import Waiters
from statemachine.store import queries, tables
from statemachine.store.batch import Change, Creation, StartKey
from statemachine.store.database import Database, SharedDatabase
from statemachine.store.loader import Loader
from statemachine.store.queries import Census
from statemachine.store.writer import Writer

_SAMPLE = 10


class Engine:
    """Every change is on disk when its method returns. Steps run only while a runner does."""

    def __init__(
        self,
        process: Process,
        database: Database,
        agents: object,
        *,
        clock: Clock | None = None,
        max_working: int | None = None,
        new_id: Callable[[], str] | None = None,
    ) -> None:
        self.process, self.database, self.clock = process, database, clock or SystemClock()
        self.observers: list[Callable[[AttemptReport], None]] = []
        self.writer = Writer(process, database, self.clock, max_working)
        self.driver = Driver(process, database, self.writer, agents, self.clock, self.observers)
        self.waiters = Waiters()
        self.writer.listeners.append(self.waiters)
        if isinstance(database, SharedDatabase):
            from statemachine.run.postgres.relay import Relay

            self.writer.listeners.append(Relay(database, self.waiters))
        self._loader = Loader(process, database)
        self._agents = agents
        self._new_id = new_id or self._time_ordered_id
        self._last_stamp = 0

    def _time_ordered_id(self) -> str:
        """Ids sort by age, so they page a listing and are appended to every index."""
        self._last_stamp = max(self._last_stamp + 1, int(self.clock.now().timestamp() * 1e6))
        return f"{self._last_stamp:014x}{secrets.token_hex(5)}"

    async def start(self, signal: Signal, *, key: StartKey | None = None) -> Instance:
        """Start an instance, or return the one that `key` has already started."""
        if not isinstance(signal, self.process.start.signal):
            raise TypeError(f"{self.process.name} starts on {self.process.start.signal.__name__}")
        if key and (earlier := await self._started_by(key)):
            return earlier
        event = await self.process.start.step(signal, self._agents)
        instance = folding.begin(self.process, self._new_id(), event, self.clock.now())
        try:
            await self.writer.submit(Creation(decisions.Decided(event, instance), key))
        except IntegrityError:
            if key and (winner := await self._started_by(key)):
                return winner
            raise
        return instance

    async def _started_by(self, key: StartKey) -> Instance | None:
        row = await self.database.read(partial(queries.start_key, key=key.key))
        if row is None:
            return None
        try:
            instance = await self.get(row.instance_id)
        except UnknownInstance:
            raise Erased from None
        if row.fingerprint != key.fingerprint:
            raise KeyReused
        return instance

    async def signal(
        self, instance_id: str, signal: Signal, *, if_entered: int | None = None
    ) -> Instance:
        """Raises `Refused`. Pass `instance.entered` if the signal was made from that state."""
        decide = partial(decisions.signal, event=signal, if_entered=if_entered)
        return await self._change(instance_id, decide)

    async def retry(self, instance_id: str) -> Instance:
        """Try every stuck step and notice again."""
        return await self._change(instance_id, decisions.retry)

    async def resolve(
        self, instance_id: str, *, done: bool, reference: str | None = None, step: str | None = None
    ) -> Instance:
        """Settle the instance's incident on the operator's word; with `step`, only that one's."""
        decide = partial(decisions.resolve, done=done, reference=reference, step=step)
        return await self._change(instance_id, decide)

    async def _change(
        self, instance_id: str, decide: Callable[[decisions.PendingChange], None]
    ) -> Instance:
        commit = await self.writer.submit(Change(instance_id, decide))
        if commit.refusal:
            raise commit.refusal
        return commit.instance

    async def erase(self, instance_id: str) -> None:
        """Delete a finished instance that has nothing open. Its idempotency key stays taken."""
        await self.database.write(partial(self._erase, instance_id))
        await self.database.scrub()

    def _erase(self, instance_id: str, connection: Connection) -> None:
        this_one = tables.instances.c.id == instance_id
        connection.execute(select(tables.instances.c.id).where(this_one).with_for_update())
        instance = self._get(instance_id, connection)
        if not instance.is_final:
            raise Refused("it has not finished", state=instance.state_name)
        if instance.tasks:
            still_open = ", ".join(f"{t.kind} {t.step}" for t in instance.tasks.values())
            raise Refused(f"still open: {still_open}", state=instance.state_name)
        connection.execute(
            delete(tables.journal).where(tables.journal.c.instance_id == instance_id)
        )
        connection.execute(delete(tables.instances).where(this_one))
        its_key = tables.start_keys.c.instance_id == instance_id
        connection.execute(update(tables.start_keys).where(its_key).values(fingerprint=""))

    async def get(self, instance_id: str) -> Instance:
        """The snapshot, without the results of the present state's steps."""
        return await self._flagged(await self._loader.get(instance_id))

    async def _flagged(self, instance: Instance) -> Instance:
        """Whoever first finds an instance unreadable makes that an incident."""
        if decisions.is_unflagged(instance):
            with suppress(StorageUnavailable):
                return await self._change(instance.id, decisions.flag_unreadable)
        return instance

    async def look_for_unreadable(self) -> None:
        """After an upgrade: read the newest in each state, and go on while some are unreadable."""
        for state in (await self.census()).by_state:
            page = await self.newest(state=state, limit=_SAMPLE)
            while any(isinstance(each.state, Unreadable) and not each.is_final for each in page):
                page = await self.newest(state=state, after=page[-1].id)

    def _get(self, instance_id: str, connection: Connection) -> Instance:
        for instance in queries.snapshots(connection, self.process, [instance_id]):
            return instance
        raise UnknownInstance(instance_id)

    async def wait(self, instance_id: str, timeout: float, *, after: int | None = None) -> Instance:
        """The instance once it is not working, or once it has an entry later than `after`.

        When the time is up or waiters are released, the instance as it is.
        """
        until = asyncio.get_running_loop().time() + timeout
        with self.waiters.waiting_for(instance_id, every_change=after is not None) as waiter:
            instance = await self.get(instance_id)
            while True:
                arrived = instance.status != "working" if after is None else instance.seq > after
                if arrived or self.waiters.released or asyncio.get_running_loop().time() >= until:
                    return instance
                instance = await waiter.later_than(instance, until) or await self.get(instance_id)

    def release_waiters(self) -> None:
        """End every `wait`, now and from now on: the process is about to stop."""
        self.waiters.released = True
        self.waiters.wake_all()

    async def newest(
        self,
        *,
        state: str | None = None,
        status: Status | None = None,
        with_incident: bool = False,
        after: str | None = None,
        limit: int = 50,
    ) -> list[Instance]:
        """Newest first. `after` is the last id of the page before."""
        found = await self.database.read(
            lambda connection: queries.newest_first(
                connection,
                self.process,
                state=state,
                status=status,
                with_incident=with_incident,
                after=after,
                limit=limit,
            )
        )
        return [await self._flagged(instance) for instance in found]

    async def history(self, instance_id: str) -> list[Entry]:
        entries = await self.database.read(partial(queries.entries, instance_id=instance_id))
        if not entries:
            raise UnknownInstance(instance_id)
        return entries

    async def progress(self, instance_id: str) -> Progress:
        def read(connection: Connection) -> Progress:
            instance = self._get(instance_id, connection)
            return replay.progress(self.process, instance, queries.entries(connection, instance_id))

        return await self.database.read(read)

    async def census(self) -> Census:
        return await self.database.read(partial(queries.census, now=self.clock.now()))

    async def ping(self) -> None:
        """Raises `StorageUnavailable` if the tables cannot be read, or the last write failed."""
        await self.database.read(queries.next_due)
        if self.writer.is_failing:
            raise StorageUnavailable("the last write failed")
