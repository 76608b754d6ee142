from contextlib import asynccontextmanager
from datetime import UTC, datetime

import pytest

from examples.print_run import PRINT_RUN
from examples.print_shop import PRINT_SHOP
from statemachine import Engine, ManualClock, migrate, runner_for
from tests.databases import open_database
from tests.statemachine.shop import Running, ScriptedShop, ScriptedWorks


@pytest.fixture
def shop():
    return ScriptedShop()


@pytest.fixture
def boot(database_url, shop):
    """`async with boot()` is one life of a process; leaving it cuts running steps off."""
    clock = ManualClock(datetime(2027, 1, 15, tzinfo=UTC))

    @asynccontextmanager
    async def life(process=PRINT_SHOP, agents=shop, **options):
        database = await open_database(database_url)
        try:
            await migrate(database)
            for projection in (*PRINT_RUN.projections, *process.projections):
                await database.write(projection.table.metadata.create_all)
            engine = Engine(process, database, agents, clock=clock, **options)
            async with runner_for(engine, grace=0) as runner:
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


@pytest.fixture
def works():
    return ScriptedWorks()


@pytest.fixture
async def press(boot, works):
    """As `run`, for the print shop's large orders."""
    async with boot(PRINT_RUN, works) as running:
        yield running
        assert await running.differences() == {}
