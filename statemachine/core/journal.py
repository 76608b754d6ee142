"""The journal: all that ever happened to an instance.

Invariants:
- Entries are numbered from 1 without gaps, and never change.
- An entry is an event of the process, which is a move; a fact about a task; or an upgrade.
- Folding the entries gives the snapshot and the task rows, with no clock and no step run.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

from pydantic import Field, SerializeAsAny

from statemachine.declare.model import Event, State, Stored
from statemachine.declare.tasks import Task, TaskKind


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
    shown: str = Field("", exclude=True)
    """The result as it is stored, for the incident's text: a later type must not change that."""


class FoundUnreadable(TaskFact):
    error: str


class AlertDropped(TaskFact):
    error: str


class OpenTask(Stored):
    """A task without its note and its subject, which other entries have."""

    name: str
    kind: TaskKind
    step: str
    entered: int
    revision: int
    since: datetime
    due_at: datetime | None
    attempts: int
    error: str | None
    about: str | None

    @classmethod
    def of(cls, task: Task) -> Self:
        return cls.model_validate(task, from_attributes=True)

    def as_task(self, note: Any = None, subject: State | None = None) -> Task:
        return Task(**dict(self), note=note, subject=subject)


class InstanceUpgraded(Stored):
    """Brings an instance up to a later version of its process.

    The earlier declaration is gone, so the tasks that it opened cannot be worked out again.
    They are `carried` here, with the marks that were `kept`, and replay starts from them.
    """

    from_version: int
    to_version: int
    carried: tuple[OpenTask, ...]
    kept: tuple[str, ...]
    opened: tuple[OpenTask, ...]
    closed: tuple[str, ...]
    state: SerializeAsAny[State] | None
    """Set if the process's `upgrade` function changed it."""
    state_version: int


Fact = TaskFact | InstanceUpgraded
FACTS: dict[str, type[Fact]] = {
    kind.__name__: kind
    for kind in (
        StepNoted, StepFinished, StepFailed, RetryScheduled, IncidentRaised, RetryRequested,
        IncidentResolved, LateResult, FoundUnreadable, AlertDropped, InstanceUpgraded,
    )
}  # fmt: skip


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
    actor: str | None = None
    """Who sent the signal or gave the word, if the caller said."""


History = list[tuple[Entry, Event | Fact]]
"""An instance's entries, each with its value as this release reads it."""
