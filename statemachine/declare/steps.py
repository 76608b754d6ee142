"""Steps: the only place where a process touches the world."""

import zlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any, Generic, Protocol, Self, TypeVar, cast, get_type_hints

from pydantic import BaseModel

from statemachine.declare.clock import Clock
from statemachine.declare.description import StepDescription
from statemachine.declare.model import State
from statemachine.declare.shapes import VERSIONS, Shape, shape_of, unstamped
from statemachine.declare.tasks import Incident, Task, incident_of

S = TypeVar("S", bound=State)
S_co = TypeVar("S_co", bound=State, covariant=True)
S_contra = TypeVar("S_contra", bound=State, contravariant=True)
A = TypeVar("A")
R = TypeVar("R")
Note = TypeVar("Note", bound=BaseModel)


@dataclass(frozen=True)
class Retry:
    """How often a step is tried while it raises `Unavailable`. The wait doubles each time."""

    attempts: int = 1
    first_wait: timedelta = timedelta(seconds=1)
    longest_wait: timedelta = timedelta(minutes=5)

    def wait_after(self, attempt: int, key: str) -> timedelta:
        # Jitter from the key spreads a crowd of retries, and keeps the decision pure.
        jitter = 0.75 + zlib.crc32(f"{key}{attempt}".encode()) / 2**34
        return min(self.first_wait * (1 << min(attempt - 1, 20)), self.longest_wait) * jitter


@dataclass(frozen=True)
class Resolution:
    """The operator's word on whether a stuck step's work was done."""

    done: bool
    reference: str | None
    at: datetime


@dataclass
class Work(Generic[S_co]):
    """A state, and what its steps have returned so far."""

    instance_id: str
    state: S_co
    _results: Mapping[str, Any]

    def has_finished(self, step: "Step[Any, Any, Any]") -> bool:
        return step.name in self._results

    def result_of(self, step: "Step[Any, Any, R]") -> R:
        return cast(R, self._results[step.name])


@dataclass
class Attempt(Work[S_co]):
    """One step's place in the work."""

    _task: Task

    @property
    def key(self) -> str:
        """The idempotency key: the same over retries, new for each entry into the state."""
        return f"{self.instance_id}-{self._task.entered}-{self._task.step}"

    @property
    def attempt(self) -> int:
        return self._task.attempts + 1

    @property
    def since(self) -> datetime:
        """When the step first became due."""
        return self._task.since

    def note(self, kind: type[Note]) -> Note | None:
        """What this step last recorded, in this attempt or an earlier one."""
        return read_note(kind, self._task.note)


def read_note(kind: type[Note], stored: dict[str, Any] | None) -> Note | None:
    return None if stored is None else cast(Note, shape_of(kind).read(*unstamped(stored)))


def write_note(note: BaseModel) -> dict[str, Any]:
    versions = shape_of(type(note)).versions
    return ({VERSIONS: versions} if versions else {}) | note.model_dump(mode="json")


class _Standing(Protocol):
    """As much of its instance as a running step gets to know."""

    @property
    def entered(self) -> int: ...

    @property
    def tasks(self) -> Mapping[str, Task]: ...

    @property
    def has_late_result(self) -> bool: ...


@dataclass
class Context(Attempt[S_co], Generic[S_co, A]):
    """What a running step gets."""

    agents: A
    clock: Clock
    _instance: _Standing
    _record: Callable[[Task, BaseModel], Awaitable[_Standing]]

    @property
    def incident(self) -> Incident | None:
        """In an alert, the incident to tell of."""
        stuck = self._instance.tasks.get(self._task.about or "")
        return incident_of(stuck) if stuck else None

    @property
    def has_moved_on(self) -> bool:
        """In a notice, whether the state that it belongs to has been left."""
        return self._instance.entered > self._task.entered

    @property
    def has_late_result(self) -> bool:
        """Whether one waits for the operator, as of the start of the attempt or its last note."""
        return self._instance.has_late_result

    async def record(self, note: BaseModel) -> None:
        """Put a note on disk, such as "this has begun".

        Does not return if the state was left or another worker has touched the step meanwhile,
        so of two workers that read the same note only one goes on.
        """
        self._instance = await self._record(self._task, note)
        self._task = self._instance.tasks[self._task.name]


@dataclass(frozen=True, eq=False)
class Step(Generic[S_contra, A, R]):
    """Made by `step`, which explains the fields."""

    name: str
    run: Callable[[Context[S_contra, A]], Awaitable[R]]
    retry: Retry
    sends: bool
    can_fail: bool
    lasting: bool
    settle: Callable[[Attempt[S_contra], Resolution], R] | None
    watch: Callable[[Context[S_contra, A]], Awaitable[R | None]] | None
    undo: "Step[S_contra, A, Any] | None" = None
    identity: Callable[[Any], str] | None = None
    notes: type[BaseModel] | None = None

    def undone_by(self, undo: "Step[S_contra, A, Any]") -> Self:
        return replace(self, undo=undo)

    @cached_property
    def result_shape(self) -> Shape:
        return Shape(get_type_hints(self.run).get("return", Any))

    def describe(self) -> StepDescription:
        undo = self.undo.describe() if self.undo else None
        return StepDescription(self.name, self.retry.attempts, self.sends, self.can_fail, undo)


def step(
    *,
    retry: Retry = Retry(),
    sends: bool = False,
    can_fail: bool = False,
    lasting: bool = False,
    settle: Callable[[Attempt[Any], Resolution], Any] | None = None,
    watch: Callable[[Context[Any, Any]], Awaitable[Any]] | None = None,
    identity: Callable[[Any], str] | None = None,
    notes: type[BaseModel] | None = None,
) -> Callable[[Callable[[Context[S, A]], Awaitable[R]]], Step[S, A, R]]:
    """Make a step of an async function. Its result is stored as its return annotation says.

    `sends`: its job is to send a message, and it is drawn so.
    `can_fail`: it may raise `Failure`.
    `lasting`: it leaves something behind, so a result that comes too late is an incident.
    `settle`: turns the operator's word into what the step would have returned or raised.
    `watch`: runs once the operator has said "not done" of a step that had begun, and outlives
    the state. If it returns anything but None, that is a late result.
    `identity`: names what a lasting result stands for, such as a receipt's number. Two results
    with one name are the same thing, told twice. Without it, they must be equal.
    `notes`: the type of the notes that it records, so that `schemas` can list it.
    """

    def declare(run: Callable[[Context[S, A]], Awaitable[R]]) -> Step[S, A, R]:
        return Step(
            run.__name__,
            run,
            retry,
            sends,
            can_fail,
            lasting,
            settle,
            watch,
            identity=identity,
            notes=notes,
        )

    return declare
