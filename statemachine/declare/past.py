"""What a process's `upgrade` function may know of an instance from an earlier version."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from statemachine.declare.model import State
from statemachine.declare.notes import Note, read_note
from statemachine.declare.steps import AnyStep, Step
from statemachine.declare.tasks import slot_of

R = TypeVar("R")


@dataclass(frozen=True)
class Past:
    version: int
    """The version of the process that the instance comes from."""
    _results: Mapping[str, Any]
    _notes: Mapping[str, dict[str, Any]]

    def result_of(self, step: Step[Any, Any, R], item: str | None = None) -> R | None:
        """What the step returned when it last finished, in any state."""
        return cast(R | None, self._results.get(slot_of(step.name, item)))

    def note_of(self, step: AnyStep, kind: type[Note], item: str | None = None) -> Note | None:
        """The last note that the step recorded, in any state."""
        return read_note(kind, self._notes.get(slot_of(step.name, item)))


Upgrade = Callable[[State, Past], State]
