"""Holds every instance against its journal."""

from dataclasses import fields
from functools import partial

from sqlalchemy import Connection

from statemachine.core.decisions import describe_error
from statemachine.core.instance import Instance
from statemachine.core.replaying import replay
from statemachine.declare.model import Unreadable
from statemachine.declare.process import Process
from statemachine.store import queries
from statemachine.store.database import Database
from statemachine.store.unmigrated import as_if_migrated

_PAGE = 200


async def verify(process: Process, database: Database) -> tuple[int, dict[str, str]]:
    """How many instances there are, and why each that differs from its journal does."""
    count, after = 0, ""
    differences: dict[str, str] = {}
    while checked := await database.read(partial(_check_page, process=process, after=after)):
        count, after = count + len(checked), list(checked)[-1]
        differences |= {key: why for key, why in checked.items() if why}
    return count, differences


def _check_page(connection: Connection, process: Process, after: str) -> dict[str, str | None]:
    with as_if_migrated(connection):
        ids = queries.ids_after(connection, process, after, _PAGE)
        stored = queries.load(connection, process, ids)
        return {key: _difference(connection, process, stored[key]) for key in ids}


def _difference(connection: Connection, process: Process, stored: Instance) -> str | None:
    if isinstance(stored.state, Unreadable):
        return stored.state.error
    try:
        replayed = replay(process, stored, queries.history(connection, process, stored.id))
    except Exception as error:  # old entries meet today's guards and builders
        return f"its journal does not replay: {describe_error(error)}"
    names = [
        f.name for f in fields(Instance) if getattr(stored, f.name) != getattr(replayed, f.name)
    ]
    return f"the snapshot differs from the journal in: {', '.join(names)}" if names else None
