import pytest

from statemachine import migrate
from tests.databases import open_database
from tripagent.suppliers.ledger import Ledger


@pytest.fixture
async def database(database_url):
    database = await open_database(database_url)
    await migrate(database, "tripagent.records.migrations")
    yield database
    await database.close()


@pytest.fixture
def ledger(database):
    return Ledger(database)
