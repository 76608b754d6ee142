"""A checked declaration, and the pure core: a state and an event give the next state."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from transitions import Machine

from statemachine.declare.checks import faults
from statemachine.declare.declaration import AnyStep, Declared, Move, Start
from statemachine.declare.description import ProcessDescription
from statemachine.declare.errors import InvalidProcess, Refused
from statemachine.declare.model import Event, Signal, State
from statemachine.declare.steps import Step

Verdicts = tuple[tuple[str, bool], ...]
"""Each guard that was tried, with its answer."""


@dataclass(slots=True)
class _Cursor:
    """The model of one dispatch. The shared machine keeps nothing about any instance."""

    state: str
    data: State
    event: Event
    verdicts: dict[str, bool] = field(default_factory=dict)
    taken: Move | None = None


class Process:
    """Raises `InvalidProcess` if the declaration is faulty. `alerts` run for each new incident."""

    def __init__(
        self,
        name: str,
        start: Start,
        *states: Declared[Any],
        alerts: Sequence[Step[State, Any, Any]] = (),
    ) -> None:
        if found := faults(start, states, alerts):
            raise InvalidProcess(f"{name}: {'; '.join(found)}")
        self.name = name
        self.start = start
        self.alerts = tuple(alerts)
        self.states = {state.name: state for state in states}
        self.events = {move.event.__name__: move.event for s in states for move in s.moves}
        self.events[start.event.__name__] = start.event
        self.steps: dict[str, AnyStep] = {
            step.name: step for s in states for step in (*s.work_steps(), *s.notices, *alerts)
        }
        self._machine = _machine(states)
        self._description = ProcessDescription(
            name, start.describe(), tuple(state.describe() for state in states)
        )

    def describe(self) -> ProcessDescription:
        return self._description

    def signals(self, state: str) -> list[type[Signal]]:
        """The signals for which the state has a move."""
        moves = self.states[state].moves if state in self.states else ()
        return list({move.event: None for move in moves if issubclass(move.event, Signal)})

    def choose(self, state: State, event: Event) -> tuple[Move, Verdicts]:
        """The move that `event` takes from `state`. Raises `Refused` if there is none."""
        state_name, event_name = type(state).__name__, type(event).__name__
        trigger = self._machine.events.get(event_name)
        if trigger is None or state_name not in trigger.transitions:
            raise Refused(f"{state_name} does not take {event_name}", state=state_name)
        cursor = _Cursor(state_name, state, event)
        trigger.trigger(cursor, cursor)
        if cursor.taken is None:
            failed = tuple(name for name, holds in cursor.verdicts.items() if not holds)
            reason = f"{state_name} refuses {event_name}: {', '.join(failed)} does not hold"
            raise Refused(reason, state=state_name, guards=failed)
        return cursor.taken, tuple(cursor.verdicts.items())


def _machine(states: Sequence[Declared[Any]]) -> Machine:
    names = [state.name for state in states]
    machine = Machine(model=None, states=names, initial=None, auto_transitions=False)
    for state in states:
        for move in state.moves:
            machine.add_transition(
                move.event.__name__,
                state.name,
                move.target.__name__,
                conditions=[partial(_ask, guard) for guard in move.guards],
                after=partial(_take, move),
            )
    return machine


def _ask(guard: Callable[[State, Event], bool], cursor: _Cursor) -> bool:
    verdict = guard(cursor.data, cursor.event)
    if not isinstance(verdict, bool):  # `transitions` would read a non-empty tuple as a no
        raise TypeError(f"the guard {guard.__name__} returned a {type(verdict).__name__}")
    cursor.verdicts[guard.__name__] = verdict
    return verdict


def _take(move: Move, cursor: _Cursor) -> None:
    cursor.taken = move
