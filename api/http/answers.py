"""What callers get. These shapes are promised; the stored values behind them may change."""

from datetime import date, datetime
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from api.links import bearer_token
from statemachine import Instance, Signal, Status
from tripagent.desk.desk import Desk
from tripagent.domain.criteria import Criteria, Question
from tripagent.domain.money import Money, Rate
from tripagent.domain.options import Label, TripOption
from tripagent.domain.purchases import BookingConfirmation
from tripagent.domain.request import Cabin, TripRequest
from tripagent.trip.states import Booked, TripState, WithOptions, WithSelection


class _Answer(BaseModel):
    model_config = ConfigDict(
        from_attributes=True, json_schema_serialization_defaults_required=True
    )


class Leg(_Answer):
    origin: str
    destination: str
    departs_at: datetime = Field(description="Local to the airport, with its offset.")
    arrives_at: datetime
    minutes: int
    stops: int
    carrier: str
    cabin: Cabin
    flight_numbers: tuple[str, ...]


class Flights(_Answer):
    price: Money
    charges: tuple[Money, ...] = Field(description="The price, in the currency charged.")
    outbound: Leg
    inbound: Leg | None
    fare: str | None
    checked_bags: int | None = Field(description="For each traveller; null if not stated.")
    refundable: bool | None
    refund_penalty: Money | None
    needs_passports: bool


class Accommodation(_Answer):
    name: str
    check_in: date
    check_out: date
    rooms: int
    stars: int | float | None
    price: Money = Field(description="Includes `due_at_property`.")
    due_at_property: Money | None
    charge: Money = Field(description="What is paid on booking, in the currency charged.")
    taxes_known: bool
    neighborhood: str | None
    room: str | None
    board: str | None
    free_cancellation: bool
    free_cancellation_until: datetime | None


class Option(_Answer):
    id: str
    labels: tuple[Label, ...]
    why: str
    total: Money
    flights: Flights | None
    accommodation: Accommodation | None
    rates: tuple[Rate, ...] = Field(description="Those at which charges were converted.")
    warnings: tuple[str, ...]

    @classmethod
    def of(cls, option: TripOption) -> Self:
        flights, stay = None, None
        if option.flight:
            flights = vars(option.flight) | {"price": option.flight_price}
        if option.accommodation:
            stars = option.accommodation.stars
            stay = vars(option.accommodation) | {
                "price": option.accommodation_price,
                "due_at_property": option.due_at_property,
                "stars": int(stars) if stars is not None and stars.is_integer() else stars,
            }
        return cls.model_validate(vars(option) | {"flights": flights, "accommodation": stay})


class Incident(_Answer):
    step: str
    error: str
    attempts: int


class Trip(_Answer):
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
        state, timer = instance.state, instance.timer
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
            notice=getattr(state, "notice", None),
            incident=instance.incident if for_operator else None,
            chosen_option_id=state.selection.option.id
            if isinstance(state, WithSelection)
            else None,
            booking=state.confirmation if isinstance(state, Booked) else None,
            options=list(map(Option.of, state.options)) if isinstance(state, WithOptions) else [],
            **known,
        )


def route_of(signal: type[Signal]) -> str:
    return signal.__name__.removesuffix("Trip").lower()


class TripPage(_Answer):
    items: list[Trip]
    next: str | None = Field(description="The following page's `after`.")


class Interpretation(_Answer):
    criteria: Criteria
    email: str | None
    questions: tuple[Question, ...]


class Event(_Answer):
    seq: int
    at: datetime
    name: str
    state: str = Field(description="The state after the entry.")
    data: dict[str, Any] = Field(description="With `guards`: each one tried, and its verdict.")


class Events(_Answer):
    items: list[Event]


class Mail(_Answer):
    message_id: str
    to: str
    subject: str
    text: str
    html: str
    calendar: str | None


class Mailbox(_Answer):
    items: list[Mail]
