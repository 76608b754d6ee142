from contextlib import AsyncExitStack

import pytest

from tests.api.harness import running


@pytest.fixture
async def serve(database_url):
    """`await serve(**options)` starts the service in this process; see `running`."""
    async with AsyncExitStack() as stack:
        yield lambda **options: stack.enter_async_context(running(database_url, **options))


@pytest.fixture
async def app(serve):
    return await serve()
