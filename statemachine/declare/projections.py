"""Projections: an application's tables, kept up to date in the transaction of each change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Self, TypeVar

from pydantic import BaseModel

from statemachine.declare.notes import Note, read_note
from statemachine.declare.steps import AnyStep

Row = TypeVar("Row", bound=BaseModel)


@dataclass(frozen=True)
class StepRecord:
    """A step just after it has recorded a note, or finished."""

    instance_id: str
    key: str
    opened_by: int
    """The number of the journal entry that opened the step."""
    step: str
    item: str | None
    at: datetime
    finished: bool
    result: Any
    _note: dict[str, Any] | None

    def note(self, kind: type[Note]) -> Note | None:
        return read_note(kind, self._note)


@dataclass(frozen=True, eq=False)
class Projection:
    """`table` is a SQLModel table with a column `instance_id`. The functions must be pure.

    A row may also be of the table's plain base model, which is validated and far quicker to make.
    """

    table: type[BaseModel]
    rows_of_instance: Callable[[Any], Iterable[BaseModel]] | None = None
    steps: frozenset[str] = frozenset()
    row_of_step: Callable[[StepRecord], BaseModel | None] | None = None

    @classmethod
    def of_instances(cls, table: type[Row], rows: Callable[[Any], Iterable[Row]]) -> Self:
        """`rows` gets the `Instance` when its state, status or incident has changed.

        What it returns replaces the instance's rows.
        """
        return cls(table, rows_of_instance=rows)

    @classmethod
    def of_steps(
        cls, table: type[Row], steps: Iterable[AnyStep], row: Callable[[StepRecord], Row | None]
    ) -> Self:
        """What `row` returns is added, or replaces the row with the same primary key."""
        return cls(table, steps=frozenset(step.name for step in steps), row_of_step=row)

    @property
    def name(self) -> str:
        return str(getattr(self.table, "__tablename__", self.table.__name__))
