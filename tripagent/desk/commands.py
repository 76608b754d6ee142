"""All that can be done with a trip, and who may do it. No channel has rules of its own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from pydantic import BaseModel

from statemachine import Instance, Signal
from tripagent.desk import assistance, handlers, more_options
from tripagent.desk.actors import Actor, Role
from tripagent.desk.bodies import (
    ApproveBody,
    BookBody,
    CombineBody,
    NameSupplierBody,
    NoBody,
    RefineBody,
    ResolveBody,
    TripBody,
)
from tripagent.desk.calls import Caller, Visit
from tripagent.desk.repeats import (
    Repeat,
    ended_its_round,
    is_approved,
    is_arranged,
    is_canceled,
    is_chosen,
    is_named,
)
from tripagent.trip.signals import (
    AddOptions,
    ApproveTrip,
    ArrangeAssistance,
    BookTrip,
    CancelTrip,
    NameSupplier,
    RefineTrip,
)

C = TypeVar("C", bound=Caller)
B = TypeVar("B", bound=BaseModel)


@dataclass(frozen=True)
class Right:
    roles: frozenset[Role]

    def is_held_by(self, actor: Actor) -> bool:
        return actor.role in self.roles


@dataclass(frozen=True)
class Command(Generic[C, B]):
    name: str
    """Also its form's name, its route's last part, and its entry in a trip's `signals`."""
    body: type[B]
    who: Right
    handler: Callable[[C, B], Awaitable[Instance]]
    repeat: Repeat[B]
    signal: type[Signal] | None = None
    """What it sends to the trip, if the declaration decides whether it is taken."""

    @property
    def summary(self) -> str:
        """For a channel's own documentation."""
        restriction = "" if "traveller" in self.who.roles else "Operator only. "
        return f"{restriction}{self.handler.__doc__} {self.repeat.meaning}"


OnATrip = Command[Visit, Any]

_ANYONE = Right(frozenset({"traveller", "operator"}))
_OPERATOR = Right(frozenset({"operator"}))

SEE_A_TRIP = _ANYONE
OVERSEE = _OPERATOR
"""To list trips, try out requests, and see incidents, whole journals and the operator's mail."""

# fmt: off
FIND = Command(
    "find", TripBody, _OPERATOR, handlers.find,
    Repeat("With the same key, it gives the same trip."),
)
BOOK = Command(
    "book", BookBody, _ANYONE, handlers.book,
    Repeat("The same body again is accepted, and books nothing more.", is_chosen, accepted=True),
    signal=BookTrip,
)
REFINE = Command(
    "refine", RefineBody, _ANYONE, handlers.refine,
    Repeat("With its `round`, a repeat is refused; without, it searches again.", ended_its_round),
    signal=RefineTrip,
)
MORE = Command(
    "more", NoBody, _ANYONE, more_options.more,
    Repeat("A repeat adds the next ones, for as long as there are any."),
    signal=AddOptions,
)
COMBINE = Command(
    "combine", CombineBody, _ANYONE, more_options.combine,
    Repeat("If the last option is that one already, nothing is added."),
    signal=AddOptions,
)
APPROVE = Command(
    "approve", ApproveBody, _OPERATOR, handlers.approve,
    Repeat("A repeat is refused.", is_approved),
    signal=ApproveTrip,
)
CANCEL = Command(
    "cancel", NoBody, _ANYONE, handlers.cancel,
    Repeat("A repeat is refused.", is_canceled),
    signal=CancelTrip,
)
NAME_SUPPLIER = Command(
    "name_supplier", NameSupplierBody, _OPERATOR, handlers.name_supplier,
    Repeat("The same body again is accepted.", is_named, accepted=True),
    signal=NameSupplier,
)
ARRANGE_ASSISTANCE = Command(
    "arrange_assistance", NoBody, _OPERATOR, assistance.arrange_assistance,
    Repeat("A repeat is accepted.", is_arranged, accepted=True),
    signal=ArrangeAssistance,
)
RETRY = Command(
    "retry", NoBody, _OPERATOR, handlers.retry,
    Repeat("A repeat is refused, unless something is stuck again."),
)
RESOLVE = Command(
    "resolve", ResolveBody, _OPERATOR, handlers.resolve,
    Repeat("With its `step`, a repeat cannot settle the next incident."),
)
ERASE = Command(
    "erase", NoBody, _OPERATOR, handlers.erase,
    Repeat("A repeat finds no such trip."),
)
# fmt: on

ON_A_TRIP: tuple[OnATrip, ...] = (
    BOOK,
    REFINE,
    MORE,
    COMBINE,
    APPROVE,
    CANCEL,
    NAME_SUPPLIER,
    ARRANGE_ASSISTANCE,
    RETRY,
    RESOLVE,
    ERASE,
)
