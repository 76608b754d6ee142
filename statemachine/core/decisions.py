"""Which journal entries follow from a signal, a step's outcome or the operator's word. Pure."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from statemachine.core import folding, journal
from statemachine.core.instance import Instance
from statemachine.declare.errors import Failure, NeedsOperator, Refused, Unavailable, Unsettled
from statemachine.declare.model import DeadlinePassed, Event, Signal, Stored, Unreadable
from statemachine.declare.process import Process, Verdicts
from statemachine.declare.steps import Attempt, Resolution, Work
from statemachine.declare.tasks import READ_STATE, Task

LONGEST_ERROR = 1000


@dataclass(frozen=True, slots=True)
class Decided:
    fact: Stored
    after: Instance
    verdicts: Verdicts = ()


@dataclass(slots=True)
class PendingChange:
    """One change to an instance. If deciding raises, none of it is stored."""

    process: Process
    instance: Instance
    now: datetime
    entries: list[Decided] = field(default_factory=list)
    outdated: bool = False
    """The worker that asked for this had not seen the task's latest revision."""
    refusal: Refused | None = None
    """To be raised once the entries are stored."""

    def move(self, event: Event) -> None:
        self.instance, verdicts = folding.move(self.process, self.instance, event, self.now)
        self.entries.append(Decided(event, self.instance, verdicts))

    def add_fact(self, kind: type[journal.TaskFact], task: Task, **fields: Any) -> None:
        fact = kind(task=task.name, step=task.step, **fields)
        self.instance = folding.apply_fact(self.process, self.instance, fact, self.now)
        self.entries.append(Decided(fact, self.instance))

    def refuse(self, reason: str) -> Refused:
        return Refused(reason, state=self.instance.state_name)

    def current(self, seen: Task) -> Task | None:
        task = self.instance.tasks.get(seen.name)
        self.outdated = task is None or task.revision != seen.revision
        return task


def signal(change: PendingChange, event: Signal, if_entered: int | None) -> None:
    instance = change.instance
    if isinstance(instance.state, Unreadable):
        raise change.refuse("its stored data cannot be read")
    timer = instance.timer
    if timer and timer.due_at and timer.due_at <= change.now:
        # The deadline wins even if no runner has got to it yet.
        change.move(DeadlinePassed())
        change.refusal = change.refuse(f"the time for {instance.state_name} was up")
    elif if_entered not in (None, instance.entered):
        raise change.refuse("it has moved on meanwhile")
    else:
        change.move(event)


def record(change: PendingChange, seen: Task, note: Any) -> None:
    task = change.current(seen)
    if task and not change.outdated:
        change.add_fact(journal.StepNoted, task, note=note)


def succeed(change: PendingChange, seen: Task, result: Any) -> None:
    """A result counts if its task is still open, whoever else has worked on that meanwhile."""
    task = change.current(seen)
    if seen.kind == "timer":
        if task:
            change.move(DeadlinePassed())
        return
    mark = _mark(change.process, seen, result)
    if task and task.kind == "watch":
        change.add_fact(journal.StepFinished, task, result=None)
    elif task:
        change.add_fact(journal.StepFinished, task, result=result, mark=mark)
        if task.is_work:
            _conclude(change)
        return
    if mark and result is not None and mark not in change.instance.kept:
        change.add_fact(journal.LateResult, seen, result=result, mark=mark)


def _mark(process: Process, task: Task, result: Any) -> str | None:
    step = process.steps.get(task.step)
    if step is None or not step.lasting:
        return None
    identity = step.identity(result) if step.identity and result is not None else result
    return folding.mark_of(task.step, task.entered, identity)


def fail(change: PendingChange, seen: Task, error: Exception) -> None:
    """Only the worker that knows the task's latest revision may say that it went wrong."""
    task = change.current(seen)
    if task is None and isinstance(error, Unsettled) and error.belated:
        change.add_fact(journal.LateResult, seen, result=None, doubt=describe_error(error))
    if task is None or change.outdated:
        return
    if isinstance(error, Failure) and task.kind == "step":
        _fail_work(change, task, error.event)
        return
    attempt, text = task.attempts + 1, describe_error(error)
    due_at = _next_try(change, task, error)
    overdue = isinstance(error, Unsettled) and error.overdue
    if due_at and not overdue:
        change.add_fact(journal.RetryScheduled, task, attempt=attempt, error=text, due_at=due_at)
    elif task.kind == "alert":  # an incident about an alert would never end
        change.add_fact(journal.AlertDropped, task, error=text)
    else:
        change.add_fact(journal.IncidentRaised, task, attempt=attempt, error=text, due_at=due_at)


def _next_try(change: PendingChange, task: Task, error: Exception) -> datetime | None:
    if isinstance(error, Unsettled):
        return change.now + error.again_in
    if not isinstance(error, Unavailable):
        return None
    retry, attempt = change.process.steps[task.step].retry, task.attempts + 1
    if attempt >= retry.attempts:
        return None
    wait = retry.wait_after(attempt, change.instance.id)
    return change.now + max(wait, error.retry_after or wait)


def describe_error(error: Exception) -> str:
    expected = isinstance(error, Unavailable | Unsettled | NeedsOperator)
    text = str(error) if expected else f"{type(error).__name__}: {error}"
    return "".join(c if c.isprintable() else " " for c in text[:LONGEST_ERROR])


def _fail_work(change: PendingChange, task: Task, event: Event) -> None:
    if not change.process.steps[task.step].can_fail:
        raise TypeError(f"{task.step} raised Failure, but is not declared with can_fail")
    change.process.choose(change.instance.state, event)  # before anything is undone for it
    name, version = type(event).__name__, event.version
    change.add_fact(journal.StepFailed, task, event_name=name, event_version=version, event=event)
    _conclude(change)


def _conclude(change: PendingChange) -> None:
    instance = change.instance
    conclude = change.process.states[instance.state_name].conclude
    if conclude and not any(task.is_work for task in instance.tasks.values()):
        change.move(
            instance.failure or conclude(Work(instance.id, instance.state, instance.results))
        )


def is_unflagged(instance: Instance) -> bool:
    """Whether it cannot be read, and nothing on disk says so yet."""
    flagged = instance.is_final or any(task.kind == "reread" for task in instance.tasks.values())
    return isinstance(instance.state, Unreadable) and not flagged


def flag_unreadable(change: PendingChange) -> None:
    instance, now = change.instance, change.now
    if isinstance(instance.state, Unreadable) and is_unflagged(instance):
        name, entered = f"{READ_STATE}@{instance.entered}", instance.entered
        task = Task(name, "reread", READ_STATE, entered, instance.seq, now, None)
        change.add_fact(journal.FoundUnreadable, task, error=instance.state.error)


def retry(change: PendingChange) -> None:
    stuck = [task for task in change.instance.stuck_tasks if task.kind != "review"]
    if not stuck:
        raise change.refuse("no step or notice is stuck")
    for task in stuck:
        change.add_fact(journal.RetryRequested, task)


def resolve(
    change: PendingChange, done: bool, reference: str | None, step: str | None = None
) -> None:
    task = next(iter(change.instance.stuck_tasks), None)
    if task is None:
        raise change.refuse("there is no incident to resolve")
    if step not in (None, task.step):
        raise change.refuse(f"the incident is now that of {task.step}")
    if task.is_work or task.kind in ("timer", "reread"):
        _resolve_work(change, task, Resolution(done, reference, change.now))
        return
    change.add_fact(journal.IncidentResolved, task, done=done, reference=reference)
    if task.name in change.instance.tasks:
        change.add_fact(journal.RetryRequested, task)


def _resolve_work(change: PendingChange, task: Task, resolution: Resolution) -> None:
    instance, step = change.instance, change.process.steps.get(task.step)
    if step is None or step.settle is None or isinstance(instance.state, Unreadable):
        raise change.refuse(f"{task.step} cannot be resolved, only retried")
    attempt = Attempt(instance.id, instance.state, instance.results, task)
    change.add_fact(
        journal.IncidentResolved, task, done=resolution.done, reference=resolution.reference
    )
    try:
        result = step.settle(attempt, resolution)
    except Failure as failure:
        _fail_work(change, task, failure.event)
    except Unavailable:
        change.add_fact(journal.RetryRequested, task)
    else:
        succeed(change, task, result)
