import pytest

from statemachine import ManualClock
from tests.api.harness import NOW
from tests.api.live.desk import (
    API_KEY,
    OPERATOR,
)
from tests.fakes import duffel, liteapi


@pytest.fixture
def clock():
    return ManualClock(NOW)


@pytest.fixture
def settings(clock, airline, hotels):
    return {
        "clock": clock,
        "api_key": API_KEY,
        "operator_email": OPERATOR,
        "approval_above": 10_000,
        "duffel_token": duffel.TOKEN,
        "duffel_url": airline.url,
        "liteapi_key": liteapi.KEY,
        "liteapi_url": hotels.url,
        "liteapi_book_url": hotels.url,
    }


@pytest.fixture
async def app(serve, settings):
    app = await serve(**settings)
    yield app
    assert await app.differences() == {}
