from datetime import timedelta

import pytest

from examples.print_run import PRINT_RUN, Abandon, AddTitle, Approve, OpenRun, Reprint, Submit
from statemachine import Refused
from tests.statemachine.variants import changed

DAY = timedelta(days=1)


async def test_a_shared_move_leaves_each_state_of_its_phase_and_no_other(press):
    drafting = await press.engine.start(OpenRun(titles=("Atlas",)))
    for order in (drafting, await press.proofing("Atlas")):
        assert (await press.engine.signal(order.id, Abandon())).state_name == "Abandoned"
    with pytest.raises(Refused, match="Shipped does not take Abandon"):
        await press.engine.signal((await press.shipped("Atlas")).id, Abandon())


async def test_a_shared_deadline_counts_afresh_in_each_state(press):
    idle, busy = [await press.engine.start(OpenRun(titles=("Atlas",))) for _ in range(2)]
    await press.after(6 * DAY, busy)
    await press.engine.signal(busy.id, Submit())
    assert (await press.after(6 * DAY, busy)).state_name == "Proofing"
    assert (await press.engine.get(idle.id)).state_name == "Abandoned"
    assert (await press.after(DAY, busy)).state_name == "Abandoned"


def test_a_phase_is_described_with_its_shared_moves():
    [ordering] = PRINT_RUN.describe().phases
    assert (ordering.name, ordering.states) == ("Ordering", ("Drafting", "Proofing"))
    assert [move.event for move in ordering.moves] == ["Abandon", "DeadlinePassed"]


async def test_staying_changes_the_data_and_restarts_no_notice_timer_or_deadline(press, works):
    before = await press.proofing("Atlas")
    press.clock.advance(DAY)
    await press.engine.signal(before.id, AddTitle(title="Diary"), if_entered=before.entered)
    after = await press.settled(before)
    assert after.state.titles == ("Atlas", "Diary")
    assert (after.entered, after.tasks) == (before.entered, before.tasks)
    assert len(works.told) == 1


async def test_a_guard_can_refuse_to_stay(press):
    order = await press.proofing("Atlas")
    with pytest.raises(Refused) as refusal:
        await press.engine.signal(order.id, AddTitle(title="Atlas"))
    assert refusal.value.guards == ("is_new_title",)


async def test_staying_leaves_a_running_step_alone_and_can_add_an_item(boot, works):
    def add(pressing, event):
        return pressing.model_copy(update={"titles": (*pressing.titles, event.title)})

    process = changed(PRINT_RUN, Pressing=lambda state: state.stays(AddTitle, add))
    async with boot(process, works) as press:
        held = works.hold("print Atlas")
        order = await press.approved("Atlas")
        await held.reached.wait()
        await press.engine.signal(order.id, AddTitle(title="Diary"))
        held.released.set()
        assert (await press.settled(order)).state.pallets == ("pallet of Atlas", "pallet of Diary")
        assert works.calls.count("print Atlas") == 1
        assert await press.differences() == {}


async def test_a_notice_on_a_move_is_sent_for_that_move_alone(boot, works):
    [proofs] = PRINT_RUN.states["Proofing"].notices
    process = changed(
        PRINT_RUN,
        Shipped=lambda state: state.on(Approve, state.shape, lambda s, e: s).stays(
            Submit, lambda s, e: s, notifies=[proofs]
        ),
    )
    async with boot(process, works) as press:
        order = await press.shipped("Atlas")
        works.told.clear()
        await press.settled(await press.engine.signal(order.id, Approve()))
        assert works.told == []  # entered again, and not by the move that sends the invoice
        for _ in range(2):
            await press.settled(await press.engine.signal(order.id, Submit()))
        assert works.told == ["Please check the proofs of 1 titles."] * 2
        assert await press.differences() == {}


async def test_a_settled_state_is_finished_and_yet_takes_signals(press, works):
    works.arrived = True
    order = await press.shipped("Atlas")
    assert (order.status, order.is_final) == ("finished", True)
    assert PRINT_RUN.signals_for(order.state) == []
    order = await press.after(DAY, order)
    assert PRINT_RUN.signals_for(order.state) == [Reprint]
    assert (await press.engine.signal(order.id, Reprint())).status == "working"
    assert (await press.settled(order)).status == "finished"
    assert works.told.count("Invoice for 1 pallets.") == 2
    assert len(set(works.keys)) == 2


async def test_a_timer_does_not_block_erasing_and_goes_with_the_instance(press, works):
    order = await press.shipped("Atlas")
    assert order.tasks
    await press.engine.erase(order.id)
    press.clock.advance(DAY)
    await press.runner.settle()
    assert "has_arrived" not in works.calls
    assert (await press.engine.census()).overdue == 0
