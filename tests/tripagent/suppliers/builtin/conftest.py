import pytest

from statemachine import migrate
from tests.databases import open_database
from tests.tripagent.suppliers.builtin.samples import FLIGHTS, STAYS, catalog_of
from tripagent.suppliers.catalog import CatalogAccommodations, CatalogFlights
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


@pytest.fixture
def shop(tmp_path, ledger):
    """Starts both suppliers on these files. Starting again is a restart: the ledger stays."""

    def start(flights=FLIGHTS, stays=STAYS, ledger=ledger, **more):
        catalog = catalog_of(tmp_path, flights=flights, accommodations=stays)
        return CatalogFlights(catalog, ledger, **more), CatalogAccommodations(
            catalog, ledger, **more
        )

    return start
