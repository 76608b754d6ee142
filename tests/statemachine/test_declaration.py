from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import ClassVar

import pytest
import transitions
from sqlalchemy import MetaData
from sqlmodel import Field, SQLModel

from examples import print_shop as shop
from examples.print_run import PRINT_RUN, OrderedTitle
from statemachine import (
    DeadlinePassed,
    Event,
    InvalidProcess,
    Lane,
    MoveDescription,
    Process,
    Projection,
    Signal,
    State,
    StepDescription,
    Unreadable,
    final,
    parallel,
    phase,
    settled,
    start,
    state,
)
from statemachine.core.journal import FACTS
from statemachine.declare.checks import JOURNAL_NAMES


class Open(State):
    pass


class Limbo(State):
    pass


class Closed(State):
    pass


class Close(Signal):
    pass


class Worked(Event):
    pass


class Counted(SQLModel, table=True):
    metadata = MetaData()

    id: int | None = Field(None, primary_key=True)
    instance_id: str


class StepFinished(Signal):
    pass


def is_ripe(state, event):
    return True


def is_cheap(state, event):
    return ("a tuple",)


def close(state, event):
    return Closed()


def declare(*states, **options):
    begin = start(shop.PlaceOrder, shop.take_order, shop.OrderPlaced, Open, lambda event: Open())
    return Process("test", begin, *states, final(Closed), **options)


CLOSES = state(Open).on(Close, Closed, close)
WORKS = state(Open).then(Worked, lambda work: Worked()).on(Worked, Closed, close)
TIMED = CLOSES.timer(shop.send_quote, shop.after_a_day, returns=Worked)


@pytest.mark.parametrize(
    ("states", "fault"),
    [
        ([CLOSES, state(Limbo).on(Close, Closed, close)], "Limbo is unreachable"),
        ([CLOSES.on(shop.Pay, Limbo, close), state(Limbo)], "Limbo is a dead end"),
        ([CLOSES.on(shop.Pay, Limbo, close)], "Limbo is not declared"),
        ([CLOSES, CLOSES], "two states are named Open"),
        ([CLOSES.on(Close, Open, close, is_ripe)], "to Open is shadowed by the one to Closed"),
        (
            [
                state(Open)
                .on(Close, Open, close, is_ripe)
                .on(Close, Closed, close, is_cheap, is_ripe)
            ],
            "to Closed is shadowed",
        ),
        ([state(Open).on(Close, Closed, close, lambda s, e: True)], "a guard needs a name"),
        ([CLOSES.runs(shop.count_pages)], "work needs both"),
        ([WORKS], "work needs both"),
        ([WORKS.runs(shop.print_pages)], "no move takes a failure"),
        ([CLOSES.on(Worked, Closed, close)], "no step can raise"),
        ([WORKS.runs(shop.count_pages, shop.count_pages)], "count_pages is used twice"),
        ([WORKS.runs(parallel(shop.print_pages, shop.count_pages))], "cannot run in parallel"),
        ([CLOSES.notifies(shop.print_pages)], "a notice or an undo step cannot fail"),
        ([final(Open).on(Close, Closed, close)], "a final state has no work and no moves"),
        ([final(Open).timer(shop.send_quote, shop.after_a_day)], "declare it `settled`"),
        ([settled(Open).expires(shop.after_a_day, Closed, close)], "no work and no deadline"),
        ([CLOSES.on(DeadlinePassed, Closed, close)], "there is no deadline"),
        ([CLOSES.on(StepFinished, Closed, close)], "an event cannot be named StepFinished"),
        ([WORKS.runs(shop.count_pages).stays(Worked, close)], "Worked is neither"),
        ([CLOSES.timer(shop.print_pages, shop.after_a_day)], "a timer's step cannot fail"),
        ([TIMED], "which a move must take"),
        ([TIMED.on(Worked, Closed, close)], "Worked must stay"),
        ([TIMED.stays(Worked, close).notifies(shop.send_quote)], "send_quote is used twice"),
        ([CLOSES.notifies(shop.send_quote.for_each(list))], "only a state's work can run for each"),
        ([WORKS.runs(shop.count_pages.for_each(list, at_once=0))], "at least one item"),
        (
            [
                CLOSES.notifies(shop.send_quote).on(
                    shop.Pay, Open, close, notifies=[shop.send_quote]
                )
            ],
            "send_quote is used twice by the move on Pay",
        ),
        ([CLOSES.notifies(replace(shop.send_quote, lane=Lane("post", 0)))], "at least one worker"),
        (
            [
                CLOSES.notifies(
                    replace(shop.send_quote, lane=Lane("post", 1)),
                    replace(shop.count_pages, lane=Lane("post", 2)),
                )
            ],
            "two lanes are named post",
        ),
        ([CLOSES, phase("Idle")], "phase Idle: it has no states"),
        ([phase("All", CLOSES, of=Limbo)], "Open is no Limbo"),
        ([phase("All", CLOSES).on(Worked, Closed, close)], "only signals and the deadline"),
        ([phase("All", CLOSES).on(Close, Open, close)], "to Open is shadowed"),
    ],
)
def test_a_faulty_declaration_does_not_build(states, fault):
    with pytest.raises(InvalidProcess, match=fault):
        declare(*states)


@pytest.mark.parametrize(
    ("projections", "fault"),
    [
        ([Projection.of_instances(shop.Charging, list)], "must be a SQLModel table"),
        ([Projection.of_instances(Counted, list)], "not a counted one"),
        ([Projection.of_instances(OrderedTitle, list)] * 2, "two projections write the table"),
        ([Projection.of_steps(OrderedTitle, [shop.send_quote], list)], "no step of the process"),
    ],
)
def test_a_faulty_projection_does_not_build(projections, fault):
    with pytest.raises(InvalidProcess, match=fault):
        declare(CLOSES, projections=projections)


def test_every_name_that_the_journal_uses_is_refused_for_an_event():
    assert {*FACTS, Unreadable.__name__} == JOURNAL_NAMES


def test_declaring_more_steps_or_notices_keeps_the_earlier_ones():
    declared = WORKS.runs(shop.count_pages).runs(shop.look_up_price)
    declared = declared.notifies(shop.send_quote).notifies(shop.call_the_owner)
    described = declare(declared).describe().states[0]
    assert described.notices == ("send_quote", "call_the_owner")
    assert [step.name for (step,) in described.stages] == ["count_pages", "look_up_price"]


def test_the_transitions_machine_is_open_to_read_and_stays_by_an_internal_transition():
    machine = PRINT_RUN.machine
    assert isinstance(machine, transitions.Machine)
    triggers = {"Approve", "AddTitle", "Abandon", "DeadlinePassed"}
    assert set(machine.get_triggers("Proofing")) == triggers
    [staying], [leaving] = machine.get_transitions("AddTitle"), machine.get_transitions("Approve")
    assert (staying.dest, leaving.dest) == (None, "Pressing")
    assert [name for name, each in machine.states.items() if each.final] == ["Shipped", "Abandoned"]


def test_a_guard_must_answer_with_a_bool():
    process = declare(state(Open).on(Close, Closed, close, is_cheap))
    with pytest.raises(TypeError, match="is_cheap returned a tuple"):
        process.choose(Open(), Close())


def test_the_shared_machine_keeps_nothing_between_threads():
    def target(cents):
        quoted = shop.Quoted(document="", cents=cents)
        return shop.PRINT_SHOP.choose(quoted, shop.Pay(cents=cents))[0].target

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(target, range(2000))) == {shop.Printing}


def test_the_description_holds_retries_undo_guards_and_deadline():
    _, quoted, printing, *_ = shop.PRINT_SHOP.describe().states
    assert quoted.moves == (
        MoveDescription("Pay", "signal", "Printing", ("covers_the_price",)),
        MoveDescription("DeadlinePassed", "deadline", "Dropped"),
    )
    assert (quoted.kind, quoted.deadline, quoted.notices) == (
        "waiting",
        "after_a_day",
        ("send_quote",),
    )
    refund = StepDescription("refund_card", 3)
    assert printing.stages[0] == (StepDescription("charge_card", 3, can_fail=True, undo=refund),)
    assert [move.trigger for move in printing.moves] == ["done", "failure"]


async def test_an_old_version_of_a_state_is_upgraded_as_it_is_read(boot):
    class Quoted(State):
        version: ClassVar[int] = 2
        euros: float

        @classmethod
        def upgrade(cls, data, version):
            return {"euros": data["cents"] / 100}

    begin = start(shop.PlaceOrder, shop.take_order, shop.OrderPlaced, Quoted, None)
    later = Process("print shop", begin, state(Quoted).on(Close, Closed, close), final(Closed))
    async with boot() as run:
        order = await run.quoted()
    async with boot(later) as run:
        assert (await run.settled(order)).state == Quoted(euros=0.24)
        assert (await run.engine.signal(order.id, Close())).status == "finished"
