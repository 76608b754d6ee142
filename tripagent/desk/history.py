"""A trip's journal as typed values, whichever release wrote it."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from pydantic import BaseModel, ConfigDict

from statemachine import Engine, Entry, Event
from tripagent.trip.steps.mailing import Outgoing
from tripagent.trip.steps.purchasing import PurchaseNote


class Report(BaseModel):
    """What an entry that is no move tells. Only the fields that it has are set."""

    model_config = ConfigDict(frozen=True)

    step: str | None = None
    attempt: int | None = None
    error: str | None = None
    due_at: datetime | None = None
    done: bool | None = None
    reference: str | None = None
    doubt: str | None = None
    event_name: str | None = None
    event_version: int | None = None
    event: Event | None = None
    """The one by which a failed step ends its state."""
    result: Any = None
    note: Any = None


@dataclass(frozen=True, slots=True)
class Happening:
    seq: int
    at: datetime
    name: str
    state: str
    """The state after it."""
    guards: dict[str, bool]
    what: Event | Report


def happening(engine: Engine, entry: Entry) -> Happening:
    what: Event | Report
    try:
        what = _what(engine, entry)
    except (ValueError, KeyError):  # one damaged row must not hide the others
        what = Report(error="stored data cannot be read")
    return Happening(entry.seq, entry.at, entry.name, entry.state, entry.guards, what)


def _what(engine: Engine, entry: Entry) -> Event | Report:
    process, data = engine.process, dict(entry.data)
    if entry.name in process.events:
        return process.events[entry.name].model_validate(data)
    if "event" in data:
        data["event"] = process.events[data["event_name"]].model_validate(data["event"])
    if data.get("result") is not None:
        shape = process.steps[data["step"]].result_shape
        data["result"] = shape.read(data["result"], entry.versions)
    if "note" in data:
        kind = Outgoing if process.steps[data["step"]].sends else PurchaseNote
        data["note"] = kind.model_validate(data["note"])
    return Report.model_validate(data)
