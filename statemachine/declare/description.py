"""A process and an instance's way through it as plain data, with no functions: what gets drawn."""

from dataclasses import dataclass
from typing import Literal

StateKind = Literal["working", "waiting", "final"]
Trigger = Literal["signal", "done", "failure", "deadline", "timer"]


@dataclass(frozen=True)
class StepDescription:
    name: str
    attempts: int = 1
    sends: bool = False
    """Its job is to send a message."""
    can_fail: bool = False
    """It may end the state's work with the failure event, after earlier steps are undone."""
    undo: "StepDescription | None" = None
    for_each: str | None = None
    """The name of the function that lists its items, if it runs once for each."""
    at_once: int = 1
    """How many items may run at the same time."""


@dataclass(frozen=True)
class MoveDescription:
    """Of the moves for one event, the first whose guards all hold is taken."""

    event: str
    trigger: Trigger
    target: str
    guards: tuple[str, ...] = ()
    stays: bool = False
    """It changes the state's data and restarts nothing. `target` is then the state itself."""
    notices: tuple[str, ...] = ()
    """Sent when this move is taken, before the notices of its target."""


@dataclass(frozen=True)
class TimerDescription:
    """Runs a step without leaving the state, and ends when the state is left."""

    step: StepDescription
    when: str
    """The name of the function that says when it is due."""
    repeats: bool = False
    event: str | None = None
    """What the step may return. The state's moves for it have the trigger "timer", and stay."""


@dataclass(frozen=True)
class StateDescription:
    name: str
    kind: StateKind
    stages: tuple[tuple[StepDescription, ...], ...] = ()
    """Stages run in sequence, the steps of one stage in parallel. Only a lone step can fail."""
    moves: tuple[MoveDescription, ...] = ()
    """Its own, and then those that it shares with its phase."""
    notices: tuple[str, ...] = ()
    """Sent on entering the state."""
    deadline: str | None = None
    """The name of the function that says when the state's time is up."""
    timers: tuple[TimerDescription, ...] = ()
    settled: bool = False
    """It is final, yet it takes signals and may have timers."""


@dataclass(frozen=True)
class PhaseDescription:
    name: str
    states: tuple[str, ...]
    moves: tuple[MoveDescription, ...] = ()
    """Shared: each of its states has them."""
    deadline: str | None = None
    """Shared too, and counted afresh for each state that is entered."""


@dataclass(frozen=True)
class LaneDescription:
    name: str
    workers: int
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class StartDescription:
    signal: str
    step: str
    event: str
    target: str


@dataclass(frozen=True)
class ProcessDescription:
    name: str
    start: StartDescription
    states: tuple[StateDescription, ...]
    """In the order of declaration. A state's first onward move is its happy path."""
    phases: tuple[PhaseDescription, ...] = ()
    """A state is in one phase or in none."""
    lanes: tuple[LaneDescription, ...] = ()
    projections: tuple[str, ...] = ()
    """The tables that are written with each change."""


@dataclass(frozen=True)
class Progress:
    """Where one instance has been and where it is. Steps and notices are (state, name) pairs.

    The state of a move's notice is the move's target.
    """

    state: str
    moves: frozenset[tuple[str, MoveDescription]] = frozenset()
    """The moves taken, each with the state that it left."""
    finished: frozenset[tuple[str, str]] = frozenset()
    failed: frozenset[tuple[str, str]] = frozenset()
    running: frozenset[tuple[str, str]] = frozenset()
    stuck: frozenset[tuple[str, str]] = frozenset()
    has_incident: bool = False
