"""Walks stored data beside its type, and upgrades each value that it finds there."""

from collections.abc import Callable, Mapping, Set
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from itertools import repeat
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic import BaseModel

from statemachine.declare.model import Stored

Versions = Mapping[str, int]


@dataclass(frozen=True)
class Upgrader:
    versions: Versions
    dropped: Mapping[type[BaseModel], Set[str]]
    validate: Callable[[Any, Any], object]
    checks_keys: bool
    """Set where pydantic cannot refuse unknown keys, since one of the models allows them."""

    def upgraded(self, annotation: Any, data: Any) -> Any:
        if data is None or isinstance(data, BaseModel):
            return data
        annotation = bare(annotation)
        origin, parts = get_origin(annotation), get_args(annotation)
        if is_model(annotation):
            return self._model(annotation, data)
        if origin in (Union, UnionType):
            return self._union([part for part in parts if part is not NoneType], data)
        if parts and isinstance(data, dict):
            return {key: self.upgraded(parts[-1], value) for key, value in data.items()}
        if parts and isinstance(data, list | tuple):
            is_fixed = origin is tuple and Ellipsis not in parts and len(parts) == len(data)
            kinds = parts if is_fixed else repeat(parts[0])
            return [self.upgraded(kind, item) for kind, item in zip(kinds, data, strict=False)]
        return data

    def _model(self, model: type[BaseModel], data: Any) -> Any:
        if issubclass(model, Stored):
            stored = self.versions.get(model.__name__, 1)
            if stored > model.version:
                raise ValueError(f"{model.__name__} version {stored} is from a later release")
            for old in range(stored, model.version):
                data = model.upgrade(data if isinstance(data, dict) else {"value": data}, old)
        if not isinstance(data, dict):
            return data
        fields, keys = model.model_fields, [key for key in data if key not in self.dropped[model]]
        if self.checks_keys and not is_open(model) and (unknown := set(keys) - fields.keys()):
            raise ValueError(f"{model.__name__} has no field {', '.join(sorted(unknown))}")
        return {
            key: self.upgraded(fields[key].annotation, data[key]) if key in fields else data[key]
            for key in keys
        }

    def _union(self, members: list[Any], data: Any) -> Any:
        """JSON does not say which member it was, so each is tried."""
        if len(members) > 1 and not isinstance(data, dict | list | tuple):
            return data
        members = [member for member in members if _has_its_tags(member, data)] or members
        if len(members) == 1:
            return self.upgraded(members[0], data)
        readings = []
        for member in members:
            with suppress(Exception):  # another member's `upgrade` may raise anything at this data
                reading = self.upgraded(member, deepcopy(data))
                self.validate(member, reading)
                readings.append(reading)
        if any(reading != readings[0] for reading in readings):
            raise ValueError("a stored value fits several members of a union: give each a tag")
        return readings[0] if readings else data


def _has_its_tags(member: Any, data: Any) -> bool:
    member = bare(member)
    if not (is_model(member) and isinstance(data, dict)):
        return True
    return all(
        data[name] in get_args(field.annotation)
        for name, field in member.model_fields.items()
        if name in data and get_origin(field.annotation) is Literal
    )


def is_model(annotation: Any) -> bool:
    is_class = isinstance(annotation, type) and get_origin(annotation) is None
    return is_class and issubclass(annotation, BaseModel)


def is_open(model: type[BaseModel]) -> bool:
    return model.model_config.get("extra") == "allow"


def bare(annotation: Any) -> Any:
    """Without `Annotated` and aliases."""
    if get_origin(annotation) is Annotated:
        return bare(get_args(annotation)[0])
    return bare(annotation.__value__) if hasattr(annotation, "__value__") else annotation
