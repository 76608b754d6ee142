from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from examples.print_shop import PRINT_SHOP
from statemachine import EmbeddedRunner, Engine, ManualClock, migrate, open_sqlite
from tests.statemachine.shop import Running, ScriptedShop


@pytest.fixture
def shop():
    return ScriptedShop()


@pytest.fixture
def boot(tmp_path, shop):
    """`async with boot()` is one life of a process; leaving it cuts running steps off."""
    clock = ManualClock(datetime(2027, 1, 15, tzinfo=UTC))

    @asynccontextmanager
    async def life(process=PRINT_SHOP, **options):
        database = await open_sqlite(tmp_path / "shop.db")
        try:
            await migrate(database)
            engine = Engine(process, database, shop, clock=clock, **options)
            async with EmbeddedRunner(engine, grace=0) as runner:
                yield Running(engine, runner, clock)
        finally:
            await database.close()

    return life


@pytest.fixture
async def run(boot):
    """Whatever a test does with it, every journal must replay to its snapshot afterwards."""
    async with boot() as running:
        yield running
        assert await running.differences() == {}
