"""What must hold of a declaration before it may run."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from statemachine.declare.declaration import Declared, Start
from statemachine.declare.phases import Phase
from statemachine.declare.projections import Projection
from statemachine.declare.steps import AnyStep
from statemachine.declare.tasks import DEADLINE

JOURNAL_NAMES = frozenset(
    {
        "AlertDropped", "FoundUnreadable", "IncidentRaised", "IncidentResolved", "InstanceUpgraded",
        "LateResult", "RetryRequested", "RetryScheduled", "StepFailed", "StepFinished", "StepNoted",
        "Unreadable",
    }
)  # fmt: skip
"""The engine's own entries. An event of the same name would be read back as one of them."""

States = Sequence[Declared[Any]]


def faults(
    start: Start,
    states: States,
    phases: Sequence[Phase[Any]],
    alerts: Sequence[AnyStep],
    projections: Sequence[Projection],
) -> list[str]:
    steps = [*(step for state in states for step in state.all_steps()), *alerts]
    found = [
        *_clashing_names(start, states, phases, steps),
        *_unconnected(start, states),
        *_bad_projections(projections, steps),
        *_bad_steps(steps, alerts),
    ]
    for phase in phases:
        found += (f"phase {phase.name}: {fault}" for fault in _bad_phase(phase))
    for state in states:
        for check in (_bad_kind, _bad_work, _bad_side_steps, _bad_moves):
            found += (f"{state.name}: {fault}" for fault in check(state))
        found += (f"{state.name}: {fault}" for fault in _notices_sent_twice(state, states))
    return list(dict.fromkeys(found))


def _clashing_names(
    start: Start, states: States, phases: Sequence[Phase[Any]], steps: Sequence[AnyStep]
) -> Iterator[str]:
    """Names are what is stored, so each must mean one thing."""
    events = [e.__name__ for e in {start.event, *(m.event for s in states for m in s.moves)}]
    for what, names in (
        ("states", [state.name for state in states]),
        ("events", events),
        ("steps", [function.__name__ for function in {step.run for step in steps}]),
        ("phases", [phase.name for phase in phases]),
        ("lanes", [lane.name for lane in {step.lane for step in steps} if lane]),
    ):
        yield from (f"two {what} are named {name}" for name in _repeated(names))
    for name in sorted(JOURNAL_NAMES.intersection(events)):
        yield f"an event cannot be named {name}: the journal has entries of its own by that name"


def _repeated(names: list[str]) -> list[str]:
    return sorted(name for name, count in Counter(names).items() if count > 1)


def _unconnected(start: Start, states: States) -> Iterator[str]:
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


def _bad_projections(projections: Sequence[Projection], steps: Sequence[AnyStep]) -> Iterator[str]:
    for name in _repeated([projection.name for projection in projections]):
        yield f"two projections write the table {name}"
    for projection in projections:
        table = projection.table
        if not hasattr(table, "__table__") or "instance_id" not in table.model_fields:
            yield f"{projection.name} must be a SQLModel table with a column instance_id"
        elif any(
            table.model_fields[key.name].default is None for key in table.__table__.primary_key
        ):
            yield f"{projection.name} needs a primary key that its rows give, not a counted one"
        for name in sorted(projection.steps - {step.name for step in steps}):
            yield f"{projection.name} is a projection of {name}, which is no step of the process"


def _bad_steps(steps: Sequence[AnyStep], alerts: Sequence[AnyStep]) -> Iterator[str]:
    for step in steps:
        if step.lane and not (step.lane.name and step.lane.workers >= 1):
            yield f"the lane of {step.name} needs a name, and at least one worker"
        if step.at_once < 1:
            yield f"{step.name} must run at least one item at once"
        if step.identity and not step.lasting:
            yield f"{step.name} has an identity, which only a lasting step needs"
    if any(alert.items for alert in alerts):
        yield "an alert cannot run for each item"


def _bad_phase(phase: Phase[Any]) -> Iterator[str]:
    if not phase.members:
        yield "it has no states"
    if any(phase.trigger(move) not in ("signal", "deadline") for move in phase.moves):
        yield "only signals and the deadline can be shared"
    for member in phase.members:
        if not issubclass(member.shape, phase.shape):
            yield f"{member.name} is no {phase.shape.__name__}"


def _bad_kind(state: Declared[Any]) -> Iterator[str]:
    if state.is_settled:
        if state.stages or state.deadline:
            yield "a settled state has no work and no deadline"
    elif state.is_final and (state.stages or state.moves or state.timers):
        yield "a final state has no work and no moves, nor timers: declare it `settled` for those"


def _bad_work(state: Declared[Any]) -> Iterator[str]:
    triggers = {state.trigger(move) for move in state.moves}
    steps = [step for stage in state.stages for step in stage]
    can_fail = any(step.can_fail for step in steps)
    for name in _repeated([step.name for step in state.own_steps()]):
        yield f"{name} is used twice"
    if state.deadline and any(step.name == DEADLINE for step in state.own_steps()):
        yield f"a step cannot be named {DEADLINE} in a state that has one"
    if bool(steps) != ("done" in triggers):
        yield "work needs both `runs` and a move on the event of `then`"
    if can_fail and "failure" not in triggers:
        yield "a step can fail, but no move takes a failure"
    if "failure" in triggers and not can_fail:
        yield "a move waits for an event that is no signal, and that no step can raise"
    if any(step.can_fail for stage in state.stages if len(stage) > 1 for step in stage):
        yield "a step that can fail cannot run in parallel: its sibling could not be undone"


def _bad_side_steps(state: Declared[Any]) -> Iterator[str]:
    """Notices, undo steps and the steps of timers."""
    notices = [*state.notices, *(notice for move in state.moves for notice in move.notices)]
    undos = [step.undo for stage in state.stages for step in stage if step.undo]
    timed = [timer.step for timer in state.timers]
    if any(step.can_fail for step in (*notices, *undos)):
        yield "a notice or an undo step cannot fail"
    if any(step.can_fail or step.lasting or step.undo for step in timed):
        yield "a timer's step cannot fail, last or be undone"
    if any(step.items for step in (*notices, *undos, *timed)):
        yield "only a state's work can run for each item; its undo step then does so by itself"
    taken = {move.event for move in state.moves if state.trigger(move) == "timer"}
    for timer in state.timers:
        if timer.returns and timer.returns not in taken:
            yield f"{timer.step.name} must return an event of its own, which a move must take"


def _bad_moves(state: Declared[Any]) -> Iterator[str]:
    if any(guard.__name__ == "<lambda>" for move in state.moves for guard in move.guards):
        yield "a guard needs a name"
    for move in state.moves:
        trigger = state.trigger(move)
        if trigger == "deadline" and not state.deadline:
            yield "a move waits for DeadlinePassed, but there is no deadline: use `expires`"
        if move.stays and trigger not in ("signal", "timer"):
            yield f"only a signal or a timer's event can stay, and {move.event.__name__} is neither"
        if trigger == "timer" and not move.stays:
            yield f"a timer does not leave its state, so {move.event.__name__} must stay"
    for earlier, later in combinations(state.moves, 2):
        if earlier.event is later.event and set(earlier.guards) <= set(later.guards):
            yield (
                f"the move on {later.event.__name__} to {later.target.__name__} is shadowed"
                f" by the one to {earlier.target.__name__}"
            )


def _notices_sent_twice(state: Declared[Any], states: States) -> Iterator[str]:
    """A move's notices start together with its target's steps, so they would share a key."""
    for move in (move for move in state.moves if move.notices):
        entered = [s for s in states if s.shape is move.target and not move.stays]
        steps = [*move.notices, *(step for target in entered for step in target.own_steps())]
        for name in _repeated([step.name for step in steps]):
            yield f"{name} is used twice by the move on {move.event.__name__}"
