"""How one journal entry changes an instance. Pure: running and replaying share it."""

import hashlib
from dataclasses import replace
from datetime import datetime
from typing import Any

from pydantic_core import to_json

from statemachine.core import journal
from statemachine.core.instance import Instance
from statemachine.declare.declaration import Declared
from statemachine.declare.model import Event, State
from statemachine.declare.process import Process, Verdicts
from statemachine.declare.tasks import Task, TaskKind

TIMER = "deadline"


def begin(process: Process, instance_id: str, event: Event, at: datetime) -> Instance:
    state = process.start.build(event)
    return _enter(process, Instance(instance_id, 0, state, False, 0, at, at), state, at)


def move(
    process: Process, instance: Instance, event: Event, at: datetime
) -> tuple[Instance, Verdicts]:
    taken, verdicts = process.choose(instance.state, event)
    state = taken.build(instance.state, event)
    if type(state) is not taken.target:
        raise TypeError(f"the move to {taken.target.__name__} built a {type(state).__name__}")
    return _enter(process, instance, state, at), verdicts


def _enter(process: Process, instance: Instance, state: State, at: datetime) -> Instance:
    declared = process.states[type(state).__name__]
    seq = instance.seq + 1
    tasks = {n: t for n, t in instance.tasks.items() if not t.is_work and t.kind != "timer"}
    opened = [_task("step", step.name, seq, seq, at) for step in next(iter(declared.stages), ())]
    opened += [_task("notice", step.name, seq, seq, at, subject=state) for step in declared.notices]
    if declared.deadline:
        due_at = declared.deadline(state, at)
        opened.append(Task(f"{TIMER}@{seq}", "timer", TIMER, seq, seq, at, due_at))
    tasks.update((task.name, task) for task in opened)
    _drop_spent_alerts(tasks)
    created_at, kept = instance.created_at, instance.kept
    return Instance(instance.id, seq, state, declared.is_final, seq, created_at, at, tasks, kept)


def _task(kind: TaskKind, step: str, entered: int, seq: int, at: datetime, **more: Any) -> Task:
    return Task(f"{step}@{entered}", kind, step, entered, seq, at, at, **more)


def _drop_spent_alerts(tasks: dict[str, Task]) -> None:
    for alert in [task for task in tasks.values() if task.about]:
        if alert.about not in tasks or tasks[alert.about].error is None:
            del tasks[alert.name]


def mark_of(step: str, entered: int, identity: Any) -> str:
    return hashlib.sha256(to_json([entered, step, identity])).hexdigest()[:16]


def apply_fact(
    process: Process, instance: Instance, fact: journal.TaskFact, at: datetime
) -> Instance:
    """The instance after a fact about one of its tasks."""
    change = _TaskChange(process, instance, at)
    change.apply(fact)
    return change.finish()


class _TaskChange:
    def __init__(self, process: Process, instance: Instance, at: datetime) -> None:
        self.process, self.before, self.at = process, instance, at
        self.seq = instance.seq + 1
        self.tasks = dict(instance.tasks)
        self.results, self.failure, self.kept = instance.results, instance.failure, instance.kept

    def finish(self) -> Instance:
        _drop_spent_alerts(self.tasks)
        old = self.before
        return Instance(
            old.id, self.seq, old.state, old.is_final, old.entered, old.created_at, self.at,
            self.tasks, self.kept, self.results, self.failure,
        )  # fmt: skip

    def apply(self, fact: journal.TaskFact) -> None:
        match fact:
            case journal.StepFinished():
                self._finished(fact)
            case journal.StepNoted():
                self._update(fact, note=fact.note, due_at=self.at)
            case journal.StepFailed():
                del self.tasks[fact.task]
                self.failure = fact.event
                self._open_next_work()
            case journal.RetryScheduled():
                self._update(fact, attempts=fact.attempt, due_at=fact.due_at)
            case journal.IncidentRaised():
                if self.tasks[fact.task].error is None:
                    self._alert(fact.task)
                self._update(fact, attempts=fact.attempt, due_at=fact.due_at, error=fact.error)
            case journal.RetryRequested():
                self._retry(fact)
            case journal.IncidentResolved():
                self._resolved(fact)
            case journal.LateResult():
                self._late(fact)
            case journal.FoundUnreadable():
                task = _task("reread", fact.step, self.before.entered, self.seq, self.at)
                self.tasks[fact.task] = replace(task, due_at=None, error=fact.error)
                self._alert(fact.task)
            case journal.AlertDropped():
                del self.tasks[fact.task]

    def _update(self, fact: journal.TaskFact, **changes: Any) -> None:
        self.tasks[fact.task] = replace(self.tasks[fact.task], revision=self.seq, **changes)

    def _open(self, kind: TaskKind, step: str, entered: int, **more: Any) -> None:
        task = _task(kind, step, entered, self.seq, self.at, **more)
        self.tasks[task.name] = task

    def _alert(self, about: str) -> None:
        for alert in self.process.alerts:
            self._open("alert", alert.name, self.seq, about=about)

    def _finished(self, fact: journal.StepFinished) -> None:
        task = self.tasks.pop(fact.task)
        if not task.is_work:
            return
        if fact.mark:
            self.kept = (*self.kept, fact.mark)
        self.results = {**self.results, task.step: fact.result}
        self._open_next_work()

    def _open_next_work(self) -> None:
        if any(task.is_work for task in self.tasks.values()):
            return
        declared = self.process.states[self.before.state_name]
        kind: TaskKind = "undo" if self.failure else "step"
        for name in self._undo(declared) if self.failure else self._stage(declared):
            self._open(kind, name, self.before.entered)

    def _stage(self, declared: Declared[Any]) -> list[str]:
        unfinished = (
            [s.name for s in stage if s.name not in self.results] for stage in declared.stages
        )
        return next(filter(None, unfinished), [])

    def _undo(self, declared: Declared[Any]) -> list[str]:
        finished = [s for stage in declared.stages for s in stage if s.name in self.results]
        return [s.undo.name for s in finished if s.undo and s.undo.name not in self.results][-1:]

    def _retry(self, fact: journal.RetryRequested) -> None:
        if self.tasks[fact.task].due_at is None:
            self._update(fact, attempts=0, error=None, due_at=self.at)
        else:  # it never stopped trying, so it is only hurried and stays an incident
            self._update(fact, due_at=self.at)

    def _resolved(self, fact: journal.IncidentResolved) -> None:
        task = self.tasks[fact.task]
        if not task.is_work:
            if fact.done or task.kind == "review":
                del self.tasks[fact.task]
        elif not fact.done and task.note is not None and self.process.steps[task.step].watch:
            name = f"watch:{task.name}"
            watch = _task("watch", task.step, task.entered, self.seq, self.at, note=task.note)
            self.tasks[name] = replace(watch, name=name, subject=self.before.state)

    def _late(self, fact: journal.LateResult) -> None:
        entered = entered_of(fact.task)
        if fact.mark:
            self.kept = (*self.kept, fact.mark)
            self.tasks.pop(f"watch:{fact.step}@{entered}", None)
        name = f"review:{fact.step}@{self.seq}"
        result = fact.doubt or to_json(fact.result).decode()
        error = f"its result came after the step was closed: {result}"
        self.tasks[name] = Task(
            name, "review", fact.step, entered, self.seq, self.at, None, 1, error
        )
        self._alert(name)


def entered_of(task_name: str) -> int:
    return int(task_name.rpartition("@")[2])
