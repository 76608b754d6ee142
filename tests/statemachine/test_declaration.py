from concurrent.futures import ThreadPoolExecutor
from typing import ClassVar

import pytest

from examples import print_shop as shop
from statemachine import (
    Event,
    InvalidProcess,
    MoveDescription,
    Process,
    Signal,
    State,
    StepDescription,
    final,
    parallel,
    start,
    state,
)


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


def is_ripe(state, event):
    return True


def is_cheap(state, event):
    return ("a tuple",)


def close(state, event):
    return Closed()


def declare(*states):
    begin = start(shop.PlaceOrder, shop.take_order, shop.OrderPlaced, Open, lambda event: Open())
    return Process("test", begin, *states, final(Closed))


CLOSES = state(Open).on(Close, Closed, close)
WORKS = state(Open).then(Worked, lambda work: Worked()).on(Worked, Closed, close)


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
    ],
)
def test_a_faulty_declaration_does_not_build(states, fault):
    with pytest.raises(InvalidProcess, match=fault):
        declare(*states)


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
