"""A worker freezes around an order, and another takes its trip over."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace

import pytest

from statemachine import EmbeddedRunner
from tests.api.harness import choice
from tests.api.live.desk import after, resolve
from tests.fakes.supplier import DROP, Fault


class Freezing:
    """A supplier whose caller freezes in a purchase, before or after the order goes out."""

    def __init__(self, when):
        self.when, self.frozen, self.woken = when, asyncio.Event(), asyncio.Event()

    def __getattr__(self, name):
        return getattr(self.supplier, name)

    def hire(self, agents):
        self.supplier = agents.real.flights
        return replace(agents, real=replace(agents.real, flights=self))

    async def purchase(self, offer, order):
        await self._freeze("before")
        purchase = await self.supplier.purchase(offer, order)
        await self._freeze("after")
        return purchase

    async def _freeze(self, when):
        if when == self.when:
            self.frozen.set()
            await self.woken.wait()


@pytest.fixture
def database_url(tmp_path):
    """SQLite alone, where starting a second runner is all that a takeover needs."""
    return f"sqlite:///{tmp_path / 'trips.db'}"


@pytest.fixture
def taken_over(serve, settings):
    """Gives the service as the second worker runs it. On leaving, the first one wakes."""

    @asynccontextmanager
    async def start(when):
        freezing = Freezing(when)
        first = await serve(**settings, agents=freezing.hire)
        trip = await first.ask()
        await first.post(trip, "book", choice(trip))
        await asyncio.wait_for(freezing.frozen.wait(), 10)
        engine = first.runtime.engine
        engine.writer.listeners.remove(first.runtime.runner)
        try:
            async with EmbeddedRunner(engine) as runner:
                second = replace(first, runtime=replace(first.runtime, runner=runner))
                await second.settle()
                yield second, trip
        finally:
            engine.writer.listeners.append(first.runtime.runner)
            freezing.woken.set()
        await first.settle()

    return start


async def test_an_order_that_never_reported_back_is_adopted_once(taken_over, airline):
    async with taken_over("after") as (app, trip):
        assert (await app.get(trip))["state"] == "Booked"
    trip = await app.get(trip)
    assert (trip["incident"], len(airline.calls["order"])) == (None, 1)


async def test_a_result_that_comes_after_not_done_is_journalled_and_an_incident(
    taken_over, airline
):
    async with taken_over("before") as (app, trip):
        assert (await after(app, trip, step=10, seconds=140))["status"] == "stuck"
        too_soon = await app.post(trip, "resolve", {"outcome": "not_done"})
        assert too_soon.status_code == 409
        assert "could still be running" in too_soon.json()["detail"]
        await app.pass_time(seconds=10)
        assert (await resolve(app, trip, "not_done"))["state"] == "NoMatch"
        assert airline.ledger == []

    (order,) = airline.ledger
    assert order.record["booking_reference"] in (await app.get(trip))["incident"]["error"]
    assert [event["name"] for event in await app.events(trip)].count("LateResult") == 1


async def test_an_unanswered_order_sent_after_the_last_look_up_is_an_incident(taken_over, airline):
    async with taken_over("before") as (app, trip):
        await app.pass_time(minutes=5)
        await resolve(app, trip, "not_done")
        assert (await after(app, trip, days=8))["incident"] is None
        airline.misbehave("order", Fault(DROP))

    assert "may have gone out only now" in (await app.get(trip))["incident"]["error"]
    assert await app.differences() == {}


async def test_a_call_that_never_reported_back_is_looked_for_beyond_the_day(taken_over, airline):
    async with taken_over("before") as (app, trip):
        await app.pass_time(minutes=5)
        await resolve(app, trip, "not_done")
        looks = []
        for _ in range(3):
            before = len(airline.calls["look_up"])
            await app.pass_time(days=4)
            looks.append(len(airline.calls["look_up"]) - before)
    assert looks == [1, 1, 0]
