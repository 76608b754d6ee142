import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from examples.print_run import PRINT_RUN, AddTitle, Approve, print_title, pulp_title, titles
from examples.print_shop import PRINT_SHOP, Pay, count_pages, look_up_price
from statemachine import NeedsOperator, Refused, Unavailable, step
from tests.statemachine.shop import ScriptedShop
from tests.statemachine.variants import changed

MINUTE = timedelta(minutes=1)


def printing(works):
    return [call.removeprefix("print ") for call in works.calls if call.startswith("print ")]


def pressing_with(step):
    return changed(PRINT_RUN, Pressing=lambda state: replace(state, stages=()).runs(step))


async def test_each_item_has_its_own_key_result_and_retries(press, works):
    works.fail("print B@[1]", Unavailable("paper"))
    order = await press.shipped("A", "B@[1]", "C")
    assert (order.state_name, printing(works)) == ("Pressing", ["A", "B@[1]", "C"])
    prefix = f"{order.id}-{order.entered}-print_title"
    order = await press.after(MINUTE, order)
    assert order.state.pallets == ("pallet of A", "pallet of B@[1]", "pallet of C")
    assert works.keys == [f"{prefix}-{title}" for title in ("A", "B@[1]", "C", "B@[1]")]


@pytest.mark.parametrize("at_once", [1, 2, 3])
async def test_no_more_items_run_at_once_than_the_cap(boot, works, at_once):
    async with boot(pressing_with(print_title.for_each(titles, at_once)), works) as press:
        held = [works.hold(f"print {title}") for title in "ABCDE"]
        order = await press.approved(*"ABCDE")
        for done, hold in enumerate(held):
            await asyncio.gather(*(each.reached.wait() for each in held[: done + at_once]))
            open_work = [t for t in (await press.engine.get(order.id)).tasks.values() if t.is_work]
            assert len(open_work) <= at_once
            assert len(printing(works)) == min(done + at_once, 5)
            hold.released.set()
        assert len((await press.settled(order)).state.pallets) == 5


async def test_a_failed_item_waits_for_its_sibling_and_then_all_are_undone_last_first(press, works):
    slow = works.hold("print B")
    order = await press.approved("A", "B", "Ñ", "D")
    while "StepFailed" not in await press.names(order):
        order = await press.engine.wait(order.id, 5, after=order.seq)
    assert works.pulped == []
    slow.released.set()
    assert (await press.settled(order)).state_name == "Abandoned"
    assert works.pulped == ["pallet of B", "pallet of A"]
    assert "D" not in printing(works)


async def test_finished_items_do_not_run_again_after_a_restart(boot, works):
    async with boot(PRINT_RUN, works) as press:
        cut_off = [works.hold("print B"), works.hold("print C")]
        order = await press.approved("A", "B", "C")
        await asyncio.gather(*(hold.reached.wait() for hold in cut_off))
    async with boot(PRINT_RUN, works) as press:
        assert len((await press.settled(order)).state.pallets) == 3
        assert sorted(printing(works)) == ["A", "B", "B", "C", "C"]
        assert len(set(works.keys)) == 3
        assert await press.differences() == {}


async def test_the_operator_resolves_one_item_at_a_time(boot, works):
    by_hand = replace(print_title, settle=lambda attempt, word: f"{word.reference} {attempt.item}")
    process = pressing_with(by_hand.undone_by(pulp_title).for_each(titles, at_once=2))
    async with boot(process, works) as press:
        for title in "AB":
            works.fail(f"print {title}", NeedsOperator("jam"))
        order = await press.shipped("A", "B")
        for title in "AB":
            assert order.incident.item == title
            with pytest.raises(Refused, match=rf"now that of print_title\[{title}\]"):
                await press.engine.resolve(order.id, done=True, item="Z")
            order = await press.engine.resolve(order.id, done=True, reference="box", item=title)
        assert order.state.pallets == ("box A", "box B")
        assert await press.differences() == {}


async def test_work_with_no_items_is_done_at_once(press):
    assert (await press.approved()).state_name == "Shipped"


@pytest.mark.parametrize(
    ("items", "fault"),
    [
        (["A", "A"], "two items have the same name"),
        (["A\0"], "printable"),
        ([str(n) for n in range(501)], "501 items, and may have 500"),
    ],
)
async def test_a_bad_list_of_items_refuses_the_move_and_changes_nothing(boot, works, items, fault):
    async with boot(changed(PRINT_RUN, projections=[]), works) as press:
        with pytest.raises(ValueError, match=fault):
            await press.approved(*items)
        assert (await press.engine.census()).by_state == {"Proofing": 1}


def adding(state):
    def add(pressing, event):
        return pressing.model_copy(update={"titles": (*pressing.titles, event.title)})

    return state.runs(bind).stays(AddTitle, add)


@step()
async def bind(job) -> None:
    await job.agents.tell("bound")


async def test_a_stay_cannot_repeat_an_item_or_add_one_to_a_step_that_is_over(boot, works):
    async with boot(changed(PRINT_RUN, projections=[], Pressing=adding), works) as press:
        printing_a, order = works.hold("print A"), await press.proofing("A")
        binding = works.hold("tell")
        await press.engine.signal(order.id, Approve())
        await printing_a.reached.wait()
        with pytest.raises(ValueError, match="same name"):
            await press.engine.signal(order.id, AddTitle(title="A"))
        printing_a.released.set()
        await binding.reached.wait()
        with pytest.raises(Refused, match="a step that is over"):
            await press.engine.signal(order.id, AddTitle(title="B"))
        binding.released.set()
        assert (await press.settled(order)).state.pallets == ("pallet of A",)


async def test_a_step_that_has_begun_does_not_run_again_for_each_item_after_an_upgrade(boot):
    def pages(work):
        return ["front", "back"]

    def by_page(state):
        (charge,), *rest = state.stages
        return replace(state, stages=((charge.for_each(pages),), *rest))

    shop = ScriptedShop()
    async with boot(agents=shop) as run:
        shop.hold("print_out")
        order = await run.engine.signal((await run.quoted()).id, Pay(cents=24))
        while "print_out" not in shop.calls:
            order = await run.engine.wait(order.id, 0.05, after=order.seq)
    shop.calls.clear()
    async with boot(changed(PRINT_SHOP, version=2, Printing=by_page), shop) as run:
        assert "charge_card has gained or lost" in (await run.settled(order)).incident.error
        assert set(shop.calls) == {"tell"}  # the alert


async def test_a_step_that_the_declaration_has_moved_ends_before_its_new_stage_begins(boot, shop):
    def one_by_one(state):
        return replace(state, stages=()).runs(bind, count_pages, look_up_price)

    async with boot() as run:
        held = [shop.hold("count_pages"), shop.hold("cents_per_page")]
        order = await run.place()
        await asyncio.gather(*(each.reached.wait() for each in held))
    slow = shop.hold("cents_per_page")
    async with boot(changed(PRINT_SHOP, version=2, Quoting=one_by_one)) as run:
        while "StepFinished" not in await run.names(order):
            order = await run.engine.wait(order.id, 5, after=order.seq)
        open_work = [t.step for t in (await run.engine.get(order.id)).tasks.values()]
        assert open_work == ["look_up_price"]
        slow.released.set()
        assert (await run.settled(order)).state_name == "Quoted"
