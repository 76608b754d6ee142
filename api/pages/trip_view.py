"""What both the traveller's page and the console show of a trip."""

from dataclasses import dataclass, replace

from api.http.answers.trips import route_of
from statemachine import Instance
from tripagent.desk.desk import Desk
from tripagent.domain.language import Language
from tripagent.presenting import (
    Fact,
    OptionView,
    RequestView,
    in_words,
    one_line,
    present_booking,
    present_option,
    present_request,
    present_travellers,
)
from tripagent.trip.states import Booked, TripState, WithOptions, WithSelection


@dataclass(frozen=True, slots=True)
class TripView:
    request: RequestView
    signals: tuple[str, ...]
    """Those that the declaration allows now, named like their routes."""
    round: int
    notice: str
    options: tuple[OptionView, ...] = ()
    """Empty once one is chosen."""
    chosen: OptionView | None = None
    travellers: tuple[str, ...] = ()
    references: tuple[Fact, ...] = ()


def present_trip(desk: Desk, instance: Instance, state: TripState, language: Language) -> TripView:
    request, notice = state.trip.request, getattr(state, "notice", None)
    view = TripView(
        request=present_request(request, language),
        signals=tuple(map(route_of, desk.signals(instance))),
        round=state.trip.round,
        notice=one_line(in_words(notice, language)) if notice else "",
    )
    if isinstance(state, Booked):
        booking = present_booking(state.selection, state.confirmation, request, language)
        view = replace(view, chosen=booking.option, references=booking.references)
    elif isinstance(state, WithSelection):
        view = replace(view, chosen=present_option(state.selection.option, request, language))
    elif isinstance(state, WithOptions):
        options = tuple(present_option(option, request, language) for option in state.options)
        view = replace(view, options=options)
    if isinstance(state, WithSelection):
        view = replace(view, travellers=present_travellers(state.selection.travellers))
    return view
