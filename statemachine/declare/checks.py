"""What must hold of a declaration before it may run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from statemachine.declare.declaration import AnyStep, Declared, Start


def faults(start: Start, states: Sequence[Declared[Any]], alerts: Sequence[AnyStep]) -> list[str]:
    found = [*_clashing_names(start, states, alerts), *_unconnected(start, states)]
    for state in states:
        found += (f"{state.name}: {fault}" for fault in (*_bad_work(state), *_bad_moves(state)))
    return found


def _clashing_names(
    start: Start, states: Sequence[Declared[Any]], alerts: Sequence[AnyStep]
) -> Iterator[str]:
    """Names are what is stored, so each must mean one thing."""
    events = {start.event, *(move.event for state in states for move in state.moves)}
    functions = {step.run for s in states for step in (*s.work_steps(), *s.notices)}
    functions |= {alert.run for alert in alerts}
    for what, names in (
        ("states", [state.name for state in states]),
        ("events", [event.__name__ for event in events]),
        ("steps", [function.__name__ for function in functions]),
    ):
        yield from (f"two {what} are named {name}" for name in _repeated(names))


def _repeated(names: list[str]) -> list[str]:
    return sorted(name for name, count in Counter(names).items() if count > 1)


def _unconnected(start: Start, states: Sequence[Declared[Any]]) -> Iterator[str]:
    arcs = [(state.shape, move.target) for state in states for move in state.moves]
    declared = {state.shape for state in states}
    targets = {start.target, *(target for _, target in arcs)}
    yield from sorted(f"{target.__name__} is not declared" for target in targets - declared)
    reachable = _reach({start.target}, arcs)
    finishing = _reach({s.shape for s in states if s.is_final}, [(b, a) for a, b in arcs])
    for state in states:
        if state.shape not in reachable:
            yield f"{state.name} is unreachable"
        if state.shape not in finishing:
            yield f"{state.name} is a dead end: no final state can be reached from it"


def _reach(seen: set[type], arcs: Sequence[tuple[type, type]]) -> set[type]:
    while fresh := {target for source, target in arcs if source in seen} - seen:
        seen |= fresh
    return seen


def _bad_work(state: Declared[Any]) -> Iterator[str]:
    triggers = {state.trigger(move) for move in state.moves}
    steps = [step for stage in state.stages for step in stage]
    can_fail = any(step.can_fail for step in steps)
    for name in _repeated([step.name for step in (*state.work_steps(), *state.notices)]):
        yield f"{name} is used twice"
    if state.is_final and (steps or state.moves):
        yield "a final state has no work and no moves"
    if bool(steps) != ("done" in triggers):
        yield "work needs both `runs` and a move on the event of `then`"
    if can_fail and "failure" not in triggers:
        yield "a step can fail, but no move takes a failure"
    if "failure" in triggers and not can_fail:
        yield "a move waits for an event that is no signal, and that no step can raise"
    if any(step.can_fail for stage in state.stages if len(stage) > 1 for step in stage):
        yield "a step that can fail cannot run in parallel: its sibling could not be undone"
    if any(step.can_fail for step in (*state.notices, *(s.undo for s in steps if s.undo))):
        yield "a notice or an undo step cannot fail"


def _bad_moves(state: Declared[Any]) -> Iterator[str]:
    if any(guard.__name__ == "<lambda>" for move in state.moves for guard in move.guards):
        yield "a guard needs a name"
    for earlier, later in combinations(state.moves, 2):
        if earlier.event is later.event and set(earlier.guards) <= set(later.guards):
            yield (
                f"the move on {later.event.__name__} to {later.target.__name__} is shadowed"
                f" by the one to {earlier.target.__name__}"
            )
