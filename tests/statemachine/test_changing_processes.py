from dataclasses import replace
from datetime import timedelta

import pytest

from examples import print_shop
from examples.print_run import PRINT_RUN
from examples.print_shop import PRINT_SHOP, Charging, Pay, Printed, charge_card
from statemachine import Engine, NeedsOperator, Refused, Unsettled, step, verify
from tests.statemachine.shop import ScriptedShop
from tests.statemachine.variants import changed

HOUR = timedelta(hours=1)


@step(sends=True)
async def nudge(job) -> None:
    await job.agents.tell("nudge")


def after_six_hours(_, since):
    return since + 6 * HOUR


def is_generous(quoted, pay):
    return pay.cents > 1000


def with_nudge(version=2, **options):
    quoted = {"Quoted": lambda state: state.timer(nudge, after_six_hours, **options)}
    return changed(PRINT_SHOP, version=version, **quoted)


async def test_a_new_timer_opens_for_those_who_wait_unless_its_time_has_passed(boot, shop):
    async with boot() as run:
        early, done = await run.quoted(), await run.paid()
        run.clock.advance(5 * HOUR)
        late = await run.quoted()
    run.clock.advance(2 * HOUR)
    shop.told.clear()
    for _ in range(2):
        async with boot(with_nudge()) as run:
            await run.runner.settle()
            assert shop.told == []
            assert await run.differences() == {}
    async with boot(with_nudge()) as run:
        for order in (early, done, late):
            assert (await run.names(order)).count("InstanceUpgraded") == 1
            now = await run.engine.get(order.id)
            assert (now.version, now.updated_at, now.timer) == (2, order.updated_at, order.timer)
        await run.after(4 * HOUR, late)
        assert shop.told == ["nudge"]
        assert (await run.names(late))[-1] == "StepFinished"
        assert await run.differences() == {}


async def test_a_new_repeating_timer_whose_time_has_passed_begins_with_its_next_run(boot, shop):
    async with boot() as run:
        order = await run.quoted()
    run.clock.advance(13 * HOUR)
    async with boot(with_nudge(repeats=True)) as run:
        await run.after(5 * HOUR, order)
        assert "nudge" not in shop.told
        await run.after(HOUR, order)
        assert shop.told.count("nudge") == 1


async def test_a_timer_that_has_run_is_not_opened_again_and_one_that_is_gone_is_closed(boot, shop):
    async with boot(with_nudge(version=1)) as run:
        nudged = await run.after(6 * HOUR, await run.quoted())
        waiting = await run.quoted()
    later = changed(PRINT_SHOP, version=2, Quoted=lambda s: s.timer(nudge, print_shop.after_a_day))
    async with boot(later) as run:
        assert [task.kind for task in (await run.engine.get(nudged.id)).tasks.values()] == ["timer"]
    async with boot(changed(PRINT_SHOP, version=3)) as run:
        assert (await run.after(7 * HOUR, waiting)).status == "waiting"
        assert shop.told.count("nudge") == 1
        assert await run.differences() == {}


async def test_a_new_deadline_counts_from_the_upgrade(boot):
    endless = changed(PRINT_SHOP, Quoted=lambda s: replace(s, deadline=None, moves=s.moves[:1]))
    async with boot(endless) as run:
        order = await run.after(100 * HOUR, await run.quoted())
    async with boot(changed(PRINT_SHOP, version=2)) as run:
        assert (await run.after(23 * HOUR, order)).state_name == "Quoted"
        assert (await run.after(HOUR, order)).state_name == "Dropped"
        assert await run.differences() == {}


async def test_old_history_verifies_under_new_guards_steps_and_notices(boot, shop):
    def stricter(state):
        moves = (replace(state.moves[0], guards=(is_generous,)), *state.moves[1:])
        return replace(state, moves=moves, notices=(nudge,))

    def later(version):
        printing = {"Printing": lambda state: state.runs(nudge)}
        return changed(PRINT_SHOP, version=version, Quoted=stricter, **printing)

    async with boot() as run:
        await run.paid()
        shop.fail("print_out", NeedsOperator("jam"))
        jammed = await run.paid()
        shop.fail("charge", NeedsOperator("declined"))
        await run.engine.resolve((await run.paid()).id, done=False)
        shop.fail("find_charge", *[Unsettled("not yet", again_in=HOUR)] * 3)
        await run.runner.settle()
        assert len((await verify(later(1), run.engine.database))[1]) == 3
        assert await verify(later(2), run.engine.database) == (3, {})
    async with boot(later(2)) as run:
        assert await run.differences() == {}
        assert (await run.settled(await run.engine.retry(jammed.id))).state_name == "Printed"
        assert shop.told.count("nudge") == 1
        assert await run.differences() == {}


async def test_a_watch_and_a_notice_that_are_open_at_the_upgrade_verify(boot, shop):
    async with boot() as run:
        shop.fail("tell", NeedsOperator("no address"))
        shop.fail("charge", NeedsOperator("declined"))
        shop.fail("find_charge", Unsettled("not yet", again_in=HOUR))
        order = await run.paid()
        order = await run.settled(await run.engine.resolve(order.id, done=False))
        assert {task.kind for task in order.tasks.values()} == {"watch", "notice"}
    async with boot(with_nudge()) as run:
        assert await run.differences() == {}


async def test_verify_still_notices_a_changed_snapshot_of_an_upgraded_instance(boot):
    async with boot() as run:
        order = await run.quoted()
    async with boot(with_nudge()) as run:
        await run.sql("UPDATE instances SET data = replace(data, '24', '25')")
        await run.sql("DELETE FROM tasks WHERE step = 'nudge'")
        assert (await run.differences())[order.id].endswith("in: state, tasks")


async def test_the_upgrade_function_fills_a_state_in_from_the_past_once(boot):
    def recover(state, past):
        if not isinstance(state, Printed):
            return state
        told = f"{past.result_of(charge_card)}, {past.note_of(charge_card, Charging).key[-11:]}"
        return Printed(receipt=f"{told}, from version {past.version}")

    async with boot() as run:
        order = await run.paid()
    for upgrade in (recover, None):  # replay needs the entry, and not the function
        async with boot(changed(PRINT_SHOP, version=2, upgrade=upgrade)) as run:
            receipt = (await run.engine.get(order.id)).state.receipt
            assert receipt == "receipt 1, charge_card, from version 1"
            assert await run.differences() == {}


async def test_an_upgrade_that_fails_is_that_instances_incident_until_it_is_mended(boot):
    def faulty(state, past):
        return 1 / (state.cents - 24) and state

    async with boot() as run:
        bad, good = await run.quoted(), await run.quoted("one")
    async with boot(changed(PRINT_SHOP, version=2, upgrade=faulty)) as run:
        assert "ZeroDivisionError" in (await run.settled(bad)).incident.error
        assert (await run.engine.get(good.id)).version == 2
    async with boot(with_nudge()) as run:
        mended = await run.settled(await run.engine.retry(bad.id))
        assert (mended.version, mended.status) == (2, "waiting")
        assert await run.differences() == {}


async def test_a_finished_instance_whose_upgrade_fails_is_an_incident_and_can_be_erased(boot):
    async with boot() as run:
        kept, erased = [await run.quoted() for _ in range(2)]
        for order in kept, erased:
            await run.after(24 * HOUR, order)
    async with boot(changed(PRINT_SHOP, version=2, upgrade=lambda state, past: 1 / 0)) as run:
        await run.settled(erased)
        assert (await run.engine.census()).incidents_by_state == {"Dropped": 2}
        await run.engine.erase(erased.id)
    async with boot(with_nudge()) as run:
        mended = await run.settled(await run.engine.retry(kept.id))
        assert (mended.version, mended.incident) == (2, None)
        assert await run.differences() == {}


async def test_a_signal_upgrades_its_instance_if_no_runner_has(run, shop):
    order = await run.quoted()
    engine = Engine(with_nudge(), run.engine.database, shop, clock=run.clock)
    with pytest.raises(Refused):
        await engine.signal(order.id, Pay(cents=1))
    assert (await engine.get(order.id)).version == 2
    run.engine.process = engine.process  # for the check that follows every test


async def test_an_instance_of_a_later_version_is_left_alone(boot, works):
    async with boot(changed(PRINT_RUN, version=2), works) as press:
        order = await press.proofing("Atlas")
    async with boot(PRINT_RUN, works) as press:
        error = (await press.engine.get(order.id)).incident.error
        assert "version 2 of print run is from a later release" in error


async def test_old_history_verifies_after_a_guarded_move_to_the_same_state_is_put_first(boot):
    def tipping(state):
        def with_tip(quoted, pay):
            return print_shop.Printing(document=quoted.document, cents=pay.cents)

        first = replace(state.moves[0], build=with_tip, guards=(is_generous,))
        return replace(state, moves=(first, *state.moves))

    def stingy(state):
        first = replace(tipping(state).moves[0], guards=(is_generous, print_shop.covers_the_price))
        return replace(state, moves=(replace(first, guards=first.guards[::-1]), *state.moves))

    for version, quoted in enumerate((lambda same: same, tipping, stingy, stingy), start=1):
        shop = ScriptedShop()
        async with boot(changed(PRINT_SHOP, version=version, Quoted=quoted), shop) as run:
            shop.fail("print_out", NeedsOperator("jam"))  # so that it stays in the built state
            await run.paid()
            assert await run.differences() == {}
