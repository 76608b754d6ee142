import pytest

from tests.api.spies import Script, spying


@pytest.fixture
def script():
    return Script()


@pytest.fixture
async def app(serve, script):
    return await serve(agents=spying(script))


@pytest.fixture
async def browser():
    from tests.api.pages.chromium import chromium  # it skips whoever imports it without Playwright

    async with chromium() as browser:
        yield browser
