"""The `transitions` machine of a process, which picks the move for every event."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from transitions import Machine

from statemachine.declare.declaration import Declared, Move
from statemachine.declare.errors import Refused
from statemachine.declare.guards import no_late_result
from statemachine.declare.model import Event, State

Verdicts = tuple[tuple[str, bool], ...]
"""Each guard that was tried, with its answer."""


@dataclass(slots=True)
class _Cursor:
    """The model of one dispatch. The shared machine keeps nothing about any instance."""

    state: str
    data: State
    event: Event
    has_late_result: bool
    verdicts: dict[str, bool] = field(default_factory=dict)
    taken: Move | None = None


def build_machine(states: Sequence[Declared[Any]]) -> Machine:
    """Events are its triggers and guards its conditions. Staying is an internal transition."""
    machine = Machine(
        model=None,
        states=[{"name": state.name, "final": state.is_final} for state in states],
        initial=None,
        auto_transitions=False,  # its `to_<state>` triggers would go around every guard
    )
    for state in states:
        for move in state.moves:
            machine.add_transition(
                move.event.__name__,
                source=state.name,
                dest=None if move.stays else move.target.__name__,
                conditions=[partial(_ask, guard) for guard in move.guards],
                after=partial(_take, move),
            )
    return machine


def dispatch(
    machine: Machine, state: State, event: Event, has_late_result: bool
) -> tuple[Move, Verdicts]:
    state_name, event_name = type(state).__name__, type(event).__name__
    trigger = machine.events.get(event_name)
    if trigger is None or state_name not in trigger.transitions:
        raise Refused(f"{state_name} does not take {event_name}", state=state_name)
    cursor = _Cursor(state_name, state, event, has_late_result)
    trigger.trigger(cursor, cursor)
    if cursor.taken is None:
        failed = tuple(name for name, holds in cursor.verdicts.items() if not holds)
        reason = f"{state_name} refuses {event_name}: {', '.join(failed)} does not hold"
        raise Refused(reason, state=state_name, guards=failed)
    return cursor.taken, tuple(cursor.verdicts.items())


def _ask(guard: Callable[[State, Event], bool], cursor: _Cursor) -> bool:
    if guard is no_late_result:
        verdict = not cursor.has_late_result
    else:
        verdict = guard(cursor.data, cursor.event)
    if not isinstance(verdict, bool):  # `transitions` would read a non-empty tuple as a no
        raise TypeError(f"the guard {guard.__name__} returned a {type(verdict).__name__}")
    cursor.verdicts[guard.__name__] = verdict
    return verdict


def _take(move: Move, cursor: _Cursor) -> None:
    cursor.taken = move
