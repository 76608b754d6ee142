"""Processes with phases: the examples, one with every concept, and a trip that has grown."""

import importlib
import pkgutil
from dataclasses import replace
from pathlib import Path

from diagrams import draw
from statemachine import LaneDescription as Lane
from statemachine import MoveDescription as Move
from statemachine import PhaseDescription as Phase
from statemachine import Process, ProcessDescription, StartDescription
from statemachine import StateDescription as State
from statemachine import StepDescription as Step
from statemachine import TimerDescription as Timer

EXAMPLES = {
    value.name: value
    for module in pkgutil.iter_modules([str(Path(__file__).parents[2] / "examples")])
    for value in vars(importlib.import_module(f"examples.{module.name}")).values()
    if isinstance(value, Process)
}

WITHDRAW = Move("Withdraw", "signal", "Withdrawn", notices=("confirm_withdrawal",))
LAPSE = Move("DeadlinePassed", "deadline", "Lapsed")
CHECKED = Move("Checked", "done", "Offered")
ADD_NOTE = Move("AddNote", "signal", "Offered", ("is_polite",), True, ("thank_for_note",))
ACCEPT = Move("Accept", "signal", "Paying", ("is_signed",))
PAID = Move("Paid", "done", "Closed", notices=("send_receipt",))

CLAIM = ProcessDescription(
    "claim",
    StartDescription("FileClaim", "register", "ClaimFiled", "Checking"),
    (
        State(
            "Checking",
            "working",
            stages=((Step("read_form"), Step("scan", 2, for_each="photos", at_once=3)),),
            moves=(CHECKED, Move("Hurry", "signal", "Checking", stays=True), WITHDRAW, LAPSE),
            deadline="closing_day",
            timers=(Timer(Step("warn_manager", sends=True), "two_days"),),
        ),
        State(
            "Offered",
            "waiting",
            moves=(
                ACCEPT,
                ADD_NOTE,
                Move("Object", "signal", "Checking"),
                Move("RateChanged", "timer", "Offered", stays=True, notices=("tell_new_rate",)),
                WITHDRAW,
                LAPSE,
            ),
            notices=("send_offer",),
            deadline="closing_day",
            timers=(Timer(Step("look_up_rate", 3), "next_morning", True, "RateChanged"),),
        ),
        State(
            "Paying",
            "working",
            stages=(
                (Step("reserve", can_fail=True, undo=Step("release"), for_each="funds"),),
                (Step("pay", 4, can_fail=True, undo=Step("recall"), for_each="payees", at_once=2),),
            ),
            moves=(PAID, Move("Bounced", "failure", "Offered")),
        ),
        State(
            "Closed",
            "final",
            moves=(
                Move("Rate", "signal", "Closed", stays=True),
                Move("Appeal", "signal", "Checking"),
            ),
            settled=True,
        ),
        State("Withdrawn", "final", notices=("tell_broker",)),
        State("Lapsed", "final"),
    ),
    phases=(
        Phase("Assessing", ("Checking", "Offered"), (WITHDRAW, LAPSE), "closing_day"),
        Phase("Settling", ("Paying", "Closed")),
    ),
    lanes=(Lane("bank", 2, ("pay", "recall")),),
    projections=("claims", "payouts"),
)


def levels(name, process, **options):
    """The whole, and then each phase."""
    phases = (None, *(phase.name for phase in process.phases))
    return [draw(name, process, phase=phase, **options) for phase in phases]


def with_refunds(trip):
    """The trip with a third phase, which leads on from Booked and back, and more signals."""
    more = {
        "Sent": (Move("MoreOptions", "signal", "Sent", stays=True),),
        "AwaitingApproval": (Move("RejectTrip", "signal", "Sent", notices=("mail_rejection",)),),
        "Booked": (
            Move("CancelBooking", "signal", "QuotingRefund"),
            Move("ScheduleChanged", "signal", "Booked", stays=True, notices=("mail_change",)),
        ),
    }
    states = [replace(state, moves=_with(state, more.get(state.name, ()))) for state in trip.states]
    keep = Move("KeepBooking", "signal", "Booked")
    after = (
        State(
            "QuotingRefund",
            "working",
            ((Step("quote_refund", 3, for_each="holdings", at_once=4),),),
            (Move("RefundFound", "done", "RefundQuoted"),),
        ),
        State(
            "RefundQuoted",
            "waiting",
            moves=(
                Move("AcceptRefund", "signal", "Refunding", ("is_the_last_quote",)),
                keep,
                Move("DeadlinePassed", "deadline", "Booked"),
            ),
            notices=("mail_quote",),
            deadline="quote_expiry",
        ),
        State(
            "Refunding",
            "working",
            ((Step("cancel_holding", 5, for_each="holdings"),),),
            (Move("RefundPaid", "done", "Refunded"),),
        ),
        State("Refunded", "final", notices=("mail_refund",)),
    )
    phase = Phase("After", tuple(state.name for state in after))
    return replace(trip, states=(*states, *after), phases=(*trip.phases, phase))


def with_parking(trip):
    """The trip with a second state beside Sent, which is declared before AwaitingApproval."""
    *before, sent = trip.states[:3]
    sent = replace(sent, moves=_with(sent, [Move("ParkTrip", "signal", "Parked")]))
    choosing, *later = trip.phases
    moves = (Move("UnparkTrip", "signal", "Sent"), *choosing.moves)
    parked = State("Parked", "waiting", moves=moves, deadline=sent.deadline)
    choosing = replace(choosing, states=(*choosing.states[:3], "Parked", *choosing.states[3:]))
    return replace(
        trip, states=(*before, sent, parked, *trip.states[3:]), phases=(choosing, *later)
    )


def _with(state, moves):
    """A state's own moves come before the shared ones."""
    return (*state.moves[:1], *moves, *state.moves[1:])
