from dataclasses import replace
from datetime import timedelta

from examples.print_run import PRINT_RUN, Approve, remind
from statemachine import NeedsOperator, Unavailable, step
from tests.statemachine.variants import changed

DAY, MINUTE = timedelta(days=1), timedelta(minutes=1)
REMINDER = "The proofs are still waiting."


async def test_a_timer_runs_once_at_its_time_beside_the_deadline(press, works):
    order = await press.proofing("Atlas")
    await press.after(2 * DAY - MINUTE, order)
    assert REMINDER not in works.told
    assert (await press.after(MINUTE, order)).entered == order.entered
    await press.after(4 * DAY, order)
    assert works.told.count(REMINDER) == 1
    assert (await press.after(DAY, order)).state_name == "Abandoned"


async def test_a_timer_ends_with_its_state(press, works):
    order = await press.proofing("Atlas")
    await press.engine.signal(order.id, Approve())
    await press.after(3 * DAY, order)
    assert REMINDER not in works.told


async def test_a_repeating_timer_makes_up_for_no_missed_runs_and_its_event_stays(boot, works):
    async with boot(PRINT_RUN, works) as press:
        order = await press.shipped("Atlas")
        await press.after(DAY, order)
    press.clock.advance(30 * DAY)
    async with boot(PRINT_RUN, works) as press:
        assert not (await press.settled(order)).state.delivered
        assert works.calls.count("has_arrived") == 2
        works.arrived = True
        after = await press.after(DAY, order)
        assert (after.state.delivered, after.entered, after.tasks) == (True, order.entered, {})
        assert await press.differences() == {}


async def test_each_run_has_its_own_key_which_its_retries_share(boot, works):
    keys = []

    @step(retry=remind.retry)
    async def nag(job) -> None:
        keys.append(job.key)
        await job.agents.tell(job.item)

    def daily(_, since):
        return since + DAY

    process = changed(PRINT_RUN, Proofing=lambda state: state.timer(nag, daily, repeats=True))
    async with boot(process, works) as press:
        order = await press.proofing("Atlas")
        works.fail("tell", Unavailable("busy"))
        for wait in (DAY, MINUTE, DAY):
            await press.after(wait, order)
        assert keys == [f"{order.id}-{order.entered}-nag-{run}" for run in (1, 1, 2)]


async def test_a_stuck_run_is_an_incident_and_the_timer_goes_on_once_that_is_resolved(press, works):
    works.fail("has_arrived", NeedsOperator("no such parcel"))
    order = await press.after(DAY, await press.shipped("Atlas"))
    assert (order.status, order.incident.step) == ("finished", "track_delivery")
    await press.engine.resolve(order.id, done=True)
    works.arrived = True
    assert (await press.after(DAY, order)).state.delivered


async def test_a_timer_that_would_repeat_at_once_ends_instead(boot, works):
    def at_once(_, since):
        return since

    def nagging(state):
        return replace(state, timers=()).timer(remind, at_once, repeats=True)

    async with boot(changed(PRINT_RUN, Proofing=nagging), works) as press:
        order = await press.proofing("Atlas")
        assert (order.status, works.told.count(REMINDER)) == ("waiting", 1)


async def test_a_timers_event_that_its_guard_refuses_changes_nothing(boot, works):
    def never(state, event):
        return False

    def doubting(state):
        return replace(state, moves=(replace(state.moves[0], guards=(never,)), *state.moves[1:]))

    works.arrived = True
    async with boot(changed(PRINT_RUN, Shipped=doubting), works) as press:
        order = await press.after(DAY, await press.shipped("Atlas"))
        assert (order.state.delivered, order.incident) == (False, None)
        assert [task.item for task in order.tasks.values()] == ["2"]
