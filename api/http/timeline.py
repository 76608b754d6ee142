"""A trip's journal as callers may see it: no secrets, and no bulk."""

from typing import Any

from api.http.answers import Event
from statemachine import Entry

_SECRET = {"passport", "token"}
_LEFT_OUT = {"task", "handle", "text", "html", "calendar"}
_COUNTED = {"whole", "outward", "homeward", "stays"}


def event_of(entry: Entry, *, for_operator: bool) -> Event:
    if for_operator:
        data = _digest(entry.data)
    else:
        data = {
            key: entry.data[key] for key in ("step", "option_id", "notice") if key in entry.data
        }
    if entry.guards:
        data["guards"] = entry.guards
    return Event(seq=entry.seq, at=entry.at, name=entry.name, state=entry.state, data=data)


def _digest(value: Any) -> Any:
    if isinstance(value, list):
        return [_digest(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key: _member(key, item) for key, item in value.items() if key not in _LEFT_OUT}


def _member(key: str, value: Any) -> Any:
    if key in _SECRET and value is not None:
        return "(hidden)"
    return len(value) if key in _COUNTED else _digest(value)
