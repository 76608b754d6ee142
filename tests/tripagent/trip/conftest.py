import pytest

from statemachine import ManualClock
from tests.api.catalogs import write_catalog
from tests.api.harness import NOW
from tests.fakes import duffel, liteapi


@pytest.fixture
def clock():
    return ManualClock(NOW)


@pytest.fixture
def markets(clock, airline, hotels, tmp_path):
    """The settings for each way of selling."""
    live = {
        "api_key": "operator-key-3f9a1c77e2b04d58",
        "approval_above": 10_000,
        "duffel_token": duffel.TOKEN,
        "duffel_url": airline.url,
        "liteapi_key": liteapi.KEY,
        "liteapi_url": hotels.url,
        "liteapi_book_url": hotels.url,
    }
    ways = {"demo": {}, "catalog": {"catalog": write_catalog(tmp_path / "catalog")}, "live": live}
    return {name: settings | {"clock": clock} for name, settings in ways.items()}
