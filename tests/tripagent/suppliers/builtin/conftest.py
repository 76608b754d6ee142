import pytest

from statemachine import migrate, open_sqlite
from tripagent.suppliers.ledger import Ledger


@pytest.fixture
async def database(tmp_path):
    database = await open_sqlite(tmp_path / "ledger.db")
    await migrate(database, "tripagent.migrations")
    yield database
    await database.close()


@pytest.fixture
def ledger(database):
    return Ledger(database)
