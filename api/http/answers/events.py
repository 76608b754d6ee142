"""A trip's journal, as each caller may see it."""

from datetime import datetime
from typing import Any, Self

from pydantic import BaseModel, Field

from api.http.answers import details
from api.http.answers.answer import Answer
from tripagent.desk import Happening, Report
from tripagent.domain.language import Language

_FOR_TRAVELLERS = ("step", "option_id", "notice")
_REPORTED = {
    *("step", "attempt", "error", "due_at", "done", "reference", "doubt"),
    *("event_name", "event_version"),
}


class Event(Answer):
    seq: int
    at: datetime
    name: str
    state: str = Field(description="The state after the entry.")
    actor: str | None = Field(description="Who sent the signal: `traveller` or `operator`.")
    data: dict[str, Any] = Field(description="With `guards`: each one tried, and its verdict.")

    @classmethod
    def of(cls, happening: Happening, language: Language, *, in_full: bool) -> Self:
        if isinstance(happening.what, Report):
            data = _reported(happening.what, language)
        else:
            data = _shown(details.OF_EVENTS.get(happening.name, Answer), happening.what, language)
        if not in_full:
            data = {name: data[name] for name in _FOR_TRAVELLERS if name in data}
        if happening.guards:
            data["guards"] = happening.guards
        return cls.read(cls.fields_of(happening, data=data), language)


class Events(Answer):
    items: list[Event]


def _reported(report: Report, language: Language) -> dict[str, Any]:
    data = report.model_dump(mode="json", include=_REPORTED, exclude_unset=True)
    is_mail = report.notes_a_mail
    shapes: dict[str, type[BaseModel]] = {
        "event": details.OF_EVENTS.get(report.event_name or "", Answer),
        "result": details.OF_RESULTS.get(report.step or "", Answer),
        "note": details.OF_NOTES.get(report.step or "", details.Outgoing if is_mail else Answer),
    }
    for name in shapes.keys() & report.model_fields_set:
        data[name] = _shown(shapes[name], getattr(report, name), language)
    return data


def _shown(shape: type[BaseModel], value: object, language: Language) -> Any:
    if value is None or isinstance(value, str):
        return value
    return shape.model_validate(value, context={"language": language}).model_dump(mode="json")
