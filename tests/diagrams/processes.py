"""Processes to draw: a small one with every feature, and seeded random ones."""

import random

from statemachine import MoveDescription as Move
from statemachine import ProcessDescription, StartDescription
from statemachine import StateDescription as State
from statemachine import StepDescription as Step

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

WORDS = [
    *("go", "pay", "check", "order", "review", "approval"),
    *("warehouse", "confirmation", "internationalisation"),
]


def random_process(seed):
    """Up to 15 states, each of which is reachable and can reach a final state."""
    dice = random.Random(seed)
    size = 15 if seed % 4 == 0 else dice.randint(2, 15)
    names = [f"{_name(dice).title().replace('_', '')}{index}" for index in range(size)]
    active = size - dice.randint(1, min(3, size - 1))
    targets = [[dice.choice(names[index + 1 : index + 4])] for index in range(active)]
    for index, name in enumerate(names[1:], 1):
        if not any(name in earlier for earlier in targets[:index]):
            dice.choice(targets[:index]).append(name)
    for own in targets:
        own += dice.choices(names, k=dice.randint(0, 3))
        if dice.random() < 0.3:
            dice.shuffle(own)
    states = [_state(dice, index, names[index], own) for index, own in enumerate(targets)]
    states += [State(name, "final", notices=_notices(dice)) for name in names[active:]]
    start = StartDescription("Begin", "open_case", "Begun", names[0])
    return ProcessDescription(f"random_{seed}", start, tuple(states))


def _name(dice):
    return "_".join(dice.choices(WORDS, k=dice.randint(1, 3)))


def _notices(dice):
    return tuple(f"tell_{_name(dice)}_{index}" for index in range(dice.choice([0, 0, 1, 2])))


def _state(dice, serial, name, targets):
    kind = dice.choice(["working", "waiting"])
    events = [("Finished", "done")] if kind == "working" else []
    others = [(f"Signal{index}", "signal") for index in range(len(targets))]
    others += [("DeadlinePassed", "deadline")]
    others += [("Broke", "failure"), ("RanOut", "failure")] if kind == "working" else []
    events += dice.sample(others, len(others))
    moves, left = [], list(targets)
    for event, trigger in events:
        count = dice.choice([1, 1, 1, 2, 3])
        chosen, left = left[:count], left[count:]
        for index, target in enumerate(chosen):
            is_default = index == len(chosen) - 1 and dice.random() < 0.6
            guards = [f"is_{_name(dice)}_{index}{n}" for n in range(dice.randint(1, 2))]
            moves.append(Move(event, trigger, target, () if is_default else tuple(guards)))
    triggers = {move.trigger for move in moves}
    stages = _stages(dice, serial, "failure" in triggers) if kind == "working" else ()
    deadline = _name(dice) if "deadline" in triggers else None
    return State(name, kind, stages, tuple(moves), _notices(dice), deadline)


def _stages(dice, serial, fails):
    def step(place, can_fail=False):
        number = f"{serial}_{place}"
        undo = Step(f"undo_{_name(dice)}_{number}", 3) if fails and dice.random() < 0.5 else None
        attempts, sends = dice.choice([1, 5]), dice.random() < 0.2
        return Step(f"{_name(dice)}_{number}", attempts, sends, can_fail, undo)

    stages = []
    for index in range(dice.randint(0 if fails else 1, 3)):
        width = dice.choice([1, 1, 2, 4])
        can_fail = fails and width == 1 and dice.random() < 0.5
        stages.append(tuple(step(f"{index}{branch}", can_fail) for branch in range(width)))
    return (*stages, (step("last", can_fail=True),)) if fails else tuple(stages)


def awkward_process(text):
    """Every name in it holds `text`."""
    undo = Step(f"undo{text}")
    work = State(
        f"Work{text}",
        "working",
        stages=((Step(f"a{text}", 2, undo=undo),), (Step(f"b{text}", can_fail=True),)),
        moves=(Move(f"Done{text}", "done", text), Move(f"Lost{text}", "failure", f"End{text}")),
    )
    moves = (
        Move(text, "signal", work.name, (text,)),
        Move("DeadlinePassed", "deadline", f"End{text}"),
    )
    wait = State(text, "waiting", moves=moves, notices=(text,), deadline=text)
    start = StartDescription(text, text, text, work.name)
    return ProcessDescription(text, start, (work, wait, State(f"End{text}", "final")))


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
