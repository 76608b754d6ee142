"""One run of a process: its state, and the work that is open."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from statemachine.model import Event, State, Unreadable

Status = Literal["working", "waiting", "stuck", "finished"]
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


@dataclass(frozen=True, slots=True)
class Instance:
    id: str
    seq: int
    state: State
    is_final: bool
    entered: int
    """The journal entry that led into `state`."""
    created_at: datetime
    updated_at: datetime
    tasks: Mapping[str, Task] = field(default_factory=dict)
    kept: tuple[str, ...] = ()
    """Digests of lasting steps' results, which tell a duplicate from a late result."""
    results: Mapping[str, Any] = field(default_factory=dict)
    failure: Event | None = None
    """The event that will end the state once its finished steps are undone."""

    @property
    def state_name(self) -> str:
        return self.state.name if isinstance(self.state, Unreadable) else type(self.state).__name__

    @property
    def stuck_tasks(self) -> list[Task]:
        """Late results first, since they bear on what to do next; then work; then the oldest."""
        stuck = (task for task in self.tasks.values() if task.error is not None)
        return sorted(stuck, key=lambda t: (t.kind != "review", not t.is_work, t.entered, t.name))

    @property
    def incident(self) -> Incident | None:
        if isinstance(self.state, Unreadable):
            return Incident(READ_STATE, self.state.error, 0, "step")
        return next(map(incident_of, self.stuck_tasks), None)

    @property
    def has_late_result(self) -> bool:
        return any(task.kind == "review" for task in self.tasks.values())

    @property
    def timer(self) -> Task | None:
        return next((task for task in self.tasks.values() if task.kind == "timer"), None)

    @property
    def status(self) -> Status:
        if isinstance(self.state, Unreadable):
            return "stuck"
        if self.is_final:
            return "finished"
        work = [task for task in self.tasks.values() if task.is_work]
        # A notice of an earlier state can be an incident, but holds nothing up.
        present = (
            t for t in self.tasks.values() if t.kind != "notice" or t.entered == self.entered
        )
        if any(task.error is not None for task in work or present):
            return "stuck"
        return "working" if work else "waiting"


def incident_of(task: Task) -> Incident | None:
    if task.error is None:
        return None
    return Incident(task.step, task.error, task.attempts, task.kind)
