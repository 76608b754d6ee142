"""Which journal entries follow from a signal, a step's outcome or the operator's word. Pure."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from statemachine import folding, journal
from statemachine.errors import Failure, NeedsOperator, Refused, Unavailable, Unsettled
from statemachine.instance import READ_STATE, Instance, Task
from statemachine.model import DeadlinePassed, Event, Signal, Stored, Unreadable
from statemachine.process import Process, Verdicts
from statemachine.steps import Attempt, Resolution, Work

LONGEST_ERROR = 1000


@dataclass(frozen=True, slots=True)
class Decided:
    fact: Stored
    after: Instance
    verdicts: Verdicts = ()


@dataclass(slots=True)
class Draft:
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

    def note(self, kind: type[journal.TaskFact], task: Task, **fields: Any) -> None:
        fact = kind(task=task.name, step=task.step, **fields)
        self.instance = folding.note(self.process, self.instance, fact, self.now)
        self.entries.append(Decided(fact, self.instance))

    def refuse(self, reason: str) -> Refused:
        return Refused(reason, state=self.instance.state_name)

    def current(self, seen: Task) -> Task | None:
        task = self.instance.tasks.get(seen.name)
        self.outdated = task is None or task.revision != seen.revision
        return task


def signal(draft: Draft, event: Signal, if_entered: int | None) -> None:
    instance = draft.instance
    if isinstance(instance.state, Unreadable):
        raise draft.refuse("its stored data cannot be read")
    timer = instance.timer
    if timer and timer.due_at and timer.due_at <= draft.now:
        # The deadline wins even if no runner has got to it yet.
        draft.move(DeadlinePassed())
        draft.refusal = draft.refuse(f"the time for {instance.state_name} was up")
    elif if_entered not in (None, instance.entered):
        raise draft.refuse("it has moved on meanwhile")
    else:
        draft.move(event)


def record(draft: Draft, seen: Task, note: Any) -> None:
    task = draft.current(seen)
    if task and not draft.outdated:
        draft.note(journal.StepNoted, task, note=note)


def succeed(draft: Draft, seen: Task, result: Any) -> None:
    """A result counts if its task is still open, whoever else has worked on that meanwhile."""
    task = draft.current(seen)
    if seen.kind == "timer":
        if task:
            draft.move(DeadlinePassed())
        return
    if task:
        draft.note(journal.StepFinished, task, result=None if task.kind == "watch" else result)
        if task.is_work:
            _conclude(draft)
    is_late = task is None or task.kind == "watch"
    if is_late and result is not None and draft.process.steps[seen.step].lasting:
        fact = journal.LateResult(task=seen.name, step=seen.step, result=result)
        if folding.digest(fact, seen.entered) not in draft.instance.kept:
            draft.note(journal.LateResult, seen, result=result)


def fail(draft: Draft, seen: Task, error: Exception) -> None:
    """Only the worker that knows the task's latest revision may say that it went wrong."""
    task = draft.current(seen)
    if task is None and isinstance(error, Unsettled) and error.belated:
        draft.note(journal.LateResult, seen, result=None, doubt=describe_error(error))
    if task is None or draft.outdated:
        return
    if isinstance(error, Failure) and task.kind == "step":
        _fail_work(draft, task, error.event)
        return
    attempt, text = task.attempts + 1, describe_error(error)
    due_at = _next_try(draft, task, error)
    overdue = isinstance(error, Unsettled) and error.overdue
    if due_at and not overdue:
        draft.note(journal.RetryScheduled, task, attempt=attempt, error=text, due_at=due_at)
    elif task.kind == "alert":  # an incident about an alert would never end
        draft.note(journal.AlertDropped, task, error=text)
    else:
        draft.note(journal.IncidentRaised, task, attempt=attempt, error=text, due_at=due_at)


def _next_try(draft: Draft, task: Task, error: Exception) -> datetime | None:
    if isinstance(error, Unsettled):
        return draft.now + error.again_in
    if not isinstance(error, Unavailable):
        return None
    retry, attempt = draft.process.steps[task.step].retry, task.attempts + 1
    if attempt >= retry.attempts:
        return None
    wait = retry.wait_after(attempt, draft.instance.id)
    return draft.now + max(wait, error.retry_after or wait)


def describe_error(error: Exception) -> str:
    expected = isinstance(error, Unavailable | Unsettled | NeedsOperator)
    text = str(error) if expected else f"{type(error).__name__}: {error}"
    return "".join(c if c.isprintable() else " " for c in text[:LONGEST_ERROR])


def _fail_work(draft: Draft, task: Task, event: Event) -> None:
    if not draft.process.steps[task.step].can_fail:
        raise TypeError(f"{task.step} raised Failure, but is not declared with can_fail")
    draft.process.choose(draft.instance.state, event)  # before anything is undone for it
    name, version = type(event).__name__, event.version
    draft.note(journal.StepFailed, task, event_name=name, event_version=version, event=event)
    _conclude(draft)


def _conclude(draft: Draft) -> None:
    instance = draft.instance
    conclude = draft.process.states[instance.state_name].conclude
    if conclude and not any(task.is_work for task in instance.tasks.values()):
        draft.move(
            instance.failure or conclude(Work(instance.id, instance.state, instance.results))
        )


def is_unflagged(instance: Instance) -> bool:
    """Whether it cannot be read, and nothing on disk says so yet."""
    flagged = instance.is_final or any(task.kind == "reread" for task in instance.tasks.values())
    return isinstance(instance.state, Unreadable) and not flagged


def flag_unreadable(draft: Draft) -> None:
    instance, now = draft.instance, draft.now
    if isinstance(instance.state, Unreadable) and is_unflagged(instance):
        name, entered = f"{READ_STATE}@{instance.entered}", instance.entered
        task = Task(name, "reread", READ_STATE, entered, instance.seq, now, None)
        draft.note(journal.FoundUnreadable, task, error=instance.state.error)


def retry(draft: Draft) -> None:
    stuck = [task for task in draft.instance.stuck_tasks if task.kind != "review"]
    if not stuck:
        raise draft.refuse("no step or notice is stuck")
    for task in stuck:
        draft.note(journal.RetryRequested, task)


def resolve(draft: Draft, done: bool, reference: str | None, step: str | None = None) -> None:
    task = next(iter(draft.instance.stuck_tasks), None)
    if task is None:
        raise draft.refuse("there is no incident to resolve")
    if step not in (None, task.step):
        raise draft.refuse(f"the incident is now that of {task.step}")
    if task.is_work or task.kind in ("timer", "reread"):
        _settle(draft, task, Resolution(done, reference, draft.now))
        return
    draft.note(journal.IncidentResolved, task, done=done, reference=reference)
    if task.name in draft.instance.tasks:
        draft.note(journal.RetryRequested, task)


def _settle(draft: Draft, task: Task, resolution: Resolution) -> None:
    instance, step = draft.instance, draft.process.steps.get(task.step)
    if step is None or step.settle is None or isinstance(instance.state, Unreadable):
        raise draft.refuse(f"{task.step} cannot be resolved, only retried")
    attempt = Attempt(instance.id, instance.state, instance.results, task)
    draft.note(journal.IncidentResolved, task, done=resolution.done, reference=resolution.reference)
    try:
        result = step.settle(attempt, resolution)
    except Failure as failure:
        _fail_work(draft, task, failure.event)
    except Unavailable:
        draft.note(journal.RetryRequested, task)
    else:
        succeed(draft, task, result)
