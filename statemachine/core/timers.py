"""The tasks of a state's deadline and named timers. Pure."""

from datetime import datetime

from statemachine.declare.declaration import Timer
from statemachine.declare.model import State
from statemachine.declare.tasks import DEADLINE, Task, slot_of


def deadline_task(due_at: datetime, entered: int, seq: int, at: datetime) -> Task:
    return Task(f"{DEADLINE}@{entered}", "timer", DEADLINE, entered, seq, at, _aware(due_at))


def alarm_task(timer: Timer, due_at: datetime, entered: int, seq: int, run: int = 1) -> Task:
    """Each run of a repeating timer is an item, and so has a key of its own."""
    name = f"{slot_of(timer.step.name, str(run) if timer.repeats else None)}@{entered}"
    return Task(name, "alarm", timer.step.name, entered, seq, due_at, _aware(due_at))


def next_run(timer: Timer, state: State, ended: Task, seq: int, at: datetime) -> Task | None:
    """Counted from the end of the last run, so those missed in an outage are not made up for."""
    due_at = timer.when(state, at) if timer.repeats else None
    if due_at is None or _aware(due_at) <= at:  # a time that is not later would repeat endlessly
        return None
    return alarm_task(timer, due_at, ended.entered, seq, int(ended.item or 1) + 1)


def _aware(due_at: datetime) -> datetime:
    if due_at.tzinfo is None:
        raise ValueError("the time of a deadline or a timer needs a time zone")
    return due_at
