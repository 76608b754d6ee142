"""A checked declaration: a state and an event give the next state."""

from collections.abc import Iterable, Sequence
from typing import Any

from statemachine.declare import checks
from statemachine.declare.declaration import Declared, Move, Start
from statemachine.declare.description import LaneDescription, ProcessDescription
from statemachine.declare.errors import InvalidProcess
from statemachine.declare.guards import StateGuard, no_late_result
from statemachine.declare.machine import Verdicts, build_machine, dispatch
from statemachine.declare.model import Event, Signal, State
from statemachine.declare.past import Upgrade
from statemachine.declare.phases import Phase
from statemachine.declare.projections import Projection
from statemachine.declare.steps import AnyStep, Lane, Step


class Process:
    """Raises `InvalidProcess` if the declaration is faulty.

    `alerts` run for each new incident. Raise `version` when the declaration changes; `upgrade`
    may then fill in the state of each older instance from its past.
    """

    def __init__(
        self,
        name: str,
        start: Start,
        *states: Declared[Any] | Phase[Any],
        alerts: Sequence[Step[State, Any, Any]] = (),
        projections: Sequence[Projection] = (),
        version: int = 1,
        upgrade: Upgrade | None = None,
    ) -> None:
        phases = [part for part in states if isinstance(part, Phase)]
        flat = [
            s for part in states for s in (part.states() if isinstance(part, Phase) else [part])
        ]
        if found := checks.faults(start, flat, phases, alerts, projections):
            raise InvalidProcess(f"{name}: {'; '.join(found)}")
        self.name, self.version, self.upgrade = name, version, upgrade
        self.start = start
        self.alerts, self.projections = tuple(alerts), tuple(projections)
        self.states = {state.name: state for state in flat}
        self.events = {move.event.__name__: move.event for s in flat for move in s.moves}
        self.events[start.event.__name__] = start.event
        self.steps: dict[str, AnyStep] = {
            step.name: step for state in flat for step in (*state.all_steps(), *alerts)
        }
        self.lanes = {step.lane.name: step.lane for step in self.steps.values() if step.lane}
        self.machine = build_machine(flat)
        """The `transitions.Machine` that picks every move. Read it; do not change it."""
        self._description = ProcessDescription(
            name=name,
            start=start.describe(),
            states=tuple(state.describe() for state in flat),
            phases=tuple(phase.describe() for phase in phases),
            lanes=tuple(map(self._describe_lane, self.lanes.values())),
            projections=tuple(projection.name for projection in projections),
        )

    def describe(self) -> ProcessDescription:
        return self._description

    def _describe_lane(self, lane: Lane) -> LaneDescription:
        steps = tuple(name for name, step in self.steps.items() if step.lane == lane)
        return LaneDescription(lane.name, lane.workers, steps)

    def lane_of(self, step: str) -> Lane | None:
        return self.steps[step].lane if step in self.steps else None

    def signals(self, state: str) -> list[type[Signal]]:
        """The signals for which the state has a move."""
        return _signals(self.states[state].moves if state in self.states else ())

    def signals_for(self, state: State, *, has_late_result: bool = False) -> list[type[Signal]]:
        """As `signals`, without those that would be refused whatever they held."""

        def may_hold(guard: object) -> bool:
            if guard is no_late_result:
                return not has_late_result
            return guard.holds(state) if isinstance(guard, StateGuard) else True

        declared = self.states.get(type(state).__name__)
        moves = declared.moves if declared else ()
        return _signals(move for move in moves if all(map(may_hold, move.guards)))

    def choose(
        self, state: State, event: Event, *, has_late_result: bool = False
    ) -> tuple[Move, Verdicts]:
        """The move that `event` takes from `state`. Raises `Refused` if there is none."""
        return dispatch(self.machine, state, event, has_late_result)


def _signals(moves: Iterable[Move]) -> list[type[Signal]]:
    return list({move.event: None for move in moves if issubclass(move.event, Signal)})
