import pytest

from tests.fakes.duffel import TOKEN
from tests.fakes.liteapi import KEY
from tests.tripagent.suppliers.live.samples import SkippingClock, Wire
from tripagent.suppliers.duffel import Duffel
from tripagent.suppliers.liteapi import LiteApi


@pytest.fixture
def clock():
    return SkippingClock()


@pytest.fixture
def wire():
    return Wire()


@pytest.fixture
async def duffel(airline, clock, wire):
    supplier = Duffel(TOKEN, url=airline.url, clock=clock, transport=wire)
    yield supplier
    await supplier.aclose()


@pytest.fixture
async def liteapi(hotels, clock, wire):
    supplier = LiteApi(KEY, url=hotels.url, book_url=hotels.url, clock=clock, transport=wire)
    yield supplier
    await supplier.aclose()
