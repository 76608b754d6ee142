"""Processes to draw: a small one without phases, and one whose names are awkward."""

from statemachine import LaneDescription as Lane
from statemachine import MoveDescription as Move
from statemachine import PhaseDescription as Phase
from statemachine import ProcessDescription, StartDescription
from statemachine import StateDescription as State
from statemachine import StepDescription as Step
from statemachine import TimerDescription as Timer

PACKED = Move("Packed", "done", "Unpaid")
PAY = Move("Pay", "signal", "Shipping", ("is_the_right_sum",))
CANCEL = Move("Cancel", "signal", "Canceled")
SHIPPED = Move("Shipped", "done", "Delivered")
TRY_AGAIN = Move("NotShipped", "failure", "Packing", ("has_stock",))

ORDER = ProcessDescription(
    "order",
    StartDescription("PlaceOrder", "check_order", "OrderPlaced", "Packing"),
    (
        State(
            "Packing",
            "working",
            stages=((Step("pick", 3), Step("print_label")), (Step("send_invoice", sends=True),)),
            moves=(PACKED, CANCEL),
        ),
        State(
            "Unpaid",
            "waiting",
            moves=(PAY, CANCEL, Move("DeadlinePassed", "deadline", "Canceled")),
            notices=("ask_for_payment",),
            deadline="due_date",
        ),
        State(
            "Shipping",
            "working",
            stages=(
                (Step("charge", 4, can_fail=True, undo=Step("refund", 2)),),
                (Step("insure", can_fail=True, undo=Step("end_insurance")),),
                (Step("hand_over", can_fail=True),),
            ),
            moves=(SHIPPED, TRY_AGAIN, Move("NotShipped", "failure", "Canceled")),
        ),
        State("Delivered", "final", notices=("thank_customer", "tell_accounts")),
        State("Canceled", "final"),
    ),
)


def awkward_process(text):
    """Every name in it holds `text`."""
    undo = Step(f"undo{text}")
    work = State(
        f"Work{text}",
        "working",
        stages=(
            (Step(f"a{text}", 2, undo=undo, for_each=text),),
            (Step(f"b{text}", can_fail=True),),
        ),
        moves=(Move(f"Done{text}", "done", text), Move(f"Lost{text}", "failure", f"End{text}")),
    )
    moves = (
        Move(text, "signal", work.name, (text,)),
        Move(f"Stay{text}", "signal", text, stays=True, notices=(f"say{text}",)),
        Move("DeadlinePassed", "deadline", f"End{text}"),
    )
    timers = (Timer(Step(f"ring{text}"), text),)
    wait = State(text, "waiting", moves=moves, notices=(text,), deadline=text, timers=timers)
    start = StartDescription(text, text, text, work.name)
    states = (work, wait, State(f"End{text}", "final"))
    phases, lanes = (Phase(text, (work.name, text)),), (Lane(text, 1, (undo.name,)),)
    return ProcessDescription(text, start, states, phases, lanes, (text,))


AWKWARD_TEXTS = [
    '<script>alert("x")</script> &amp; ]]>',
    '"]; a -> b [label="\\N\\',
    "a: b --> c; %%{init}%% <<fork>> direction LR",
    "two\nlines\x00\x1b",
    "予約を確認する Ñandú",
    "1st",
    "Note",
    "start",
    "W" * 60,
]
