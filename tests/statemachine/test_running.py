import asyncio
import threading
from dataclasses import replace
from datetime import timedelta

import pytest

from examples.print_shop import (
    PRINT_SHOP,
    Dropped,
    Pay,
    Printed,
    Quoted,
    Withdraw,
    count_pages,
    look_up_price,
)
from statemachine import (
    Erased,
    KeyReused,
    NeedsOperator,
    Overloaded,
    Refused,
    StartKey,
    Unavailable,
    UnknownInstance,
)
from tests.statemachine.variants import changed

DAY = timedelta(days=1)


async def test_an_order_runs_waits_for_its_signal_and_finishes(run, shop):
    order = await run.quoted()
    assert (order.state, order.status) == (Quoted(document="one\ftwo", cents=24), "waiting")
    assert shop.told == ["That comes to 24 cents."]

    order = await run.settled(await run.engine.signal(order.id, Pay(cents=24)))

    assert (order.state, order.status) == (Printed(receipt="receipt 1"), "finished")
    assert order.tasks == {}
    assert shop.calls[-2:] == ["charge", "print_out"]


async def test_parallel_steps_overlap(run, shop):
    holds = [shop.hold("count_pages"), shop.hold("cents_per_page")]
    order = await run.place()
    for hold in holds:
        await hold.reached.wait()
    for hold in holds:
        hold.released.set()
    assert (await run.settled(order)).state_name == "Quoted"


@pytest.mark.parametrize(("document", "cents"), [("free", 0), ("one", 12)])
async def test_a_step_whose_result_is_known_does_not_run(boot, shop, document, cents):
    priced = replace(look_up_price, known=lambda work: {"free": 0}.get(work.state.document))
    process = changed(
        PRINT_SHOP, Quoting=lambda state: replace(state, stages=()).runs(count_pages, priced)
    )
    async with boot(process) as run:
        order = await run.settled(await run.place(document))
        assert order.state.cents == cents
        assert ("cents_per_page" in shop.calls) is bool(cents)
        assert await run.differences() == {}


async def test_a_start_that_raises_creates_nothing(run):
    with pytest.raises(ValueError, match="nothing to print"):
        await run.place("")
    assert await run.engine.newest() == []


@pytest.mark.parametrize(
    ("signal", "reason", "guards"),
    [
        (
            Pay(cents=23),
            "Quoted refuses Pay: covers_the_price does not hold",
            ("covers_the_price",),
        ),
        (Withdraw(), "Quoted does not take Withdraw", ()),
    ],
)
async def test_a_refusal_names_state_event_and_guard_and_changes_nothing(
    run, signal, reason, guards
):
    order = await run.quoted()
    with pytest.raises(Refused, match=reason) as refusal:
        await run.engine.signal(order.id, signal)
    assert (refusal.value.state, refusal.value.guards) == ("Quoted", guards)
    assert await run.settled(order) == order


async def test_a_signal_made_from_an_earlier_state_is_refused(run):
    order = await run.quoted()
    with pytest.raises(Refused, match="moved on"):
        await run.engine.signal(order.id, Pay(cents=24), if_entered=1)


async def test_of_racing_signals_one_wins_and_bad_ones_do_not_fail_their_batch(run, shop):
    order = await run.quoted()
    signals = [("missing", 24), (order.id, 1), (order.id, 24), (order.id, 24)]
    answers = await asyncio.gather(
        *(run.engine.signal(key, Pay(cents=cents)) for key, cents in signals),
        return_exceptions=True,
    )
    kinds = [type(answer).__name__ for answer in answers]
    assert kinds == ["UnknownInstance", "Refused", "Instance", "Refused"]
    assert (await run.settled(order)).state_name == "Printed"
    assert shop.calls.count("charge") == 1


async def test_leaving_a_state_drops_the_result_of_its_running_step(run, shop):
    hold = shop.hold("count_pages")
    order = await run.place()
    await hold.reached.wait()
    await run.engine.signal(order.id, Withdraw())
    hold.released.set()

    assert (await run.settled(order)).state == Dropped(reason="withdrawn")
    assert (await run.names(order))[-1] == "Withdraw"


async def test_a_failure_undoes_finished_steps_before_its_move(run, shop):
    order = await run.paid("naïve")
    assert order.state == Dropped(reason="the printer lacks a font")
    assert shop.calls[-3:] == ["charge", "print_out", "refund"]
    assert (await run.names(order))[-3:] == ["StepFailed", "StepFinished", "PrintFailed"]


async def test_a_deadline_fires_on_time_and_not_before(run):
    order = await run.quoted()
    assert (await run.after(DAY - timedelta(microseconds=1), order)).state_name == "Quoted"
    assert (await run.after(timedelta(microseconds=1), order)).state == Dropped(reason="not paid")


async def test_a_deadline_beats_a_signal_even_before_the_runner_has_seen_it(run):
    order = await run.quoted()
    run.clock.advance(DAY)
    with pytest.raises(Refused) as refusal:
        await run.engine.signal(order.id, Pay(cents=24))
    assert refusal.value.state == "Dropped"
    await run.settled(order)
    assert (await run.names(order)).count("DeadlinePassed") == 1


async def test_a_notice_holds_no_move_up_and_outlives_its_state(run, shop):
    shop.fail("tell", Unavailable("busy"))
    order = await run.paid()
    assert (order.state_name, shop.told) == ("Printed", [])

    order = await run.after(timedelta(seconds=1), order)

    assert (shop.told, order.tasks) == (["That comes to 24 cents."], {})


async def test_one_key_starts_one_instance_even_in_a_race(run):
    key = StartKey("key", "body")
    orders = await asyncio.gather(*(run.place(key=key) for _ in range(3)), run.place())
    assert len({order.id for order in orders[:3]}) == 1
    assert len(await run.engine.newest()) == 2
    with pytest.raises(KeyReused):
        await run.place(key=StartKey("key", "another body"))


async def test_only_a_finished_instance_is_erased_and_its_key_stays_taken(run):
    key = StartKey("key", "body")
    order = await run.settled(await run.place(key=key))
    with pytest.raises(Refused, match="not finished"):
        await run.engine.erase(order.id)
    await run.after(DAY, order)

    await run.engine.erase(order.id)

    for look in (run.engine.get, run.engine.history):
        with pytest.raises(UnknownInstance):
            await look(order.id)
    with pytest.raises(Erased):
        await run.place(key=key)


async def test_no_more_start_than_may_work_at_once(boot, shop):
    async with boot(max_working=2) as run:
        holds = [shop.hold("count_pages") for _ in range(2)]
        answers = await asyncio.gather(*(run.place() for _ in range(3)), return_exceptions=True)
        assert isinstance(answers[2], Overloaded)
        for hold in holds:
            hold.released.set()
        await run.runner.settle()
        assert (await run.quoted()).status == "waiting"


async def test_waiting_ends_when_the_work_does_or_the_time_is_up(run, shop):
    hold = shop.hold("count_pages")
    order = await run.place()
    assert (await run.engine.wait(order.id, timeout=0.01)).status == "working"
    waiting = asyncio.create_task(run.engine.wait(order.id, timeout=600))
    assert (await run.engine.wait(order.id, timeout=600, after=1)).seq == 2
    hold.released.set()
    assert (await waiting).status == "waiting"


async def test_listings_page_newest_first_and_the_census_counts_states(run):
    first, second, third = await run.quoted(), await run.paid(), await run.quoted()
    assert [each.id for each in await run.engine.newest(limit=2)] == [third.id, second.id]
    assert [each.id for each in await run.engine.newest(after=second.id)] == [first.id]
    assert [each.id for each in await run.engine.newest(status="finished")] == [second.id]
    assert (await run.engine.census()).by_state == {"Quoted": 2, "Printed": 1}


async def test_progress_shows_the_path_and_what_is_running(run, shop):
    hold = shop.hold("refund")
    order = await run.quoted("naïve")
    await run.engine.signal(order.id, Pay(cents=24))
    await hold.reached.wait()

    progress = await run.engine.progress(order.id)

    moves = {(source, move.event) for source, move in progress.moves}
    assert moves == {("Quoting", "PriceFound"), ("Quoted", "Pay")}
    assert {("Quoted", "send_quote"), ("Printing", "charge_card")} < progress.finished
    assert progress.failed == {("Printing", "print_pages")}
    assert progress.running == {("Printing", "refund_card")}


async def test_a_long_read_holds_up_neither_the_event_loop_nor_an_order(run):
    """The read is a query that cannot end until an order has been printed and put on record."""
    began, printed = threading.Event(), threading.Event()

    def wait_in_sqlite(connection):
        def has_been_printed():
            began.set()
            return printed.wait(5)

        connection.connection.driver_connection.create_function("printed", 0, has_been_printed)
        return connection.exec_driver_sql("SELECT printed()").scalar()

    def wait_in_postgres(connection):
        began.set()
        for _ in range(500):
            if printed.is_set():
                return True
            connection.exec_driver_sql("SELECT pg_sleep(0.01)")
        return False

    database = run.engine.database
    is_sqlite = await database.read(lambda connection: connection.dialect.name == "sqlite")
    reading = asyncio.create_task(database.read(wait_in_sqlite if is_sqlite else wait_in_postgres))
    await asyncio.to_thread(began.wait, 5)
    assert (await run.paid()).state_name == "Printed"
    printed.set()
    assert await reading


async def test_entries_name_who_sent_the_signal_or_gave_the_word(run, shop):
    shop.fail("charge", NeedsOperator("declined"), NeedsOperator("declined"))
    order = await run.settled(await run.place(actor="ana"))
    await run.settled(await run.engine.signal(order.id, Pay(cents=24), actor="ben"))
    await run.settled(await run.engine.retry(order.id, actor="cy"))
    await run.settled(await run.engine.resolve(order.id, done=True, reference="r", actor="di"))
    history = await run.engine.history(order.id)
    assert [(entry.name, entry.actor) for entry in history if entry.actor] == [
        ("OrderPlaced", "ana"),
        ("Pay", "ben"),
        ("RetryRequested", "cy"),
        ("IncidentResolved", "di"),
    ]
    assert Pay(cents=24) in map(run.engine.value_of, history)
