"""Who is asking. A channel finds that out; what they may do is in `commands`."""

from dataclasses import dataclass
from typing import Literal, Self

Role = Literal["traveller", "operator"]


@dataclass(frozen=True, slots=True)
class Actor:
    name: str
    """As the journal records it."""
    role: Role
    trip_id: str | None = None
    """The one trip that they may reach, unless they may reach all."""

    @classmethod
    def traveller_of(cls, trip_id: str) -> Self:
        return cls("traveller", "traveller", trip_id)


OPERATOR = Actor("operator", "operator")
