"""A process and an instance's way through it as plain data, with no functions: what gets drawn."""

from dataclasses import dataclass
from typing import Literal

StateKind = Literal["working", "waiting", "final"]
Trigger = Literal["signal", "done", "failure", "deadline"]


@dataclass(frozen=True)
class StepDescription:
    name: str
    attempts: int = 1
    sends: bool = False
    """Its job is to send a message."""
    can_fail: bool = False
    """It may end the state's work with the failure event, after earlier steps are undone."""
    undo: "StepDescription | None" = None


@dataclass(frozen=True)
class MoveDescription:
    """Of the moves for one event, the first whose guards all hold is taken."""

    event: str
    trigger: Trigger
    target: str
    guards: tuple[str, ...] = ()


@dataclass(frozen=True)
class StateDescription:
    name: str
    kind: StateKind
    stages: tuple[tuple[StepDescription, ...], ...] = ()
    """Stages run in sequence, the steps of one stage in parallel. Only a lone step can fail."""
    moves: tuple[MoveDescription, ...] = ()
    notices: tuple[str, ...] = ()
    """Sent on entering the state."""
    deadline: str | None = None
    """The name of the function that says when the state's time is up."""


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


@dataclass(frozen=True)
class Progress:
    """Where one instance has been and where it is. Steps and notices are (state, name) pairs."""

    state: str
    moves: frozenset[tuple[str, MoveDescription]] = frozenset()
    """The moves taken, each with the state that it left."""
    finished: frozenset[tuple[str, str]] = frozenset()
    failed: frozenset[tuple[str, str]] = frozenset()
    running: frozenset[tuple[str, str]] = frozenset()
    stuck: frozenset[tuple[str, str]] = frozenset()
    has_incident: bool = False
