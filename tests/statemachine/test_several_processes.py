import asyncio
from datetime import timedelta

import pytest

from examples.print_run import PRINT_RUN, OpenRun
from examples.print_shop import Pay, Withdraw
from statemachine import Engine, StartKey, UnknownInstance, runner_for, verify
from tests.statemachine.shop import Running


@pytest.fixture
def second(run, works):
    return Engine(PRINT_RUN, run.engine.database, works, clock=run.clock)


async def test_each_process_runs_and_sees_only_its_own_instances(run, second):
    async with runner_for(second, grace=0) as runner:
        press = Running(second, runner, run.clock)
        small, large = await asyncio.gather(run.quoted(), press.proofing("Atlas"))
        await asyncio.gather(run.paid(), press.shipped("Diary"))
        run.clock.advance(timedelta(days=7))
        await asyncio.gather(run.runner.settle(), runner.settle())

    assert (await run.engine.census()).by_state == {"Dropped": 1, "Printed": 1}
    assert (await second.census()).by_state == {"Abandoned": 1, "Shipped": 1}
    assert len(await run.engine.newest()) == len(await second.newest()) == 2
    assert await verify(PRINT_RUN, second.database) == (2, {})
    for engine, stranger in ((run.engine, large), (second, small)):
        for call in (engine.get, engine.history, engine.progress, engine.erase, engine.retry):
            with pytest.raises(UnknownInstance):
                await call(stranger.id)
        with pytest.raises(UnknownInstance):
            await engine.signal(stranger.id, Withdraw())


async def test_one_start_key_can_serve_each_process(run, second):
    key = StartKey("the same", "request")
    small, large = await run.place(key=key), await second.start(OpenRun(titles=()), key=key)
    assert (await run.place(key=key)).id == small.id
    assert (await second.start(OpenRun(titles=()), key=key)).id == large.id != small.id


async def test_a_runner_that_starts_takes_no_job_from_another_process(run, second, shop):
    held, order = shop.hold("charge"), await run.quoted()
    await run.engine.signal(order.id, Pay(cents=24))
    await held.reached.wait()
    async with runner_for(second, grace=0) as runner:
        await runner.settle()
    held.released.set()
    assert (await run.settled(order)).state_name == "Printed"
    assert shop.calls.count("charge") == 1


async def test_an_instance_stored_with_no_process_name_goes_to_the_one_that_began_it(run, second):
    order = await run.quoted()
    for table in ("instances", "tasks"):
        await run.sql(f"UPDATE {table} SET process = ''")
    await second.upgrade()
    assert await second.newest() == []
    assert await run.engine.get(order.id) == order
    await run.engine.upgrade()
    assert (await run.after(timedelta(days=1), order)).state_name == "Dropped"
