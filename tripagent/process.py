"""The trip. Running it, the signals it takes and every diagram of it come from this declaration."""

from statemachine import Process, final, parallel, start, state
from tripagent.trip import moves
from tripagent.trip.events import EmailSent, OfferLost, ResultsFound, SearchStarted, TripBooked
from tripagent.trip.guards import (
    has_rounds_left,
    is_the_chosen_option,
    needs_approval,
    needs_no_approval,
    nothing_fits,
    something_fits,
    time_limit_or_departure,
    was_offered,
    was_the_last_round,
)
from tripagent.trip.signals import ApproveTrip, BookTrip, CancelTrip, FindTrip, RefineTrip
from tripagent.trip.states import (
    AwaitingApproval,
    Booked,
    Booking,
    Canceled,
    Expired,
    Found,
    NoMatch,
    Sent,
    Started,
)
from tripagent.trip.steps import booking, mailing, reading, searching

TRIP = Process(
    "trip",
    start(FindTrip, reading.start_search, SearchStarted, Started, moves.begin),

    state(Started)
    .runs(
        parallel(searching.find_flights, searching.find_accommodations),
        searching.cover_late_arrivals,
        searching.plan_options,
        searching.advise,
    )
    .then(ResultsFound, searching.results_found)
    .on(ResultsFound, Found, moves.keep_options, something_fits)
    .on(ResultsFound, NoMatch, moves.explain, nothing_fits)
    .on(CancelTrip, Canceled, moves.cancel)
    .expires(time_limit_or_departure, Expired, moves.expire),

    state(Found)
    .runs(mailing.send_email)
    .then(EmailSent, mailing.email_sent)
    .on(EmailSent, Sent, moves.await_choice)
    .on(CancelTrip, Canceled, moves.cancel)
    .expires(time_limit_or_departure, Expired, moves.expire),

    state(Sent)
    .on(BookTrip, Booking, moves.book, was_offered, needs_no_approval)
    .on(BookTrip, AwaitingApproval, moves.await_approval, was_offered, needs_approval)
    .on(RefineTrip, Started, moves.refine, has_rounds_left)
    .on(CancelTrip, Canceled, moves.cancel)
    .expires(time_limit_or_departure, Expired, moves.expire),

    state(NoMatch)
    .notifies(mailing.mail_no_match)
    .on(RefineTrip, Started, moves.refine, has_rounds_left)
    .on(CancelTrip, Canceled, moves.cancel)
    .expires(time_limit_or_departure, Expired, moves.expire),

    state(AwaitingApproval)
    .notifies(mailing.mail_awaiting_approval, mailing.ask_for_approval)
    .on(ApproveTrip, Booking, moves.book_approved, is_the_chosen_option)
    .on(CancelTrip, Canceled, moves.cancel)
    .expires(time_limit_or_departure, Expired, moves.expire),

    state(Booking)
    .runs(
        booking.reprice,
        booking.book_accommodation.undone_by(booking.release_accommodation),
        booking.book_flights,
    )
    .then(TripBooked, booking.trip_booked)
    .on(TripBooked, Booked, moves.confirm)
    .on(OfferLost, Started, moves.search_again, has_rounds_left)
    .on(OfferLost, Expired, moves.give_up, was_the_last_round),

    final(Booked).notifies(mailing.mail_confirmation),
    final(Canceled).notifies(mailing.mail_cancellation),
    final(Expired).notifies(mailing.mail_expiry),

    alerts=(mailing.alert_operator, mailing.alert_traveller),
)  # fmt: skip
