"""What both adapters owe their supplier: its limits, and silence about its key."""

import asyncio
import logging
import socket
import traceback
from contextlib import aclosing
from datetime import timedelta

import httpx
import pytest

from statemachine import NeedsOperator, Unavailable
from tests.fakes import duffel as fake_duffel
from tests.fakes.supplier import Fault
from tests.tripagent.suppliers.live.samples import order_for, trip
from tripagent.suppliers.duffel import Duffel
from tripagent.suppliers.link import CONCURRENT_CALLS
from tripagent.suppliers.liteapi import LiteApi


async def test_a_search_waits_for_the_rate_limit_to_reset(duffel, airline, clock):
    reset = clock.now() + timedelta(seconds=40)
    airline.misbehave("search", Fault(fake_duffel.rate_limited(reset)))
    assert (await duffel.find_flights(trip())).whole
    assert clock.now() == reset


async def test_the_last_call_allowed_holds_back_the_next(duffel, airline, clock):
    reset = clock.now() + timedelta(seconds=20)
    headers = dict(fake_duffel.rate_limited(reset).headers)
    last = httpx.Response(201, json={"data": {"id": "orq_1"}})
    last.headers.update(
        {name: headers[name] for name in ("ratelimit-reset", "ratelimit-remaining")}
    )
    airline.misbehave("search", Fault(last))
    await duffel.check()
    assert clock.now() < reset
    await duffel.check()
    assert clock.now() == reset


async def test_a_long_pause_is_left_to_the_step_and_spares_the_supplier(duffel, airline, clock):
    pause = timedelta(minutes=5)
    airline.misbehave("search", Fault(fake_duffel.rate_limited(clock.now() + pause)))
    for _ in range(2):
        with pytest.raises(Unavailable) as raised:
            await duffel.find_flights(trip())
        assert raised.value.retry_after == pause
    assert len(airline.calls["search"]) == 1


@pytest.mark.parametrize(("header", "seconds"), [("7", 7), ("soon", 1), ("", 1), ("-3", 1)])
async def test_retry_after_is_honoured_where_it_can_be_read(
    liteapi, hotels, clock, header, seconds
):
    start = clock.now()
    hotels.misbehave("search", Fault(httpx.Response(429, headers={"Retry-After": header})))
    await liteapi.check()
    assert clock.now() - start == timedelta(seconds=seconds)


async def test_a_limit_that_never_lifts_is_an_outage(liteapi, hotels):
    hotels.misbehave("search", Fault(httpx.Response(429)), times=10)
    with pytest.raises(Unavailable, match="rate limit"):
        await liteapi.check()
    assert len(hotels.calls["search"]) == 3


async def test_searches_take_turns_but_hold_up_no_purchase_or_look_up(airline, clock):
    waiting, stalled, go_on = [], asyncio.Event(), asyncio.Event()

    async def answer(request):
        if stalled.is_set() and request.url.path == "/air/offer_requests":
            waiting.append(request)
            await go_on.wait()
        return airline.answer(request)

    transport = httpx.MockTransport(answer)
    duffel = Duffel(fake_duffel.TOKEN, url=airline.url, clock=clock, transport=transport)
    (flight,) = (await duffel.find_flights(trip())).whole
    order = order_for(await duffel.reprice(flight, trip()))
    stalled.set()
    searches = [asyncio.create_task(duffel.find_flights(trip())) for _ in range(12)]
    for _ in range(20):
        await asyncio.sleep(0)
    async with asyncio.timeout(5):
        assert await duffel.purchase(flight, order) == await duffel.look_up(flight, order)
    assert len(waiting) == CONCURRENT_CALLS
    go_on.set()
    assert all(found.whole for found in await asyncio.gather(*searches))


async def test_an_order_that_could_not_connect_bought_nothing(duffel, clock):
    (flight,) = (await duffel.find_flights(trip())).whole
    order = order_for(await duffel.reprice(flight, trip()))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        async with aclosing(Duffel(fake_duffel.TOKEN, url=url, clock=clock)) as unreachable:
            with pytest.raises(Unavailable, match="cannot be reached"):
                await unreachable.purchase(flight, order)


@pytest.mark.parametrize(
    "key", ["wrong-Secret-1", "wrong-Secret-1\nsecond line", "wrong-Secret-1é"]
)
async def test_a_bad_key_is_named_as_the_cause_and_never_shown(
    key, airline, hotels, clock, wire, caplog
):
    caplog.set_level(logging.DEBUG)
    for supplier in (
        Duffel(key, url=airline.url, clock=clock, transport=wire),
        LiteApi(key, url=hotels.url, book_url=hotels.url, clock=clock, transport=wire),
    ):
        with pytest.raises(NeedsOperator, match=r"token|key") as raised:
            await supplier.check()
        assert "\n" not in str(raised.value)
        assert "Secret" not in "".join(traceback.format_exception(raised.value)) + caplog.text


async def test_a_check_only_searches(duffel, liteapi, airline, hotels):
    await duffel.check()
    await liteapi.check()
    assert list(airline.calls) == list(hotels.calls) == ["search"]
