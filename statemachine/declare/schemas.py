"""All that a process stores, as plain data to commit, so that a test sees when it changes."""

from collections.abc import Iterator
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import to_json

from statemachine.declare.declaration import Declared
from statemachine.declare.description import StepDescription
from statemachine.declare.model import version_of
from statemachine.declare.process import Process
from statemachine.declare.shapes import Shape, shape_of

Schemas = dict[str, dict[str, Any]]
_DEFAULT = " = "


def schemas(process: Process) -> Schemas:
    """For the process and for each class that it stores: its version, and its parts as text."""
    found = {f"process {process.name}": _schema(process.version, dict(_parts(process)))}
    models = {model for shape in _shapes(process) for model in shape.models}
    for model in sorted(models, key=lambda model: model.__name__):
        if model.__name__ in found:
            raise ValueError(f"two stored classes are named {model.__name__}")
        fields = {name: _field(field) for name, field in model.model_fields.items()}
        found[model.__name__] = _schema(version_of(model), fields)
    return found


def unversioned_changes(process: Process, committed: Schemas) -> list[str]:
    """How the process differs from earlier `schemas` in ways that need a new version."""
    faults = []
    for name, now in schemas(process).items():
        before = committed.get(name)
        if before is None or now["version"] > before["version"]:
            continue
        if now["version"] < before["version"]:
            faults.append(f"{name}: the version went down")
        for part in sorted(now["parts"].keys() | before["parts"].keys()):
            old, new = before["parts"].get(part), now["parts"].get(part)
            is_new_with_default = old is None and _DEFAULT in new
            if old != new and not is_new_with_default:
                faults.append(f"{name}: {part} was {old or 'absent'}, and is {new or 'absent'}")
    return faults


def _schema(version: int, parts: dict[str, str]) -> dict[str, Any]:
    return {"version": version, "parts": parts}


def _shapes(process: Process) -> Iterator[Shape]:
    yield from (shape_of(state.shape) for state in process.states.values())
    yield from map(shape_of, process.events.values())
    for step in process.steps.values():
        yield step.result_shape
        if step.notes:
            yield shape_of(step.notes)


def _parts(process: Process) -> Iterator[tuple[str, str]]:
    """What decides how a journal folds, as far as names show it."""
    for state in process.states.values():
        yield state.name, "; ".join(_outline(state))
    for step in process.steps.values():
        lasting = ", lasting" if step.lasting else ""
        yield f"{step.name}()", _type(step.result_shape.annotation) + lasting
    yield "alerts", ", ".join(alert.name for alert in process.alerts) or "none"
    yield "projections", ", ".join(each.name for each in process.projections) or "none"


def _outline(state: Declared[Any]) -> Iterator[str]:
    described = state.describe()
    yield described.kind
    for stage in described.stages:
        yield "runs " + " | ".join(map(_work, stage))
    yield from (f"notifies {notice}" for notice in described.notices)
    for timer in described.timers:
        yield f"timer {timer.step.name} {timer.when}" + (" repeating" if timer.repeats else "")
    if described.deadline:
        yield f"expires {described.deadline}"
    for move in described.moves:
        target = "stays" if move.stays else move.target
        yield " ".join(("on", move.event, *move.guards, "->", target, *move.notices))


def _work(step: StepDescription) -> str:
    each = f" for each of {step.for_each}, {step.at_once} at once" if step.for_each else ""
    return step.name + each + (f" undone by {step.undo.name}" if step.undo else "")


def _field(field: FieldInfo) -> str:
    if field.is_required():
        return _type(field.annotation)
    default = field.default_factory.__name__ if field.default_factory else None
    return _type(field.annotation) + _DEFAULT + (default or to_json(field.default).decode())


def _type(annotation: Any) -> str:
    """The same on every version of Python, and wherever a class is defined."""
    origin, parts = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _type(parts[0])
    if origin is Literal:
        return " | ".join(sorted(map(repr, parts)))
    if origin in (Union, UnionType):
        return " | ".join(map(_type, parts))
    if origin:
        return f"{_type(origin)}[{', '.join(map(_type, parts))}]"
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return " | ".join(sorted(repr(member.value) for member in annotation))
    if annotation in (None, NoneType, Ellipsis):
        return "..." if annotation is Ellipsis else "None"
    return str(getattr(annotation, "__name__", annotation))
