"""Guards that need no event, or that ask about more than the state."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from statemachine.declare.model import Event, State

S_contra = TypeVar("S_contra", bound=State, contravariant=True)


@dataclass(frozen=True)
class StateGuard(Generic[S_contra]):
    holds: Callable[[S_contra], bool]
    __name__: str

    def __call__(self, state: S_contra, _: Event) -> bool:
        return self.holds(state)


def state_guard(holds: Callable[[S_contra], bool]) -> StateGuard[S_contra]:
    """A guard of the state alone. While it does not hold, `signals_for` leaves its move out."""
    return StateGuard(holds, holds.__name__)


def no_late_result(_: State, __: Event) -> bool:
    """Holds unless a late result waits for the operator: it may be the very thing asked for.

    The state does not know that, so `Process.choose` answers in this function's place.
    """
    raise TypeError("only the engine can tell whether a late result waits")
