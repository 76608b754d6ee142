"""A trip as it stands."""

from datetime import datetime
from typing import Self

from pydantic import Field

from api.http.answers.answer import Answer, Partial, Words
from api.http.answers.criteria import TripRequest
from api.http.answers.money import Money
from api.http.answers.options import Option
from api.links import bearer_token
from statemachine import Status
from tripagent.desk import TripView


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
    notice: Words | None = Field(description="Why nothing fits, or why the options changed.")
    incident: Incident | None = Field(description="Shown to the operator only.")
    chosen_option_id: str | None
    booking: BookingConfirmation | None
    options: list[Option]

    @classmethod
    def of(cls, view: TripView) -> Self:
        fields: dict[str, object] = {
            "id": view.id,
            "state": view.state,
            "status": view.status,
            "signals": view.signals,
            "created_at": view.created_at,
            "expires_at": view.expires_at,
            "incident": view.trouble and view.trouble.incident,
        }
        if (trip := view.particulars) is None:
            unknown = {"notice": None, "chosen_option_id": None, "booking": None, "options": ()}
            return cls.read(fields | unknown, view.language)
        fields |= {
            "demo": trip.demo,
            "email": trip.email,
            "token": bearer_token(view.id, trip.secret),
            "link": trip.link,
            "criteria": trip.request,
            "round": trip.round,
            "notice": trip.notice,
            "chosen_option_id": trip.selection and trip.selection.option.id,
            "booking": trip.confirmation,
            "options": [Option.of(option, trip.request) for option in trip.options],
        }
        return cls.read(fields, view.language)


class TripPage(Answer):
    items: list[Trip]
    next: str | None = Field(description="The following page's `after`.")
