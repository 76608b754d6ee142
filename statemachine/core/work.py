"""A state's work: which steps run next, and what they have come to. Pure."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from statemachine.core import journal
from statemachine.core.instance import Instance
from statemachine.declare.context import Work
from statemachine.declare.declaration import Declared
from statemachine.declare.errors import Refused
from statemachine.declare.process import Process
from statemachine.declare.steps import AnyStep
from statemachine.declare.tasks import item_in, slot_in, slot_of, step_in

MOST_ITEMS = 500
LONGEST_ITEM = 100


def next_steps(
    declared: Declared[Any], work: Work[Any], finished: Collection[str], running: Collection[str]
) -> list[str]:
    """The slots to open now, in the first stage that has some unfinished."""
    left = _unfinished(declared, work, finished)
    if not _covers(left, running):  # a step that the declaration has dropped is not over yet
        return []
    opening = []
    for step, slots in left:
        idle = [slot for slot in slots if slot not in running]
        busy = len(slots) - len(idle)
        opening += idle[: max(step.at_once - busy, 0)]
    return opening


def check_items(declared: Declared[Any], instance: Instance) -> None:
    """After a stay, which may have changed the lists. Raises if the work could not follow them."""
    running = {task.slot for task in instance.tasks.values() if task.is_work}
    if instance.failure or not any(step.items for step in declared.work.values()):
        return
    so_far = Work(instance.id, instance.state, instance.results)
    if not _covers(_unfinished(declared, so_far, instance.results), running):
        reason = "that would drop an item that is running, or add one to a step that is over"
        raise Refused(reason, state=declared.name)


def check_slots(declared: Declared[Any], instance: Instance) -> None:
    """Before an upgrade. A step that now runs for each item, or no longer, would run again."""
    has_items = {
        each.name: step.items is not None
        for stage in declared.stages
        for step in stage
        for each in (step, step.undo)
        if each
    }
    for slot in (*instance.results, *(t.slot for t in instance.tasks.values() if t.is_work)):
        if has_items.get(step_in(slot)) is (item_in(slot) is None):
            raise ValueError(f"{step_in(slot)} has gained or lost `for_each` since it began")


def _unfinished(
    declared: Declared[Any], work: Work[Any], finished: Collection[str]
) -> list[tuple[AnyStep, list[str]]]:
    for stage in declared.stages:
        left = [(s, [slot for slot in _slots(s, work) if slot not in finished]) for s in stage]
        if any(slots for _, slots in left):
            return left
    return []


def _covers(left: list[tuple[AnyStep, list[str]]], running: Collection[str]) -> bool:
    return not running or {slot for _, slots in left for slot in slots}.issuperset(running)


def next_undo(declared: Declared[Any], finished: Mapping[str, Any]) -> list[str]:
    """One at a time: the last step first, and of its items the last to finish."""
    undoing = [
        slot_of(step.undo.name, item_in(slot))
        for stage in declared.stages
        for step in stage
        if step.undo
        for slot in finished
        if step_in(slot) == step.name
    ]
    return [slot for slot in undoing if slot not in finished][-1:]


def is_own_work(process: Process, instance: Instance, task_name: str) -> bool:
    """Whether the task was one of the present state's steps or undo steps."""
    slot = slot_in(task_name)
    in_work = step_in(slot) in process.states[instance.state_name].work
    # By the task's whole name, since a step's watch has the same slot and entry.
    return in_work and task_name == f"{slot}@{instance.entered}"


def with_outcome(process: Process, instance: Instance, fact: journal.TaskFact) -> Instance:
    """The instance with the result or the failure that `fact` tells of, if it tells of one."""
    if not is_own_work(process, instance, fact.task):
        return instance
    if isinstance(fact, journal.StepFailed):
        return replace(instance, failure=instance.failure or fact.event)
    if isinstance(fact, journal.StepFinished):
        return replace(instance, results={**instance.results, slot_in(fact.task): fact.result})
    return instance


def _slots(step: AnyStep, work: Work[Any]) -> list[str]:
    if step.items is None:
        return [step.name]
    items = list(step.items(work))
    if len(items) > MOST_ITEMS:
        raise ValueError(f"{step.name} has {len(items)} items, and may have {MOST_ITEMS}")
    # An item's name is part of its idempotency key, and of a primary key.
    if not all(isinstance(i, str) and i.isprintable() and len(i) <= LONGEST_ITEM for i in items):
        raise ValueError(f"{step.name}: an item must be up to {LONGEST_ITEM} printable characters")
    if len(set(items)) < len(items):
        raise ValueError(f"{step.name}: two items have the same name")
    return [slot_of(step.name, item) for item in items]
