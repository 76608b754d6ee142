"""What an instance's progress says of each part of a diagram, and the colours that show it."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple

from statemachine import MoveDescription, Progress

Mark = Literal["visited", "current", "stuck"]
Cue = Callable[[Progress], Mark | None]
"""Says how to mark one element, so that a layout can be kept and marked for many instances."""


class Colours(NamedTuple):
    stroke: str
    fill: str


COLOURS: dict[Mark | None, Colours] = {
    None: Colours("#22242a", "#ffffff"),
    "visited": Colours("#1a7f37", "#e9f7ec"),
    "current": Colours("#0b5cd5", "#dceaff"),
    "stuck": Colours("#c4221a", "#ffe5e2"),
}


def mark_of(cue: Cue, progress: Progress | None) -> Mark | None:
    return cue(progress) if progress else None


def always(progress: Progress) -> Mark | None:
    return "visited"


def never(progress: Progress) -> Mark | None:
    return None


def entered(state: str) -> Cue:
    return _visited_if(
        lambda progress: (
            state == progress.state
            or any(state in (source, move.target) for source, move in progress.moves)
        )
    )


def moved(state: str, moves: Iterable[MoveDescription]) -> Cue:
    these = {(state, move) for move in moves}
    return _visited_if(lambda progress: not these.isdisjoint(progress.moves))


def finished(state: str, *steps: str) -> Cue:
    all_of = {(state, step) for step in steps}
    return _visited_if(lambda progress: all_of <= progress.finished)


def failed(state: str, step: str) -> Cue:
    return _visited_if(lambda progress: (state, step) in progress.failed)


def at_state(state: str) -> Cue:
    def cue(progress: Progress) -> Mark | None:
        if state == progress.state:
            return "stuck" if progress.has_incident else "current"
        return entered(state)(progress)

    return cue


def at_step(state: str, step: str) -> Cue:
    """What a step, undo step or notice does now outranks what it did on an earlier visit."""

    def cue(progress: Progress) -> Mark | None:
        if (state, step) in progress.stuck:
            return "stuck"
        if (state, step) in progress.running:
            return "current"
        return finished(state, step)(progress) or failed(state, step)(progress)

    return cue


def only_after(way_in: Cue, cue: Cue) -> Cue:
    """For something drawn several times: marks only the copy that the instance came to."""
    return lambda progress: way_in(progress) and cue(progress)


def passed(cue: Cue) -> Cue:
    """Visited, whatever mark the other has."""
    return lambda progress: cue(progress) and "visited"


def unless(cue: Cue) -> Cue:
    return _visited_if(lambda progress: not cue(progress))


def any_of(cues: Iterable[Cue]) -> Cue:
    each = list(cues)
    return _visited_if(lambda progress: any(cue(progress) for cue in each))


def _visited_if(holds: Callable[[Progress], bool]) -> Cue:
    return lambda progress: "visited" if holds(progress) else None
