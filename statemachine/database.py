"""What the engine, and an application with tables of its own, need from a database."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from sqlalchemy import Connection

T = TypeVar("T")


class Database(Protocol):
    """Runs short functions of SQL. Faults of the database itself are `StorageUnavailable`."""

    async def read(self, query: Callable[[Connection], T]) -> T:
        """Run `query` on one consistent view of what has been committed."""

    async def write(self, change: Callable[[Connection], T]) -> T:
        """Run `change` atomically, and return once it is on disk. If it raises, it is undone."""

    async def close(self) -> None: ...
