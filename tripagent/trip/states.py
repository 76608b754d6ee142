"""Where a trip can be. Class and field names are stored: see "Changing a process" in the docs."""

from datetime import timedelta

from pydantic import Field

from statemachine import State
from tripagent.domain.offers import LostOffer
from tripagent.domain.options import TripOption
from tripagent.domain.purchases import BookingConfirmation
from tripagent.domain.request import TripRequest
from tripagent.domain.travellers import TripSelection
from tripagent.domain.value import Value


class Trip(Value):
    """What a trip carries through every state."""

    request: TripRequest
    email: str
    token: str = Field(repr=False)
    demo: bool
    offer_ttl: timedelta
    site: str | None = None
    """Where it was asked for: the base of its links, in a worker that knows no other."""
    round: int = 1
    earlier_options: tuple[str, ...] = ()
    lost: tuple[LostOffer, ...] = ()


class TripState(State):
    trip: Trip


class Started(TripState):
    notice: str | None = None
    """Why the last choice could not be booked."""


class NoMatch(TripState):
    notice: str


class WithOptions(TripState):
    options: tuple[TripOption, ...]

    def option(self, option_id: str) -> TripOption | None:
        return next((option for option in self.options if option.id == option_id), None)


class Found(WithOptions):
    notice: str | None = None


class Sent(WithOptions):
    notice: str | None = None


class WithSelection(WithOptions):
    selection: TripSelection


class AwaitingApproval(WithSelection):
    pass


class Booking(WithSelection):
    pass


class Booked(WithSelection):
    confirmation: BookingConfirmation


class Canceled(TripState):
    pass


class Expired(TripState):
    notice: str | None = None
