"""The words in which a process is declared. A guard or step of another state is a type error."""

from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from statemachine.declare.context import Work
from statemachine.declare.description import (
    MoveDescription,
    StartDescription,
    StateDescription,
    StateKind,
    TimerDescription,
    Trigger,
)
from statemachine.declare.model import DeadlinePassed, Event, Signal, State
from statemachine.declare.steps import AnyStep, Step

S = TypeVar("S", bound=State)
T = TypeVar("T", bound=State)
E = TypeVar("E", bound=Event)
G = TypeVar("G", bound=Signal)


@dataclass(frozen=True)
class Move:
    event: type[Event]
    target: type[State]
    build: Callable[[Any, Any], State]
    guards: tuple[Callable[[Any, Any], bool], ...]
    notices: tuple[AnyStep, ...] = ()
    stays: bool = False


@dataclass(frozen=True)
class Timer:
    step: AnyStep
    when: Callable[[Any, datetime], datetime | None]
    repeats: bool
    returns: type[Event] | None

    def describe(self) -> TimerDescription:
        event = self.returns.__name__ if self.returns else None
        return TimerDescription(self.step.describe(), self.when.__name__, self.repeats, event)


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
class Exits(Generic[S]):
    """The ways out of a state, or of every state in a phase. Each method returns a new one."""

    shape: type[S]
    moves: tuple[Move, ...] = ()
    deadline: Callable[[S, datetime], datetime] | None = None

    def on(
        self,
        event: type[E],
        target: type[T],
        build: Callable[[S, E], T],
        *guards: Callable[[S, E], bool],
        notifies: Sequence[Step[T, Any, Any]] = (),
    ) -> Self:
        """A move. Of those for one event, the first whose guards all hold is taken.

        `notifies` are notices of this move alone, and get the state that it leads to.
        """
        return self._with(Move(event, target, build, guards, tuple(notifies)))

    def expires(
        self,
        deadline: Callable[[S, datetime], datetime],
        target: type[T],
        build: Callable[[S, DeadlinePassed], T],
        *,
        notifies: Sequence[Step[T, Any, Any]] = (),
    ) -> Self:
        """Leave at the time that `deadline` makes of the state and the time of entering it."""
        return replace(self, deadline=deadline).on(DeadlinePassed, target, build, notifies=notifies)

    def _with(self, move: Move) -> Self:
        return replace(self, moves=(*self.moves, move))

    def trigger(self, move: Move) -> Trigger:
        if issubclass(move.event, Signal):
            return "signal"
        return "deadline" if move.event is DeadlinePassed else "failure"

    def describe_move(self, move: Move) -> MoveDescription:
        return MoveDescription(
            event=move.event.__name__,
            trigger=self.trigger(move),
            target=move.target.__name__,
            guards=tuple(guard.__name__ for guard in move.guards),
            stays=move.stays,
            notices=tuple(notice.name for notice in move.notices),
        )


@dataclass(frozen=True)
class Declared(Exits[S]):
    """One state's work, timers and moves."""

    is_final: bool = False
    is_settled: bool = False
    stages: tuple[tuple[AnyStep, ...], ...] = ()
    done: type[Event] | None = None
    conclude: Callable[[Work[S]], Event] | None = None
    notices: tuple[AnyStep, ...] = ()
    timers: tuple[Timer, ...] = ()

    def runs(self, *stages: Step[S, Any, Any] | tuple[Step[S, Any, Any], ...]) -> Self:
        """Steps in sequence; those joined by `parallel` run at once."""
        added = (stage if isinstance(stage, tuple) else (stage,) for stage in stages)
        return replace(self, stages=(*self.stages, *added))

    def then(self, event: type[E], conclude: Callable[[Work[S]], E]) -> Self:
        """The event that ends the work, and the pure function that makes it from the results."""
        return replace(self, done=event, conclude=conclude)

    def stays(
        self,
        event: type[E],
        build: Callable[[S, E], S],
        *guards: Callable[[S, E], bool],
        notifies: Sequence[Step[S, Any, Any]] = (),
    ) -> Self:
        """A move that only changes the state's data: no step, timer or notice starts again."""
        return self._with(Move(event, self.shape, build, guards, tuple(notifies), stays=True))

    def notifies(self, *notices: Step[S, Any, Any]) -> Self:
        """Steps that start on entry, are retried like any other, and hold no move up."""
        return replace(self, notices=(*self.notices, *notices))

    def timer(
        self,
        step: Step[S, Any, Any],
        when: Callable[[S, datetime], datetime | None],
        *,
        repeats: bool = False,
        returns: type[Event] | None = None,
    ) -> Self:
        """Run `step` without leaving the state, at a time that `when` gives; None means never.

        `when` gets the time of entering the state and, if it `repeats`, that of each run's end.
        If the step returns the event `returns`, a move that stays takes it.
        """
        return replace(self, timers=(*self.timers, Timer(step, when, repeats, returns)))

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

    def own_steps(self) -> list[AnyStep]:
        """All that entering the state may start."""
        return [*self.work_steps(), *self.notices, *(timer.step for timer in self.timers)]

    def all_steps(self) -> list[AnyStep]:
        return [*self.own_steps(), *(notice for move in self.moves for notice in move.notices)]

    def timer_of(self, step: str) -> Timer | None:
        return next((timer for timer in self.timers if timer.step.name == step), None)

    def recorded_move(self, event: str, target: str, verdicts: Mapping[str, bool]) -> Move | None:
        """The move that a journal entry tells of. A guard that is newer than it has no verdict."""

        def answers(move: Move) -> list[bool | None]:
            return [verdicts.get(guard.__name__) for guard in move.guards]

        fitting = (
            move
            for move in self.moves
            if (move.event.__name__, move.target.__name__) == (event, target)
            and False not in answers(move)
        )
        return max(fitting, key=lambda m: (answers(m).count(True), -len(m.guards)), default=None)

    def trigger(self, move: Move) -> Trigger:
        if (trigger := super().trigger(move)) != "failure":
            return trigger
        if move.event is self.done:
            return "done"
        return "timer" if any(move.event is timer.returns for timer in self.timers) else "failure"

    def describe(self) -> StateDescription:
        return StateDescription(
            name=self.name,
            kind=self.kind,
            stages=tuple(tuple(step.describe() for step in stage) for stage in self.stages),
            moves=tuple(map(self.describe_move, self.moves)),
            notices=tuple(notice.name for notice in self.notices),
            deadline=self.deadline.__name__ if self.deadline else None,
            timers=tuple(timer.describe() for timer in self.timers),
            settled=self.is_settled,
        )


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


def settled(shape: type[S]) -> Declared[S]:
    """A final state that still takes signals, and may have timers. It can be erased."""
    return Declared(shape, is_final=True, is_settled=True)


def parallel(*steps: Step[S, Any, Any]) -> tuple[Step[S, Any, Any], ...]:
    return steps
