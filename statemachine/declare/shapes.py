"""How a type's values are stored, and read again after the type has changed.

A stored JSON object begins with the key `$versions`, which gives the version of each class
inside it. A class that is not listed there was at version 1.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from functools import cache
from typing import Any, get_args

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json, to_json

from statemachine.declare.model import Event, State, version_of
from statemachine.declare.upgrader import Upgrader, Versions, bare, is_model, is_open

VERSIONS = "$versions"


class Shape:
    """Of a model, or of tuples, lists, dicts and unions that hold models.

    `of_result`: a step may return a subclass of what it says, and all of that is written.
    """

    def __init__(self, annotation: Any, *, of_result: bool = False) -> None:
        self.annotation = annotation
        self._adapter: TypeAdapter[Any] = TypeAdapter(annotation)
        self.models = sorted(_models(annotation, set()), key=lambda model: model.__name__)
        # Format 1 read a state or an event inside another value as it stood, whatever its
        # version. So these are always listed, and are not upgraded where they are not.
        inner = [model for model in self.models if of_result or model is not annotation]
        self._unless_listed = {m.__name__: m.version for m in inner if issubclass(m, State | Event)}
        raised = {m.__name__: version_of(m) for m in self.models if version_of(m) > 1}
        self.versions = raised | self._unless_listed
        self._stamp = f'{{"{VERSIONS}":{to_json(self.versions).decode()}'
        self._dropped = {model: _written_only(model, of_result) for model in self.models}
        self._is_open = any(map(is_open, self.models))
        self._is_plain = not (self._is_open or any(self._dropped.values()))

    def stamped(self, text: str) -> str:
        """`text`, a JSON object, with this shape's versions as its first key."""
        if not self.versions:
            return text
        return self._stamp + ("}" if text == "{}" else f",{text[1:]}")

    def parse(self, text: str, own_version: Versions) -> Any:
        """Read what `stamped` gave. The outermost value's version is kept beside the text."""
        if self._is_plain and (current := self._if_current(text)) is not None:
            return self._adapter.validate_json(current, extra="forbid")
        data, versions = unstamped(from_json(text))
        return self.read(data, {**versions, **own_version})

    def _if_current(self, text: str) -> str | None:
        """Today's values go straight from JSON to the model, which is several times faster."""
        if not self.versions:
            return None if text.startswith(f'{{"{VERSIONS}"') else text
        if not text.startswith(self._stamp):
            return None
        return "{" + text[len(self._stamp) :].removeprefix(",")

    def read(self, data: Any, versions: Versions) -> Any:
        """Upgrade `data`, which was stored at `versions`, and validate it."""
        versions = {**self._unless_listed, **versions}
        if versions != self.versions or not self._is_plain:
            upgrader = Upgrader(versions, self._dropped, _validate, checks_keys=self._is_open)
            data = upgrader.upgraded(self.annotation, deepcopy(data))
        return self.validate(data)

    def validate(self, data: Any) -> Any:
        # Ignoring an unknown key would read a renamed field as its default.
        return self._adapter.validate_python(data, extra=None if self._is_open else "forbid")


shape_of: Callable[[Any], Shape] = cache(Shape)


def unstamped(data: dict[str, Any]) -> tuple[dict[str, Any], Versions]:
    return {key: value for key, value in data.items() if key != VERSIONS}, data.get(VERSIONS, {})


def _validate(annotation: Any, data: Any) -> object:
    return shape_of(annotation).validate(data)


def _models(annotation: Any, seen: set[int]) -> Iterator[type[BaseModel]]:
    annotation = bare(annotation)
    if id(annotation) in seen:
        return
    seen.add(id(annotation))
    parts = get_args(annotation)
    if is_model(annotation):
        yield annotation
        annotation.model_rebuild()  # resolves names that were defined after it
        parts = tuple(field.annotation for field in annotation.model_fields.values())
    for part in parts:
        yield from _models(part, seen)


def _written_only(model: type[BaseModel], with_subclasses: bool) -> set[str]:
    """Keys that are stored, and that the model cannot take back."""
    keys = set(model.model_computed_fields)
    for subclass in model.__subclasses__() if with_subclasses else ():
        keys |= subclass.model_fields.keys() | _written_only(subclass, True)
    return keys - model.model_fields.keys()
