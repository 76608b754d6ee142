"""The base of the trip's values."""

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Frozen, and stored as JSON: a later field needs a default, so that old journals open."""

    # Errors reach logs and incidents; the input may hold a passport number.
    model_config = ConfigDict(frozen=True, hide_input_in_errors=True)
