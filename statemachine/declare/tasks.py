"""The work that an instance has open, and the incident that it may become."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from statemachine.declare.model import State

TaskKind = Literal["step", "undo", "timer", "notice", "alert", "watch", "review", "reread"]
"""Steps, undo steps and the timer end with their state; the other kinds outlive it.

An alert tells of an incident. A review is a late result that waits for the operator. A reread
is stuck for as long as the stored state cannot be read.
"""
READ_STATE = "read_state"


@dataclass(frozen=True, slots=True)
class Task:
    """Something still to do. With an `error` it is an incident."""

    name: str
    kind: TaskKind
    step: str
    entered: int
    """The journal entry that it stems from."""
    revision: int
    """The journal entry that last changed it. A worker that saw an older one is out of date."""
    since: datetime
    due_at: datetime | None
    """None while it waits for the operator."""
    attempts: int = 0
    error: str | None = None
    note: Any = None
    subject: State | None = None
    """For a notice or a watch, the state that it belongs to."""
    about: str | None = None
    """For an alert, the name of the stuck task."""

    @property
    def is_work(self) -> bool:
        return self.kind in ("step", "undo")


@dataclass(frozen=True, slots=True)
class Incident:
    step: str
    error: str
    attempts: int
    kind: TaskKind


def incident_of(task: Task) -> Incident | None:
    if task.error is None:
        return None
    return Incident(task.step, task.error, task.attempts, task.kind)
