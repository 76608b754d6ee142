"""Rebuilds instances from their journals. No step runs."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import pairwise

from sqlalchemy import Connection, select

from statemachine.core import folding, journal
from statemachine.core.decisions import describe_error
from statemachine.core.instance import Instance
from statemachine.core.journal import Entry
from statemachine.declare.description import MoveDescription, Progress
from statemachine.declare.model import Event, Unreadable
from statemachine.declare.process import Process
from statemachine.store import codec, queries
from statemachine.store.database import Database
from statemachine.store.tables import instances

_PAGE = 200


def replay(process: Process, instance_id: str, entries: Sequence[Entry]) -> Instance:
    instance = None
    for entry in entries:
        fact = codec.read_fact(process, entry)
        if instance is None:
            if not isinstance(fact, process.start.event):
                raise ValueError(f"the journal begins with {entry.name}")
            instance = folding.begin(process, instance_id, fact, entry.at)
        elif isinstance(fact, Event):
            instance, _ = folding.move(process, instance, fact, entry.at)
        else:
            instance = folding.apply_fact(process, instance, fact, entry.at)
        if (instance.seq, instance.state_name) != (entry.seq, entry.state):
            raise ValueError(
                f"entry {entry.seq} in {entry.state} replays as"
                f" entry {instance.seq} in {instance.state_name}"
            )
    if instance is None:
        raise ValueError("the journal is empty")
    return instance


async def verify(process: Process, database: Database) -> tuple[int, dict[str, str]]:
    """How many instances there are, and why each that differs from its journal does."""
    count, after = 0, ""
    differences: dict[str, str] = {}

    def check_page(connection: Connection) -> dict[str, str | None]:
        page = select(instances.c.id).where(instances.c.id > after).order_by(instances.c.id)
        ids = list(connection.scalars(page.limit(_PAGE)))
        stored = queries.load(connection, process, ids)
        return {key: _difference(connection, process, stored[key]) for key in ids}

    while checked := await database.read(check_page):
        count, after = count + len(checked), list(checked)[-1]
        differences |= {key: why for key, why in checked.items() if why}
    return count, differences


def _difference(connection: Connection, process: Process, stored: Instance) -> str | None:
    if isinstance(stored.state, Unreadable):
        return stored.state.error
    try:
        replayed = replay(process, stored.id, queries.entries(connection, stored.id))
    except Exception as error:  # old entries meet today's guards and builders
        return f"its journal does not replay: {describe_error(error)}"
    names = [
        f.name for f in fields(Instance) if getattr(stored, f.name) != getattr(replayed, f.name)
    ]
    return f"the snapshot differs from the journal in: {', '.join(names)}" if names else None


def progress(process: Process, instance: Instance, entries: Sequence[Entry]) -> Progress:
    """The path that an instance took, read from its entries as they are stored."""
    entered = {entry.seq: entry.state for entry in entries}

    def steps(*facts: type[journal.TaskFact]) -> frozenset[tuple[str, str]]:
        wanted = {fact.__name__ for fact in facts}
        return frozenset(
            (entered[folding.entered_of(entry.data["task"])], entry.data["step"])
            for entry in entries
            if entry.name in wanted
        )

    tasks = [task for task in instance.tasks.values() if task.is_work or task.kind == "notice"]
    return Progress(
        state=instance.state_name,
        moves=frozenset(_moves(process, entries)),
        finished=steps(journal.StepFinished),
        failed=steps(journal.StepFailed),
        running=frozenset((entered[t.entered], t.step) for t in tasks if t.error is None),
        stuck=frozenset((entered[t.entered], t.step) for t in instance.stuck_tasks),
        has_incident=instance.incident is not None,
    )


def _moves(process: Process, entries: Sequence[Entry]) -> Iterator[tuple[str, MoveDescription]]:
    moves = {state.name: state.moves for state in process.describe().states}
    for before, entry in pairwise(entries):
        for move in moves.get(before.state, ()):
            held = all(entry.guards.get(guard) for guard in move.guards)
            if held and (move.event, move.target) == (entry.name, entry.state):
                yield before.state, move
                break
