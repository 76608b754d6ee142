"""What every diagram asks of a description: the main way, and what belongs to which phase."""

from collections.abc import Iterator, Sequence

from statemachine import MoveDescription, PhaseDescription, ProcessDescription, StateDescription


def main_way(process: ProcessDescription) -> list[str]:
    return way_from(process.start.target, process.states)


def way_from(first: str, states: Sequence[StateDescription]) -> list[str]:
    """Follows each state's first move to one of `states` that is not on the way yet."""
    ahead = {state.name: state for state in states}
    way: list[str] = []
    name: str | None = first
    while name is not None:
        way.append(name)
        name = next((move.target for move in ahead.pop(name).moves if move.target in ahead), None)
    return way


def is_end(state: StateDescription) -> bool:
    """Whether nothing can happen in it any more."""
    return state.kind == "final" and not state.moves and not state.timers


def phase_of(process: ProcessDescription, state: str) -> PhaseDescription | None:
    return next((phase for phase in process.phases if state in phase.states), None)


def members(process: ProcessDescription, phase: PhaseDescription) -> list[StateDescription]:
    return [state for state in process.states if state.name in phase.states]


def own_moves(state: StateDescription, phase: PhaseDescription | None) -> list[MoveDescription]:
    return [move for move in state.moves if not phase or move not in phase.moves]


def lane_of(process: ProcessDescription, step: str) -> str:
    return next((lane.name for lane in process.lanes if step in lane.steps), "")


def steps_of(state: StateDescription) -> Iterator[str]:
    """The names of all that it may run: steps, undo steps, timers' steps and notices."""
    for step in (step for stage in state.stages for step in stage):
        yield from (step.name, step.undo.name) if step.undo else (step.name,)
    yield from (timer.step.name for timer in state.timers)
    yield from state.notices
    yield from (notice for move in state.moves for notice in move.notices)
