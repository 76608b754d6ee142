"""Fills a database quickly, by copying the rows of real trips in SQL. SQLite or PostgreSQL."""

from functools import partial

import psycopg
from sqlalchemy import BigInteger, String, cast, func, literal, null, select, true

from statemachine.store.tables import instances, journal, tasks
from tripagent.records.tables import HoldingRow, MailRow, TripRow

COPIES_PER_TRANSACTION = 2000
# A copy's id has the form of a real one, and sorts as older than any.
_PREFIX, _FIRST = "0" * 9, 10**14


async def fill(database, originals, total, *, journals=True):
    """Add `total` copies of the trips whose ids are in `originals`, taking those in turn.

    Name an id several times to get more of it. Copies are whole trips, which can be signalled and
    whose deadlines fall due. Their journals and mail take most of the space and the time:
    leave them out where nothing reads, changes or replays a copy.
    """
    tables = [instances, tasks, TripRow.__table__, HoldingRow.__table__]
    if journals:
        tables += [journal, MailRow.__table__]
    for done in range(0, total, COPIES_PER_TRANSACTION):
        turns = range(done, min(done + COPIES_PER_TRANSACTION, total))
        await database.write(partial(_copy, tables, originals, turns))
    url = await database.read(lambda connection: connection.engine.url)
    if url.get_backend_name() == "postgresql":
        await _vacuum(url)


async def _vacuum(url):
    """What autovacuum would have done, had the trips come one by one. No transaction may do it."""
    address = url.set(drivername="postgresql").render_as_string(hide_password=False)
    async with await psycopg.AsyncConnection.connect(address, autocommit=True) as connection:
        await connection.execute("VACUUM ANALYZE")


def _copy(tables, originals, turns, connection):
    newest_copy = select(func.max(instances.c.id)).where(instances.c.id < _PREFIX + "2")
    first = int(connection.scalar(newest_copy) or _FIRST) + 1
    stride = len(originals)
    for offset, turn in enumerate(turns[:stride]):
        numbers = _numbers(first + offset, first + len(turns), stride)
        for table in tables:
            key = table.c.id if table is instances else table.c.instance_id
            changed = {key.name: literal(_PREFIX) + cast(numbers.c.n, String), "job": null()}
            rows = (
                select(*(changed.get(column.name, column) for column in table.c))
                .select_from(numbers.join(table, true()))
                .where(key == originals[turn % stride])
            )
            connection.execute(table.insert().from_select(table.c.keys(), rows))


def _numbers(start, stop, step):
    seed = select(cast(literal(start), BigInteger).label("n")).cte("numbers", recursive=True)
    return seed.union_all(select(seed.c.n + step).where(seed.c.n + step < stop))
