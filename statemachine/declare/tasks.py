"""The work that an instance has open, and the incident that it may become.

A task is named `slot@entry`. The entry is the journal's, from which the task stems. The slot is
its step's name, or `step[item]` for a step that runs more than once in a state.
"""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from statemachine.declare.model import State

TaskKind = Literal["step", "undo", "timer", "alarm", "notice", "alert", "watch", "review", "reread"]
"""Steps, undo steps, the deadline's timer and alarms end with their state; the rest outlive it.

An alarm is the next run of a named timer. An alert tells of an incident. A review is a late
result that waits for the operator. A reread is stuck for as long as the stored state cannot be
read.
"""
DEADLINE, READ_STATE = "deadline", "read_state"
"""What stands for the step in tasks that the engine does itself."""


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

    @property
    def is_timer(self) -> bool:
        return self.kind in ("timer", "alarm")

    @property
    def slot(self) -> str:
        return slot_in(self.name)

    @property
    def item(self) -> str | None:
        return item_in(self.slot)


@dataclass(frozen=True, slots=True)
class Incident:
    step: str
    error: str
    attempts: int
    kind: TaskKind
    item: str | None = None


def incident_of(task: Task) -> Incident | None:
    if task.error is None:
        return None
    return Incident(task.step, task.error, task.attempts, task.kind, task.item)


def slot_of(step: str, item: str | None) -> str:
    return step if item is None else f"{step}[{item}]"


def slot_in(task_name: str) -> str:
    return task_name.rpartition("@")[0].removeprefix("watch:").removeprefix("review:")


def entry_in(task_name: str) -> int:
    return int(task_name.rpartition("@")[2])


def step_in(slot: str) -> str:
    return slot.partition("[")[0]


def item_in(slot: str) -> str | None:
    _, bracket, rest = slot.partition("[")
    return rest[:-1] if bracket else None


def key_of(instance_id: str, task_name: str) -> str:
    """Suppliers know a purchase by this key, so its form must never change."""
    slot = slot_in(task_name)
    key, item = f"{instance_id}-{entry_in(task_name)}-{step_in(slot)}", item_in(slot)
    return key if item is None else f"{key}-{item}"
