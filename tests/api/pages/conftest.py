import pytest

from tests.api.spies import Script, spying


@pytest.fixture
def script():
    return Script()


@pytest.fixture
async def app(serve, script):
    return await serve(agents=spying(script))
