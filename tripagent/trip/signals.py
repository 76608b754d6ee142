"""The orders that come to a trip from outside, and that it may refuse."""

from datetime import date

from statemachine import Signal
from tripagent.domain.criteria import StatedCriteria
from tripagent.domain.money import Money, Rate
from tripagent.domain.request import TripRequest
from tripagent.domain.travellers import Traveller


class FindTrip(Signal):
    question: str | None = None
    criteria: StatedCriteria | None = None
    email: str | None = None
    today: date | None = None


class BookTrip(Signal):
    option_id: str
    travellers: tuple[Traveller, ...]
    phone: str
    approval_above: Money | None = None
    rate: Rate | None = None
    """From the trip's currency to that of `approval_above`, where they differ."""


class ApproveTrip(Signal):
    option_id: str


class RefineTrip(Signal):
    request: TripRequest
    question: str | None = None
    model_note: str | None = None


class CancelTrip(Signal):
    pass
