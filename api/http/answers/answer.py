"""The base of every answer, and how a reason gets into one."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationInfo

from tripagent.domain.language import Language
from tripagent.presenting import in_words


class Answer(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True
    )

    @classmethod
    def read(cls, value: object, language: Language) -> Self:
        """From the attributes of `value`, with its reasons put into `language`."""
        return cls.model_validate(value, context={"language": language})

    @classmethod
    def fields_of(cls, value: object, **instead: object) -> dict[str, object]:
        """For `read`, where some fields are not attributes of `value`."""
        own = (name for name in cls.model_fields if name not in instead)
        return {name: getattr(value, name) for name in own} | instead


class Partial(Answer):
    """An answer whose schema promises only the fields that have no default."""

    model_config = ConfigDict(json_schema_serialization_defaults_required=False)


def _worded(reason: Any, info: ValidationInfo) -> str:
    if isinstance(reason, str):
        return reason
    assert info.context is not None, "an answer with reasons is made by `read`"
    return in_words(reason, info.context["language"])


Words = Annotated[str, BeforeValidator(_worded)]
