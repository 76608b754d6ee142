"""Workers that can die or freeze on either side of any commit and of any call to a supplier."""

import asyncio
from contextlib import contextmanager
from datetime import timedelta
from types import SimpleNamespace

import httpx
from sqlalchemy import StaticPool, create_engine

from statemachine import EmbeddedRunner, Engine, StorageUnavailable
from tests.fakes import duffel, liteapi
from tripagent.process import TRIP


class MemoryDatabase:
    """SQLite with no thread and no disk, so that a seed always gives the same run."""

    def __init__(self):
        self._engine = create_engine("sqlite://", poolclass=StaticPool)

    async def read(self, query):
        with self._engine.begin() as connection:
            return query(connection)

    write = read

    async def empty(self):
        def delete(connection):
            names = "SELECT name FROM sqlite_master WHERE type = 'table'"
            for name in connection.exec_driver_sql(names).scalars().all():
                connection.exec_driver_sql(f'DELETE FROM "{name}"')

        await self.write(delete)

    async def close(self):
        self._engine.dispose()


class Worker:
    """A process of its own in all but name: it shares only the database and the suppliers."""

    def __init__(self, world):
        self._world = world
        self._awake, self._stopped = asyncio.Event(), asyncio.Event()
        self._awake.set()
        self._spared = self.is_dead = False
        pausing = SimpleNamespace(now=world.clock.now, sleep=self._sleep)
        url = "http://127.0.0.1"
        self._suppliers = (
            world.flight_adapter(
                duffel.TOKEN, url=url, clock=pausing, transport=self._line_to(world.airline)
            ),
            world.stay_adapter(
                liteapi.KEY,
                url=f"{url}/v3.0",
                book_url=f"{url}/v3.0",
                clock=pausing,
                transport=self._line_to(world.hotels),
            ),
        )
        self.agents = world.agents(*self._suppliers)
        self.engine = Engine(
            TRIP, self, self.agents, clock=world.clock, new_id=lambda: world.trip_id
        )
        self.runner = EmbeddedRunner(self.engine, grace=0)

    @property
    def is_awake(self):
        return self._awake.is_set()

    async def start(self):
        """Takes over every job, as a restart or the sweep for stalled jobs does."""
        with self.spared():
            await self.runner.__aenter__()

    async def work(self):
        """Until there is nothing to do, or the worker has died or frozen."""
        racers = [asyncio.create_task(end) for end in (self.runner.settle(), self._stopped.wait())]
        await asyncio.wait(racers, return_when=asyncio.FIRST_COMPLETED)
        for racer in racers:
            racer.cancel()
        for ending in await asyncio.gather(*racers, return_exceptions=True):
            if isinstance(ending, Exception) and not self.is_dead:
                raise ending

    def wake(self):
        self._stopped.clear()
        self._awake.set()

    async def bury(self):
        self.is_dead = True
        self._awake.set()
        await self.runner.__aexit__()
        for supplier in self._suppliers:
            await supplier.aclose()

    @contextmanager
    def spared(self):
        self._spared = True
        try:
            yield
        finally:
            self._spared = False

    async def read(self, query):
        return await self._world.database.read(query)

    async def write(self, change):
        await self._hazard(self._world.hazard)
        result = await self._world.database.write(change)
        await self._hazard(self._world.hazard)
        return result

    def _line_to(self, fake):
        inner = fake.transport()

        async def call(request):
            # The moments around a purchase are few, and matter most.
            buying = fake.route(request) in ("order", "book")
            odds = self._world.hazard * (10 if buying else 1)
            await self._hazard(odds)
            try:
                return await inner.handle_async_request(request)
            except httpx.ReadTimeout:
                await self._sleep(request.extensions["timeout"]["read"])
                raise
            finally:
                await self._hazard(odds)

        return httpx.MockTransport(call)

    async def _hazard(self, odds):
        dice = self._world.dice
        if self.is_awake and not (self._spared or self.is_dead) and dice.random() < odds:
            self.is_dead = dice.random() < 0.5
            self._awake.clear()
            self._stopped.set()
            self._world.notice_stopped(self)
        await self._awake.wait()
        if self.is_dead:
            raise StorageUnavailable("this worker is dead")

    async def _sleep(self, seconds):
        self._world.clock.advance(timedelta(seconds=seconds))
