"""A trip's journal as the lines of a timeline."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from api.http.answers import Event
from api.pages.console import words
from tripagent.desk.history import Happening
from tripagent.presenting import one_line

_NOTE = "StepNoted"
_OF_A_STEP = {
    _NOTE: ("begun", "quiet"),
    "StepFinished": ("done", "done"),
    "StepFailed": ("failed", "amiss"),
    "RetryScheduled": ("will be tried again", "amiss"),
    "IncidentRaised": ("is stuck", "stuck"),
    "RetryRequested": ("retried by the operator", "quiet"),
    "IncidentResolved": ("resolved by the operator", "quiet"),
    "LateResult": ("answered late", "stuck"),
    "FoundUnreadable": ("failed", "stuck"),
    "AlertDropped": ("given up", "amiss"),
}
_DELIVERIES = {
    "sent": "Handed to the mail server.",
    "uncertain": "The mail server did not confirm that it took the mail.",
    "kept": "Kept here, since no mail server is set up.",
    "not needed": "Not needed.",
}
_OFFERS = ("whole", "outward", "homeward", "stays")
_MOST_REASONS = 5


@dataclass(frozen=True, slots=True)
class Line:
    seq: int
    at: datetime
    title: str
    outcome: str
    """What became of a step or, for a move, the state that it led to."""
    tone: str
    guards: dict[str, bool]
    remarks: tuple[str, ...]


def timeline(history: list[Happening]) -> list[Line]:
    """Of a step's notes, only that each attempt has begun. Mail is shown by itself."""
    lines: list[Line] = []
    latest: dict[str | None, str] = {}
    for entry in history:
        data = Event.of(entry, "en", for_operator=True).data
        step = data.get("step")
        if entry.name != _NOTE or not (latest.get(step) == _NOTE or "mail" in data.get("note", ())):
            lines.append(_line(entry, data))
        latest[step] = entry.name
    return lines


def _line(entry: Happening, data: dict[str, Any]) -> Line:
    title, outcome, tone = entry.name, words(entry.state), "move"
    if "step" in data:
        title = data["step"]
        outcome, tone = _OF_A_STEP.get(entry.name, (words(entry.name).lower(), "quiet"))
    remarks = tuple(one_line(remark) for remark in _remarks(data) if remark)
    return Line(entry.seq, entry.at, words(title), outcome, tone, entry.guards, remarks)


def _remarks(data: dict[str, Any]) -> Iterator[str | None]:
    if data.get("question"):
        yield f"“{data['question']}”"
    yield from map(data.get, ("model_note", "obstacle", "notice"))
    yield data.get("event", {}).get("notice")
    if "error" in data:
        yield f"Attempt {data['attempt']}: {data['error']}" if "attempt" in data else data["error"]
    if data.get("due_at"):
        yield f"Next attempt at {datetime.fromisoformat(data['due_at']):%H:%M:%S}."
    if "done" in data:
        yield "Done." if data["done"] else "Not done."
    result = data.get("result")
    if isinstance(result, str):
        yield _DELIVERIES.get(result)
    yield from _findings(result if isinstance(result, dict) else data)


def _findings(result: dict[str, Any]) -> Iterator[str | None]:
    if offers := sum(result.get(kind, 0) for kind in _OFFERS):
        yield f"{offers:,} offer{'s' * (offers > 1)}."
    if dropped := result.get("dropped"):
        reasons = list(dict.fromkeys(offer["reason"] for offer in dropped))
        yield f"{len(dropped):,} left out: {'; '.join(reasons[:_MOST_REASONS])}"
    if result.get("reference"):
        yield f"Reference {result['reference']}"
    yield result.get("model_failure")
