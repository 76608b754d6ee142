"""What a traveller chooses from."""

from datetime import date, datetime
from typing import Self

from pydantic import Field

from api.http.answers.answer import Answer, Words
from api.http.answers.money import Money, Rate
from tripagent.domain.language import Language
from tripagent.domain.options import Label, TripOption
from tripagent.domain.request import Cabin


class Leg(Answer):
    origin: str
    destination: str
    departs_at: datetime = Field(description="Local to the airport, with its offset.")
    arrives_at: datetime
    minutes: int
    stops: int
    carrier: str
    cabin: Cabin
    flight_numbers: tuple[str, ...]


class Flights(Answer):
    price: Money
    charges: tuple[Money, ...] = Field(description="The price, in the currency charged.")
    outbound: Leg
    inbound: Leg | None
    fare: str | None
    checked_bags: int | None = Field(description="For each traveller; null if not stated.")
    refundable: bool | None
    refund_penalty: Money | None
    needs_passports: bool


class Accommodation(Answer):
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


class Option(Answer):
    id: str
    labels: tuple[Label, ...]
    why: Words
    total: Money
    flights: Flights | None
    accommodation: Accommodation | None
    rates: tuple[Rate, ...] = Field(description="Those at which charges were converted.")
    warnings: tuple[Words, ...]

    @classmethod
    def of(cls, option: TripOption, language: Language) -> Self:
        flights, stay = None, None
        if option.flight:
            flights = Flights.fields_of(option.flight, price=option.flight_price)
        if option.accommodation:
            stars = option.accommodation.stars
            stay = Accommodation.fields_of(
                option.accommodation,
                price=option.accommodation_price,
                due_at_property=option.due_at_property,
                free_cancellation=bool(option.accommodation.free_cancellation),
                stars=int(stars) if stars is not None and stars.is_integer() else stars,
            )
        return cls.read(cls.fields_of(option, flights=flights, accommodation=stay), language)
