"""The base types of what a process stores: its states, its events and the values in them."""

from typing import Any, ClassVar

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """A frozen value that is kept with its `version`, alone or inside another value.

    A new field with a default needs nothing more. For any other change, raise `version` and
    override `upgrade`.
    """

    # Errors reach logs and incidents, and the input may be a secret.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)
    version: ClassVar[int] = 1

    @classmethod
    def upgrade(cls, data: dict[str, Any], version: int) -> dict[str, Any]:
        """Rewrite `data`, stored as `version`, in the form of the version after it.

        Values inside it are still in their stored form: their own classes upgrade them next.
        What was stored as no object, such as a text, comes as `{"value": ...}`.
        """
        raise ValueError(f"{cls.__name__} has no upgrade from version {version}")


def version_of(model: type[BaseModel]) -> int:
    return model.version if issubclass(model, Stored) else 1


class State(Stored):
    """Where an instance is, with only the data that belongs there."""


class Event(Stored):
    """What moves an instance. It carries every time, limit or rate that a guard needs."""


class Signal(Event):
    """An event that comes from outside, and may be refused."""


class DeadlinePassed(Event):
    """The state's time is up."""


class Unreadable(State):
    """Stands in for a stored state that this release cannot read. The stored data is untouched."""

    name: str
    error: str
