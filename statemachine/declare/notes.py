"""A step's note as it is stored. Only the step knows its type, so it carries its own versions."""

from typing import Any, TypeVar, cast

from pydantic import BaseModel

from statemachine.declare.shapes import VERSIONS, shape_of, unstamped

Note = TypeVar("Note", bound=BaseModel)


def write_note(note: BaseModel) -> dict[str, Any]:
    versions = shape_of(type(note)).versions
    return ({VERSIONS: versions} if versions else {}) | note.model_dump(mode="json")


def read_note(kind: type[Note], stored: dict[str, Any] | None) -> Note | None:
    return None if stored is None else cast(Note, shape_of(kind).read(*unstamped(stored)))
