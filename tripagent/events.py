"""What moves a trip. Signals are orders from outside; events are facts that its work produced."""

from datetime import date

from statemachine import Event, Signal
from tripagent.criteria import StatedCriteria
from tripagent.money import Money, Rate
from tripagent.offers import LostOffer
from tripagent.options import TripOption
from tripagent.purchases import BookingConfirmation
from tripagent.request import TripRequest
from tripagent.states import Trip
from tripagent.travellers import Traveller


class FindTrip(Signal):
    question: str | None = None
    criteria: StatedCriteria | None = None
    email: str | None = None
    today: date | None = None


class SearchStarted(Event):
    trip: Trip
    question: str | None = None
    model_note: str | None = None
    """What a language model filled in, or how it failed."""


class ResultsFound(Event):
    options: tuple[TripOption, ...]
    obstacle: str | None = None


class EmailSent(Event):
    pass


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


class TripBooked(Event):
    confirmation: BookingConfirmation


class OfferLost(Event):
    """The choice is dearer, gone or refused, and nothing is still held."""

    notice: str
    lost: tuple[LostOffer, ...] = ()
