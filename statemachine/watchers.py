"""Callers who wait for an instance to change."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from sqlalchemy import Connection

from statemachine.batch import Batch


class Watchers:
    def __init__(self) -> None:
        self._by_instance: dict[str, dict[asyncio.Event, bool]] = {}
        self.released = False
        self.on_watch: Callable[[], None] = lambda: None

    @contextmanager
    def watching(self, instance_id: str, *, every_change: bool) -> Iterator[asyncio.Event]:
        """An event that is set when the instance changes, or only when it stops working."""
        self.on_watch()
        changed = asyncio.Event()
        watchers = self._by_instance.setdefault(instance_id, {})
        watchers[changed] = every_change
        try:
            yield changed
        finally:
            del watchers[changed]
            if not watchers:
                del self._by_instance[instance_id]

    def wake(self, instance_id: str, *, working: bool = False) -> None:
        for changed, every_change in self._by_instance.get(instance_id, {}).items():
            if every_change or not working:
                changed.set()

    def wake_all(self) -> None:
        for instance_id in self._by_instance:
            self.wake(instance_id)

    def before_commit(self, connection: Connection, batch: Batch) -> None:
        pass

    def after_commit(self, batch: Batch) -> None:
        for instance_id in batch.changed.keys() & self._by_instance.keys():
            self.wake(instance_id, working=batch.changed[instance_id].status == "working")
