"""Between values and rows. Old versions are upgraded as they are read."""

from functools import lru_cache
from typing import Any, TypeVar, cast

from pydantic_core import from_json, to_json
from sqlalchemy import Row

from statemachine.core import journal
from statemachine.core.decisions import Decided, describe_error
from statemachine.core.instance import Instance
from statemachine.declare.model import Event, State, Stored, Unreadable
from statemachine.declare.process import Process
from statemachine.declare.tasks import Task

Values = dict[str, Any]
T = TypeVar("T", bound=Stored)


def entry_row(entry: Decided) -> Values:
    fact, after = entry.fact, entry.after
    return {
        "instance_id": after.id,
        "seq": after.seq,
        "at": after.updated_at,
        "name": type(fact).__name__,
        "version": fact.version,
        "state": after.state_name,
        "data": fact.model_dump_json(),
        "guards": to_json(dict(entry.verdicts)).decode() if entry.verdicts else None,
    }


def progress_columns(instance: Instance) -> Values:
    return {
        "seq": instance.seq,
        "status": instance.status,
        "has_incident": instance.incident is not None,
        "kept": " ".join(instance.kept),
        "updated_at": instance.updated_at,
    }


def state_columns(instance: Instance) -> Values:
    return {
        "entered": instance.entered,
        "state": instance.state_name,
        "version": instance.state.version,
        "data": instance.state.model_dump_json(),
    }


def task_row(instance_id: str, task: Task) -> Values:
    subject = task.subject and [type(task.subject).__name__, task.subject.version, task.subject]
    return {
        "instance_id": instance_id,
        "name": task.name,
        "kind": task.kind,
        "step": task.step,
        "entered": task.entered,
        "since": task.since,
        "about": task.about,
        "subject": to_json(subject).decode() if subject else None,
    }


def task_progress_columns(task: Task, job: str | None) -> Values:
    return {
        "revision": task.revision,
        "due_at": task.due_at,
        "job": job,
        "attempts": task.attempts,
        "error": task.error,
        "note": None if task.note is None else to_json(task.note).decode(),
    }


def read_entry(row: Row[Any]) -> journal.Entry:
    try:
        name, data, guards = row.name, from_json(row.data), from_json(row.guards or "{}")
    except ValueError as error:
        name, data, guards = Unreadable.__name__, {"error": unreadable(row.name, error).error}, {}
    return journal.Entry(row.seq, row.at, name, row.version, row.state, data, guards)


def read_instance(process: Process, row: Row[Any], tasks: dict[str, Task]) -> Instance:
    state = _read_state(process, row.state, row.version, row.data)
    is_final = row.state in process.states and process.states[row.state].is_final
    kept = tuple(row.kept.split())
    return Instance(
        row.id, row.seq, state, is_final, row.entered, row.created_at, row.updated_at, tasks, kept
    )


def read_task(process: Process, row: Row[Any]) -> Task:
    subject, note = None, None
    try:
        note = None if row.note is None else from_json(row.note)
        subject = _read_state(process, *from_json(row.subject)) if row.subject else None
    except (ValueError, TypeError) as error:
        subject = unreadable(row.step, error)
    return Task(
        row.name, row.kind, row.step, row.entered, row.revision, row.since, row.due_at,
        row.attempts, row.error, note, subject, row.about,
    )  # fmt: skip


def _read_state(process: Process, name: str, version: int, data: str | Values) -> State:
    try:
        if name not in process.states:
            raise ValueError(f"the process has no state {name}")
        kind: type[State] = process.states[name].shape
        return _read(kind, version, data)
    except Exception as error:  # `upgrade` is the application's code, and may raise anything
        return unreadable(name, error)


def unreadable(name: str, error: Exception) -> Unreadable:
    return Unreadable(name=name, error=f"stored data cannot be read: {describe_error(error)}")


def read_fact(process: Process, entry: journal.Entry) -> Event | journal.TaskFact:
    if entry.name not in journal.FACTS:
        return _read(process.events[entry.name], entry.version, entry.data)
    kind, data = journal.FACTS[entry.name], dict(entry.data)
    if kind is journal.StepFailed:
        event = process.events[data["event_name"]]
        data["event"] = _read(event, data["event_version"], data["event"])
    elif data.get("result") is not None and data["step"] in process.steps:
        data["result"] = process.steps[data["step"]].result_type.validate_python(data["result"])
    return _read(kind, entry.version, data)


@lru_cache(maxsize=128)
def _parse(kind: type[Stored], data: str) -> Stored:
    """A request reads one snapshot several times. The text is the key, so none is ever stale."""
    return kind.model_validate_json(data)


def _read(kind: type[T], version: int, data: str | Values) -> T:
    if version > kind.version:
        raise ValueError(f"{kind.__name__} version {version} is from a later release")
    if isinstance(data, str) and version == kind.version:
        return cast(T, _parse(kind, data))
    fields = from_json(data) if isinstance(data, str) else data
    for old in range(version, kind.version):
        fields = kind.upgrade(fields, old)
    return kind.model_validate(fields)
