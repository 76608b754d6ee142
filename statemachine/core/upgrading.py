"""The entry that brings an instance up to the present version of its process. Pure."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from typing import Any

from statemachine.core import journal, timers, work
from statemachine.core.instance import Instance
from statemachine.core.journal import History, InstanceUpgraded, OpenTask
from statemachine.declare.declaration import Declared
from statemachine.declare.past import Past
from statemachine.declare.process import Process
from statemachine.declare.tasks import DEADLINE, Task, entry_in, slot_in


def upgrade_of(
    process: Process, instance: Instance, history: History, now: datetime
) -> InstanceUpgraded:
    """It opens no step and no notice, and no timer whose time has passed: it sends nothing."""
    declared, state = process.states[instance.state_name], instance.state
    work.check_slots(declared, instance)
    if process.upgrade:
        state = process.upgrade(state, _past(instance, history))
        if type(state) is not declared.shape:
            raise TypeError(f"the upgrade made a {type(state).__name__} of a {declared.name}")
    declared_timers = {timer.step.name for timer in declared.timers}
    declared_timers |= {DEADLINE} if declared.deadline else set()
    tasks = instance.tasks.values()
    opened = _new_timers(declared, replace(instance, state=state), history, now)
    return InstanceUpgraded(
        from_version=instance.version,
        to_version=process.version,
        carried=tuple(map(OpenTask.of, tasks)),
        kept=instance.kept,
        opened=tuple(map(OpenTask.of, opened)),
        closed=tuple(t.name for t in tasks if t.is_timer and t.step not in declared_timers),
        state=None if state == instance.state else state,
        state_version=state.version,
    )


def _past(instance: Instance, history: History) -> Past:
    facts = [fact for _, fact in history]
    finished = (f for f in facts if isinstance(f, journal.StepFinished))
    results = {slot_in(f.task): f.result for f in finished if not f.task.startswith("watch:")}
    notes = {slot_in(f.task): f.note for f in facts if isinstance(f, journal.StepNoted)}
    return Past(instance.version, results, notes)


def _new_timers(
    declared: Declared[Any], instance: Instance, history: History, now: datetime
) -> Iterator[Task]:
    state, entered, seq = instance.state, instance.entered, instance.seq + 1
    if declared.deadline and not instance.timer:
        # Counted from now, or every instance that has waited for long would expire at once.
        yield timers.deadline_task(declared.deadline(state, now), entered, seq, now)
    facts = (fact for _, fact in history[entered:] if isinstance(fact, journal.TaskFact))
    known = {fact.step for fact in facts if entry_in(fact.task) == entered}
    known |= {task.step for task in instance.tasks.values() if task.entered == entered}
    for timer in (timer for timer in declared.timers if timer.step.name not in known):
        due_at = timer.when(state, history[entered - 1][0].at)
        if timer.repeats and due_at and due_at <= now:
            due_at = timer.when(state, now)
        if due_at and due_at > now:
            yield timers.alarm_task(timer, due_at, entered, seq)
