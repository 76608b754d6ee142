"""Which rows are a process's, in a database that may hold several.

Format 1 stored no process's name. Such an instance belongs to the process with whose first
event its journal begins.
"""

from functools import lru_cache

from sqlalchemy import ColumnElement, Connection, and_, exists, or_, select, update

from statemachine.declare.process import Process
from statemachine.store.tables import instances, journal, start_keys, tasks

NOBODY = ""
NO_LANE = ""


@lru_cache(maxsize=64)
def owned_by(process: Process) -> ColumnElement[bool]:
    return or_(instances.c.process == process.name, _unnamed(process))


def _unnamed(process: Process) -> ColumnElement[bool]:
    first = journal.alias("first")
    began_so = exists().where(
        first.c.instance_id == instances.c.id,
        first.c.seq == 1,
        first.c.name == process.start.event.__name__,
    )
    return and_(instances.c.process == NOBODY, began_so)


def has_strays(connection: Connection, process: Process) -> bool:
    strays = (exists().where(_unnamed(process)), exists().where(_in_no_known_lane(process)))
    return any(connection.execute(select(*strays)).one())


def adopt_strays(connection: Connection, process: Process) -> None:
    """Name the unnamed, and take tasks out of lanes that are gone, where none would run them."""
    unnamed = select(instances.c.id).where(_unnamed(process))
    for table in (tasks, start_keys):
        its_rows = update(table).where(table.c.instance_id.in_(unnamed))
        connection.execute(its_rows.values(process=process.name))
    connection.execute(update(instances).where(_unnamed(process)).values(process=process.name))
    connection.execute(update(tasks).where(_in_no_known_lane(process)).values(lane=NO_LANE))


def _in_no_known_lane(process: Process) -> ColumnElement[bool]:
    return and_(tasks.c.process == process.name, tasks.c.lane.not_in([NO_LANE, *process.lanes]))
