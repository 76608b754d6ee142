"""Callers who wait for an instance to change."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from sqlalchemy import Connection

from statemachine.core.instance import Instance
from statemachine.store.batch import Batch


class Waiter:
    def __init__(self, every_change: bool) -> None:
        self._every_change = every_change
        self._woken = asyncio.Event()
        self._news: list[Instance | None] = []

    def wake(self, working: bool, latest: Instance | None) -> None:
        if self._every_change or not working:
            self._news.append(latest)
            self._woken.set()

    async def later_than(self, seen: Instance, until: float) -> Instance | None:
        """Wait for news. Unless it is all of this process's own commits, the caller must look."""
        with suppress(TimeoutError):
            async with asyncio.timeout_at(until):
                await self._woken.wait()
        self._woken.clear()
        news, self._news = self._news, []
        if news and all(news) and (latest := news[-1]) and latest.seq > seen.seq:
            return replace(latest, results={}, failure=None)
        return None


class Waiters:
    def __init__(self) -> None:
        self._by_instance: dict[str, list[Waiter]] = {}
        self.released = False
        self.on_wait: Callable[[], None] = lambda: None

    @contextmanager
    def waiting_for(self, instance_id: str, *, every_change: bool) -> Iterator[Waiter]:
        """Hear when the instance changes, or only when it stops working."""
        self.on_wait()
        waiters = self._by_instance.setdefault(instance_id, [])
        waiters.append(waiter := Waiter(every_change))
        try:
            yield waiter
        finally:
            waiters.remove(waiter)
            if not waiters:
                del self._by_instance[instance_id]

    def wake(
        self, instance_id: str, *, working: bool = False, latest: Instance | None = None
    ) -> None:
        for waiter in self._by_instance.get(instance_id, ()):
            waiter.wake(working, latest)

    def wake_all(self) -> None:
        for instance_id in self._by_instance:
            self.wake(instance_id)

    def before_commit(self, connection: Connection, batch: Batch) -> None:
        pass

    def after_commit(self, batch: Batch) -> None:
        for instance_id in batch.changed.keys() & self._by_instance.keys():
            latest = batch.changed[instance_id]
            self.wake(instance_id, working=latest.status == "working", latest=latest)
