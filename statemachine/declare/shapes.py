"""How a type's values are stored, and read again after the type has changed.

A stored JSON object begins with the key `$versions`, which gives the version of each class
inside it. A class that is not listed there was at version 1.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from functools import cache
from itertools import repeat
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel, TypeAdapter
from pydantic_core import from_json, to_json

from statemachine.declare.model import Stored

VERSIONS = "$versions"
Versions = Mapping[str, int]


class Shape:
    """Of a model, or of tuples, lists, dicts and unions that hold models."""

    def __init__(self, annotation: Any) -> None:
        self.annotation = annotation
        self.adapter: TypeAdapter[Any] = TypeAdapter(annotation)
        self.models = sorted(_models(annotation, set()), key=lambda model: model.__name__)
        self.versions = {m.__name__: version_of(m) for m in self.models if version_of(m) > 1}
        self._stamp = f'{{"{VERSIONS}":{to_json(self.versions).decode()}'
        self._has_computed_fields = any(model.model_computed_fields for model in self.models)
        is_open = any(model.model_config.get("extra") == "allow" for model in self.models)
        # Ignoring an unknown key would read a renamed field as its default.
        self._extra: Literal["forbid"] | None = None if is_open else "forbid"

    def stamped(self, text: str) -> str:
        """`text`, a JSON object, with this shape's versions as its first key."""
        if not self.versions:
            return text
        return self._stamp + ("}" if text == "{}" else f",{text[1:]}")

    def parse(self, text: str, own_version: Versions) -> Any:
        """Read what `stamped` gave. The outermost value's version is kept beside the text."""
        if (current := self._if_current(text)) is not None:
            return self.adapter.validate_json(current, extra=self._extra)
        data, versions = unstamped(from_json(text))
        return self.read(data, {**versions, **own_version})

    def _if_current(self, text: str) -> str | None:
        """Today's values go straight from JSON to the model, which is several times faster."""
        if self._has_computed_fields:
            return None
        if not self.versions:
            return None if text.startswith(f'{{"{VERSIONS}"') else text
        if not text.startswith(self._stamp):
            return None
        return "{" + text[len(self._stamp) :].removeprefix(",")

    def read(self, data: Any, versions: Versions) -> Any:
        """Upgrade `data`, which was stored at `versions`, and validate it."""
        if self._has_computed_fields or versions != self.versions:
            data = _upgraded(self.annotation, deepcopy(data), versions)
        return self.validate(data)

    def validate(self, data: Any) -> Any:
        return self.adapter.validate_python(data, extra=self._extra)


shape_of: Callable[[Any], Shape] = cache(Shape)


def unstamped(data: dict[str, Any]) -> tuple[dict[str, Any], Versions]:
    return {key: value for key, value in data.items() if key != VERSIONS}, data.get(VERSIONS, {})


def version_of(model: type[BaseModel]) -> int:
    return model.version if issubclass(model, Stored) else 1


def _is_model(annotation: Any) -> bool:
    is_class = isinstance(annotation, type) and get_origin(annotation) is None
    return is_class and issubclass(annotation, BaseModel)


def _bare(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return _bare(get_args(annotation)[0])
    return _bare(annotation.__value__) if hasattr(annotation, "__value__") else annotation


def _models(annotation: Any, seen: set[int]) -> Iterator[type[BaseModel]]:
    annotation = _bare(annotation)
    if id(annotation) in seen:
        return
    seen.add(id(annotation))
    parts = get_args(annotation)
    if _is_model(annotation):
        yield annotation
        annotation.model_rebuild()  # resolves names that were defined after it
        parts = tuple(field.annotation for field in annotation.model_fields.values())
    for part in parts:
        yield from _models(part, seen)


def _upgraded(annotation: Any, data: Any, versions: Versions) -> Any:
    if not isinstance(data, dict | list | tuple):
        return data
    annotation = _bare(annotation)
    origin, parts = get_origin(annotation), get_args(annotation)
    if _is_model(annotation):
        return _upgraded_model(annotation, data, versions) if isinstance(data, dict) else data
    if origin in (Union, UnionType):
        return _upgraded_union([part for part in parts if part is not NoneType], data, versions)
    if not parts:
        return data
    if isinstance(data, dict):
        return {key: _upgraded(parts[-1], value, versions) for key, value in data.items()}
    is_fixed = origin is tuple and Ellipsis not in parts and len(parts) == len(data)
    kinds = parts if is_fixed else repeat(parts[0])
    return [_upgraded(kind, item, versions) for kind, item in zip(kinds, data, strict=False)]


def _upgraded_model(model: type[BaseModel], data: dict[str, Any], versions: Versions) -> Any:
    if issubclass(model, Stored):
        stored = versions.get(model.__name__, 1)
        if stored > model.version:
            raise ValueError(f"{model.__name__} version {stored} is from a later release")
        for old in range(stored, model.version):
            data = model.upgrade(data, old)
    fields = model.model_fields
    return {
        key: _upgraded(fields[key].annotation, value, versions) if key in fields else value
        for key, value in data.items()
        if key not in model.model_computed_fields
    }


def _upgraded_union(members: list[Any], data: Any, versions: Versions) -> Any:
    """JSON does not say which member it was, so it is the first that the result fits."""
    if len(members) == 1:
        return _upgraded(members[0], data, versions)
    for member in members:
        with suppress(Exception):  # another member's `upgrade` may raise anything at this data
            upgraded = _upgraded(member, deepcopy(data), versions)
            shape_of(member).validate(upgraded)
            return upgraded
    return data
