"""The words in which a process is declared. A guard or step of another state is a type error."""

from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from statemachine.declare.description import (
    MoveDescription,
    StartDescription,
    StateDescription,
    StateKind,
    Trigger,
)
from statemachine.declare.model import DeadlinePassed, Event, Signal, State
from statemachine.declare.steps import Step, Work

S = TypeVar("S", bound=State)
T = TypeVar("T", bound=State)
E = TypeVar("E", bound=Event)
G = TypeVar("G", bound=Signal)
AnyStep = Step[Any, Any, Any]


@dataclass(frozen=True)
class Move:
    event: type[Event]
    target: type[State]
    build: Callable[[Any, Any], State]
    guards: tuple[Callable[[Any, Any], bool], ...]


@dataclass(frozen=True)
class Start:
    signal: type[Signal]
    step: Callable[[Any, Any], Awaitable[Event]]
    event: type[Event]
    target: type[State]
    build: Callable[[Any], State]

    def describe(self) -> StartDescription:
        parts = (self.signal, self.step, self.event, self.target)
        return StartDescription(*(part.__name__ for part in parts))


@dataclass(frozen=True)
class Declared(Generic[S]):
    """One state's work and moves. Each method returns a new declaration."""

    shape: type[S]
    is_final: bool = False
    stages: tuple[tuple[AnyStep, ...], ...] = ()
    done: type[Event] | None = None
    conclude: Callable[[Work[S]], Event] | None = None
    moves: tuple[Move, ...] = ()
    notices: tuple[AnyStep, ...] = ()
    deadline: Callable[[S, datetime], datetime] | None = None

    def runs(self, *stages: Step[S, Any, Any] | tuple[Step[S, Any, Any], ...]) -> Self:
        """Steps in sequence; those joined by `parallel` run at once."""
        return replace(self, stages=tuple(s if isinstance(s, tuple) else (s,) for s in stages))

    def then(self, event: type[E], conclude: Callable[[Work[S]], E]) -> Self:
        """The event that ends the work, and the pure function that makes it from the results."""
        return replace(self, done=event, conclude=conclude)

    def on(
        self,
        event: type[E],
        target: type[T],
        build: Callable[[S, E], T],
        *guards: Callable[[S, E], bool],
    ) -> Self:
        """A move. Of those for one event, the first whose guards all hold is taken."""
        return replace(self, moves=(*self.moves, Move(event, target, build, guards)))

    def expires(
        self,
        deadline: Callable[[S, datetime], datetime],
        target: type[T],
        build: Callable[[S, DeadlinePassed], T],
    ) -> Self:
        """Leave at the time that `deadline` makes of the state and the time of entering it."""
        return replace(self, deadline=deadline).on(DeadlinePassed, target, build)

    def notifies(self, *notices: Step[S, Any, Any]) -> Self:
        """Steps that start on entry, are retried like any other, and hold no move up."""
        return replace(self, notices=notices)

    @property
    def name(self) -> str:
        return self.shape.__name__

    @property
    def kind(self) -> StateKind:
        return "final" if self.is_final else "working" if self.stages else "waiting"

    @cached_property
    def work(self) -> dict[str, AnyStep]:
        """The steps and their undo steps, by name."""
        return {step.name: step for step in self.work_steps()}

    def work_steps(self) -> Iterator[AnyStep]:
        for stage in self.stages:
            for step in stage:
                yield step
                if step.undo:
                    yield step.undo

    def trigger(self, move: Move) -> Trigger:
        if issubclass(move.event, Signal):
            return "signal"
        if move.event is DeadlinePassed:
            return "deadline"
        return "done" if move.event is self.done else "failure"

    def describe(self) -> StateDescription:
        return StateDescription(
            name=self.name,
            kind=self.kind,
            stages=tuple(tuple(step.describe() for step in stage) for stage in self.stages),
            moves=tuple(map(self.describe_move, self.moves)),
            notices=tuple(notice.name for notice in self.notices),
            deadline=self.deadline.__name__ if self.deadline else None,
        )

    def describe_move(self, move: Move) -> MoveDescription:
        guards = tuple(guard.__name__ for guard in move.guards)
        event, target = move.event.__name__, move.target.__name__
        return MoveDescription(event, self.trigger(move), target, guards)


def start(
    signal: type[G],
    step: Callable[[G, Any], Awaitable[E]],
    event: type[E],
    target: type[T],
    build: Callable[[E], T],
) -> Start:
    """How an instance begins. `step` gets the signal and the agents; if it raises, none does."""
    return Start(signal, step, event, target, build)


def state(shape: type[S]) -> Declared[S]:
    return Declared(shape)


def final(shape: type[S]) -> Declared[S]:
    return Declared(shape, is_final=True)


def parallel(*steps: Step[S, Any, Any]) -> tuple[Step[S, Any, Any], ...]:
    return steps
