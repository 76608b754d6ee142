"""The claims on which a trip's moves depend, and its deadline. All pure."""

from datetime import UTC, datetime, time, timedelta

from statemachine import Event
from tripagent import places
from tripagent.domain.request import TripRequest
from tripagent.trip.events import ResultsFound
from tripagent.trip.signals import ApproveTrip, BookTrip
from tripagent.trip.states import (
    AwaitingApproval,
    Sent,
    Started,
    TripState,
    WithOptions,
    WithSelection,
)

MAX_ROUNDS = 20


def something_fits(_: Started, found: ResultsFound) -> bool:
    return bool(found.options)


def nothing_fits(_: Started, found: ResultsFound) -> bool:
    return not found.options


def was_offered(sent: Sent, book: BookTrip) -> bool:
    return sent.option(book.option_id) is not None


def needs_approval(sent: Sent, book: BookTrip) -> bool:
    option, limit = sent.option(book.option_id), book.approval_above
    if option is None or limit is None:
        return False
    total = book.rate.convert(option.total) if book.rate else option.total
    # A price that cannot be compared with the limit is left to the operator.
    return total.currency != limit.currency or total.amount > limit.amount


def needs_no_approval(sent: Sent, book: BookTrip) -> bool:
    return not needs_approval(sent, book)


def is_the_chosen_option(awaiting: AwaitingApproval, approve: ApproveTrip) -> bool:
    return awaiting.selection.option.id == approve.option_id


def has_rounds_left(state: TripState, _: Event) -> bool:
    return state.trip.round < MAX_ROUNDS


def was_the_last_round(state: TripState, event: Event) -> bool:
    return not has_rounds_left(state, event)


def time_limit_or_departure(state: TripState, entered_at: datetime) -> datetime:
    """Departure is that of the first flight on offer or, with none, the end of the day."""
    options = state.options if isinstance(state, WithOptions) else ()
    if isinstance(state, WithSelection):
        options = (state.selection.option,)
    flights = [option.flight.outbound.departs_at for option in options if option.flight]
    departure = min(flights) if flights else end_of_departure_day(state.trip.request)
    return min(entered_at + state.trip.offer_ttl, departure.astimezone(UTC))


def end_of_departure_day(request: TripRequest) -> datetime:
    start = request.origin if request.origin and request.wants_flights else request.destination
    return datetime.combine(request.depart_on + timedelta(days=1), time(), places.zone(start))
