"""Phases: named groups of states, whose shared moves are declared once."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar, overload

from statemachine.declare.declaration import Declared, Exits
from statemachine.declare.description import PhaseDescription
from statemachine.declare.model import State

S = TypeVar("S", bound=State)


@dataclass(frozen=True, kw_only=True)
class Phase(Exits[S]):
    name: str
    members: tuple[Declared[Any], ...]

    def states(self) -> list[Declared[Any]]:
        """Each with the shared moves after its own, which are therefore tried first."""
        return [
            replace(each, moves=each.moves + self.moves, deadline=each.deadline or self.deadline)
            for each in self.members
        ]

    def describe(self) -> PhaseDescription:
        return PhaseDescription(
            name=self.name,
            states=tuple(member.name for member in self.members),
            moves=tuple(map(self.describe_move, self.moves)),
            deadline=self.deadline.__name__ if self.deadline else None,
        )


@overload
def phase(name: str, *states: Declared[Any]) -> Phase[State]: ...
@overload
def phase(name: str, *states: Declared[Any], of: type[S]) -> Phase[S]: ...
def phase(name: str, *states: Declared[Any], of: type[State] = State) -> Phase[Any]:
    """`of` is the base of its states: what the guards and builders of shared moves get."""
    return Phase(of, name=name, members=states)
