"""What an instance's progress says of each state and step, and the colours that show it."""

from typing import Literal, NamedTuple

from statemachine import ProcessDescription, Progress

Mark = Literal["visited", "current", "stuck"]


class Colours(NamedTuple):
    stroke: str
    fill: str


COLOURS: dict[Mark | None, Colours] = {
    None: Colours("#22242a", "#ffffff"),
    "visited": Colours("#1a7f37", "#e9f7ec"),
    "current": Colours("#0b5cd5", "#dceaff"),
    "stuck": Colours("#c4221a", "#ffe5e2"),
}


def state_mark(process: ProcessDescription, progress: Progress | None, state: str) -> Mark | None:
    if progress is None:
        return None
    if state == progress.state:
        return "stuck" if progress.has_incident else "current"
    entered = {process.start.target, *(move.target for _, move in progress.moves)}
    return "visited" if state in entered else None


def step_mark(progress: Progress | None, state: str, step: str) -> Mark | None:
    """What a step, undo step or notice does now outranks what it did on an earlier visit."""
    if progress is None:
        return None
    if (state, step) in progress.stuck:
        return "stuck"
    if (state, step) in progress.running:
        return "current"
    return "visited" if (state, step) in progress.finished | progress.failed else None
