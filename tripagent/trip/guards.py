"""The claims on which a trip's moves depend, and its deadline. All pure.

A guard's name is the code of the reason that a refused caller is given.
"""

from datetime import UTC, datetime, time, timedelta

from statemachine import state_guard
from tripagent import places
from tripagent.domain.reasons import Reason
from tripagent.domain.request import TripRequest
from tripagent.domain.travellers import Objection
from tripagent.trip.events import ResultsFound
from tripagent.trip.signals import AddOptions, ApproveTrip, BookTrip, NameSupplier
from tripagent.trip.states import (
    AwaitingApproval,
    Booked,
    Sent,
    Started,
    TripState,
    WithOptions,
    WithSelection,
)

MAX_ROUNDS = 20
YOUNGEST_ADULT_FARE = 12


def something_fits(_: Started, found: ResultsFound) -> bool:
    return bool(found.options)


def nothing_fits(_: Started, found: ResultsFound) -> bool:
    return not found.options


def was_offered(sent: Sent, book: BookTrip) -> bool:
    return sent.option(book.option_id) is not None


def follows_on(sent: Sent, added: AddOptions) -> bool:
    return len(sent.options) == added.after


def party_fits(sent: Sent, book: BookTrip) -> bool:
    return not objections_to_the_party(sent, book)


def objections_to_the_party(sent: Sent, book: BookTrip) -> list[Objection]:
    """Its size, its dates of birth, its adults: the first of these that is wrong."""
    request, travellers = sent.trip.request, book.travellers
    if len(travellers) != request.party.size:
        reason = Reason.of("desk.party_size", expected=request.party.size, given=len(travellers))
        return [Objection(field="travellers", reason=reason)]
    if unborn := [index for index, each in enumerate(travellers) if each.born_on > book.today]:
        reason = Reason.of("desk.born_in_future")
        return [Objection(field=f"travellers.{index}.born_on", reason=reason) for index in unborn]
    grown = sum(each.age_on(request.depart_on) >= YOUNGEST_ADULT_FARE for each in travellers)
    if grown < request.party.adults:
        reason = Reason.of("desk.too_few_adults", expected=request.party.adults)
        return [Objection(field="travellers", reason=reason)]
    return []


def suppliers_agree(_: Sent, book: BookTrip) -> bool:
    return not book.objections


def needs_approval(sent: Sent, book: BookTrip) -> bool:
    option, limit = sent.option(book.option_id), book.approval_above
    if option is None or limit is None:
        return False
    total, rate = option.total, book.rate
    if rate and rate.source == total.currency:
        total = rate.convert(total)
    # A price that cannot be compared with the limit is left to the operator.
    return total.currency != limit.currency or total.amount > limit.amount


def needs_no_approval(sent: Sent, book: BookTrip) -> bool:
    return not needs_approval(sent, book)


def is_the_chosen_option(awaiting: AwaitingApproval, approve: ApproveTrip) -> bool:
    return awaiting.selection.option.id == approve.option_id


@state_guard
def has_rounds_left(state: TripState) -> bool:
    return state.trip.round < MAX_ROUNDS


@state_guard
def was_the_last_round(state: TripState) -> bool:
    return not has_rounds_left.holds(state)


@state_guard
def lacks_a_supplier(booked: Booked) -> bool:
    return any(holding.supplier is None for holding in booked.holdings)


def is_for_that_part(booked: Booked, naming: NameSupplier) -> bool:
    return any(each.id == naming.part and each.supplier is None for each in booked.holdings)


def time_limit_or_departure(state: TripState, entered_at: datetime) -> datetime:
    """Departure is that of the first flight on offer or, with none, the end of the day."""
    options = state.options if isinstance(state, WithOptions) else ()
    if isinstance(state, WithSelection):
        options = (state.selection.option,)
    flights = [option.flight.outbound.departs_at for option in options if option.flight]
    departure = min(flights) if flights else end_of_departure_day(state.trip.request)
    return min(entered_at + state.trip.offer_ttl, departure.astimezone(UTC))


def end_of_departure_day(request: TripRequest) -> datetime:
    start = request.origin or request.destination
    return datetime.combine(request.depart_until + timedelta(days=1), time(), places.zone(start))
