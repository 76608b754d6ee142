"""A trip as it stands."""

from datetime import datetime
from typing import Any, Self

from pydantic import Field

from api.http.answers.answer import Answer, Partial
from api.http.answers.criteria import TripRequest
from api.http.answers.money import Money
from api.http.answers.options import Option
from api.links import bearer_token
from statemachine import Instance, Signal, Status
from tripagent.desk.desk import Desk, language_of
from tripagent.presenting import in_words
from tripagent.trip.states import Booked, TripState, WithOptions, WithSelection


class BookingConfirmation(Partial):
    option_id: str
    flight_reference: str | None = None
    accommodation_reference: str | None = None
    total: Money


class Incident(Answer):
    step: str
    error: str
    attempts: int


class Trip(Answer):
    """A trip whose stored data cannot be read is `stuck`, with nulls for what is not known."""

    id: str
    state: str = Field(description="Later releases may add states.")
    status: Status
    signals: list[str] = Field(description="What the trip takes now; each is a route.")
    demo: bool = Field(False, description="The offers are invented, and nothing real is booked.")
    email: str | None = None
    token: str | None = Field(None, description="A bearer token for this trip alone.")
    link: str | None = Field(None, description="The traveller's page.")
    criteria: TripRequest | None = None
    round: int | None = None
    created_at: datetime
    expires_at: datetime | None
    notice: str | None = Field(description="Why nothing fits, or why the options changed.")
    incident: Incident | None = Field(description="Shown to the operator only.")
    chosen_option_id: str | None
    booking: BookingConfirmation | None
    options: list[Option]

    @classmethod
    def of(cls, instance: Instance, desk: Desk, *, for_operator: bool) -> Self:
        state, timer, language = instance.state, instance.timer, language_of(instance)
        notice, options = (
            getattr(state, "notice", None),
            state.options if isinstance(state, WithOptions) else (),
        )
        known: dict[str, Any] = {}
        if isinstance(state, TripState):
            trip = state.trip
            known = {
                "demo": trip.demo,
                "email": trip.email,
                "token": bearer_token(instance.id, trip.token),
                "link": desk.agents.links(trip).for_traveller(instance.id, trip.token),
                "criteria": trip.request,
                "round": trip.round,
            }
        return cls(
            id=instance.id,
            state=instance.state_name,
            status=instance.status,
            signals=[route_of(signal) for signal in desk.signals(instance)],
            created_at=instance.created_at,
            expires_at=timer.due_at if timer else None,
            notice=in_words(notice, language) if notice else None,
            incident=instance.incident if for_operator else None,
            chosen_option_id=state.selection.option.id
            if isinstance(state, WithSelection)
            else None,
            booking=state.confirmation if isinstance(state, Booked) else None,
            options=[Option.of(option, language) for option in options],
            **known,
        )


def route_of(signal: type[Signal]) -> str:
    return signal.__name__.removesuffix("Trip").lower()


class TripPage(Answer):
    items: list[Trip]
    next: str | None = Field(description="The following page's `after`.")
