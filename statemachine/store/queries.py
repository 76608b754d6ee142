"""Reading the tables."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import BindParameter, Connection, Row, Select, bindparam, func, select, true

from statemachine.core.instance import Instance, Status
from statemachine.core.journal import Entry, StepFailed, StepFinished
from statemachine.declare.process import Process
from statemachine.declare.tasks import Task
from statemachine.store import codec, tables
from statemachine.store.tables import instances, journal, tasks

CLAIMED_WITHIN = timedelta(seconds=10)
FINISHED_WITHIN = timedelta(minutes=3)

_IDS: BindParameter[list[str]] = bindparam("ids", expanding=True)
_SNAPSHOTS = select(instances).where(instances.c.id.in_(_IDS))
_TASKS = select(tasks).where(tasks.c.instance_id.in_(_IDS))
_OUTCOMES = (
    select(journal)
    .join(instances, instances.c.id == journal.c.instance_id)
    .where(instances.c.id.in_(_IDS), journal.c.seq > instances.c.entered)
    .where(journal.c.name.in_([StepFinished.__name__, StepFailed.__name__]))
    .order_by(journal.c.instance_id, journal.c.seq)
)
_ENTRIES = select(journal).where(journal.c.instance_id == bindparam("id")).order_by(journal.c.seq)
_UNCLAIMED = tasks.c.job.is_(None)
_NEXT_DUE = select(func.min(tasks.c.due_at)).where(_UNCLAIMED)
_WORKING = select(func.count()).where(instances.c.status == "working")
_CLAIMED = select(tasks.c.name).where(
    tasks.c.instance_id == bindparam("id"), tasks.c.job == bindparam("job")
)


@dataclass(frozen=True)
class Census:
    by_state: dict[str, int]
    incidents: int
    overdue: int
    """Tasks that no runner has claimed in time, and steps that have been due for minutes."""
    incidents_by_state: dict[str, int] = field(default_factory=dict)


def snapshots(connection: Connection, process: Process, ids: Collection[str]) -> list[Instance]:
    """Instances without their steps' results: enough to show them, not to change them."""
    return _with_tasks(
        connection, process, connection.execute(_SNAPSHOTS, {"ids": list(ids)}).all()
    )


def load(connection: Connection, process: Process, ids: Collection[str]) -> dict[str, Instance]:
    """Whole instances. Results are kept once, in the journal, and not again in the snapshot."""
    found = {instance.id: instance for instance in snapshots(connection, process, ids)}
    under_way = [
        instance.id
        for instance in found.values()
        if instance.seq > instance.entered and any(t.is_work for t in instance.tasks.values())
    ]
    for row in connection.execute(_OUTCOMES, {"ids": under_way}) if under_way else ():
        instance = found[row.instance_id]
        try:
            found[instance.id] = _with_outcome(process, instance, codec.read_entry(row))
        except Exception as error:
            state = codec.unreadable(instance.state_name, error)
            found[instance.id] = replace(instance, state=state)
    return found


def _with_outcome(process: Process, instance: Instance, entry: Entry) -> Instance:
    in_work = entry.data["step"] in process.states[instance.state_name].work
    # By the task's whole name, since a step's watch has the same step and entry.
    if not in_work or entry.data["task"] != f"{entry.data['step']}@{instance.entered}":
        return instance
    fact = codec.read_fact(process, entry)
    if isinstance(fact, StepFailed):
        return replace(instance, failure=fact.event)
    assert isinstance(fact, StepFinished)
    return replace(instance, results={**instance.results, fact.step: fact.result})


def _with_tasks(
    connection: Connection, process: Process, rows: Sequence[Row[Any]]
) -> list[Instance]:
    open_tasks: defaultdict[str, dict[str, Task]] = defaultdict(dict)
    for task in connection.execute(_TASKS, {"ids": [row.id for row in rows]}) if rows else ():
        open_tasks[task.instance_id][task.name] = codec.read_task(process, task)
    return [codec.read_instance(process, row, open_tasks[row.id]) for row in rows]


def newest_first(
    connection: Connection,
    process: Process,
    *,
    state: str | None = None,
    status: Status | None = None,
    with_incident: bool = False,
    after: str | None = None,
    limit: int,
) -> list[Instance]:
    query = select(instances).order_by(instances.c.id.desc()).limit(limit)
    if state is not None:
        query = query.where(instances.c.state == state)
    if status is not None:
        query = query.where(instances.c.status == status)
    if with_incident:
        query = query.where(instances.c.has_incident == true())
    if after is not None:
        query = query.where(instances.c.id < after)
    return _with_tasks(connection, process, connection.execute(query).all())


def entries(connection: Connection, instance_id: str) -> list[Entry]:
    return [codec.read_entry(row) for row in connection.execute(_ENTRIES, {"id": instance_id})]


def claimed_by(connection: Connection, instance_id: str, job: str) -> list[str]:
    return list(connection.scalars(_CLAIMED, {"id": instance_id, "job": job}))


def next_due(connection: Connection) -> datetime | None:
    due_at: datetime | None = connection.scalar(_NEXT_DUE)
    return due_at


def count_working(connection: Connection) -> int:
    return connection.scalar(_WORKING) or 0


def census(connection: Connection, now: datetime) -> Census:
    by_state = select(instances.c.state, func.count()).group_by(instances.c.state)
    incidents = _counts(connection, by_state.where(instances.c.has_incident == true()))
    unclaimed = select(func.count()).where(_UNCLAIMED, tasks.c.due_at < now - CLAIMED_WITHIN)
    working = select(instances.c.id).where(instances.c.status == "working")
    unfinished = select(func.count()).where(
        tasks.c.instance_id.in_(working), ~_UNCLAIMED, tasks.c.due_at < now - FINISHED_WITHIN
    )
    return Census(
        _counts(connection, by_state),
        sum(incidents.values()),
        (connection.scalar(unclaimed) or 0) + (connection.scalar(unfinished) or 0),
        incidents,
    )


def _counts(connection: Connection, query: Select[str, int]) -> dict[str, int]:
    return {state: count for state, count in connection.execute(query)}  # noqa: C416 - rows


def start_key(connection: Connection, key: str) -> Row[Any] | None:
    query = select(tables.start_keys).where(tables.start_keys.c.key == key)
    return connection.execute(query).first()
