"""The journal: all that ever happened to an instance.

Invariants:
- Entries are numbered from 1 without gaps, and never change.
- An entry is either an event of the process, which is a move, or a fact about a task.
- Folding the entries gives the snapshot and the task rows, with no clock and no step run.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from pydantic import Field, SerializeAsAny

from statemachine.declare.model import Event, Stored


class TaskFact(Stored):
    task: str
    step: str


class StepNoted(TaskFact):
    note: Any


class _Result(TaskFact):
    result: Any
    mark: str | None = Field(None, exclude_if=lambda mark: mark is None)
    """What a lasting result is known by. It is stored, so no later change to its type moves it."""


class StepFinished(_Result):
    pass


class StepFailed(TaskFact):
    event_name: str
    event_version: int
    event: SerializeAsAny[Event]


class RetryScheduled(TaskFact):
    attempt: int
    error: str
    due_at: datetime


class IncidentRaised(TaskFact):
    attempt: int
    error: str
    due_at: datetime | None = None
    """Set if the step keeps trying meanwhile."""


class RetryRequested(TaskFact):
    pass


class IncidentResolved(TaskFact):
    done: bool
    reference: str | None = None


class LateResult(_Result):
    doubt: str | None = None
    """Set in place of a result, if the late attempt could not tell what it had done."""


class FoundUnreadable(TaskFact):
    error: str


class AlertDropped(TaskFact):
    error: str


FACTS: dict[str, type[TaskFact]] = {
    kind.__name__: kind
    for kind in (*TaskFact.__subclasses__(), *_Result.__subclasses__())
    if kind is not _Result
}


@dataclass(frozen=True, slots=True)
class Entry:
    """An entry as it is stored, readable whatever has become of the process."""

    seq: int
    at: datetime
    name: str
    version: int
    state: str
    """The state after the entry."""
    data: dict[str, Any]
    guards: dict[str, bool]
    versions: Mapping[str, int] = field(default_factory=dict)
    """Of the classes inside `data` that were past version 1."""
