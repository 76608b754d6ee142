"""The facts that a trip's own work produces, and that move it on."""

from statemachine import Event
from tripagent.domain.offers import LostOffer
from tripagent.domain.options import TripOption
from tripagent.domain.purchases import BookingConfirmation
from tripagent.trip.states import Trip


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


class TripBooked(Event):
    confirmation: BookingConfirmation


class OfferLost(Event):
    """The choice is dearer, gone or refused, and nothing is still held."""

    notice: str
    lost: tuple[LostOffer, ...] = ()
