"""Snapshots that are asked for at the same time are read together."""

from collections.abc import Awaitable, Sequence

from statemachine.core.instance import Instance
from statemachine.declare.errors import StorageUnavailable, UnknownInstance
from statemachine.declare.process import Process
from statemachine.store import queries
from statemachine.store.database import Database, glance_at
from statemachine.store.grouping import Grouper


class Loader:
    def __init__(self, process: Process, database: Database) -> None:
        self._process, self._glance = process, glance_at(database)
        self._grouper: Grouper[str, Instance] = Grouper(self._read)

    def get(self, instance_id: str) -> Awaitable[Instance]:
        """Never joins a read that has begun, so it sees every commit made before the call."""
        return self._grouper.submit(instance_id)

    async def _read(self, ids: list[str]) -> Sequence[Instance | Exception]:
        try:
            found = await self._glance(lambda c: queries.snapshots(c, self._process, ids))
        except Exception as error:
            if len(ids) == 1 or isinstance(error, StorageUnavailable):
                return [error] * len(ids)
            return [(await self._read([each]))[0] for each in ids]  # spare the neighbours
        by_id = {instance.id: instance for instance in found}
        return [by_id.get(each) or UnknownInstance(each) for each in ids]
