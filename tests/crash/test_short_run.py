import pytest

from tests.crash.cluster import own_cluster
from tests.crash.ordeal import Ordeal, Plan

pytestmark = pytest.mark.slow


async def test_kills_lose_nothing_and_book_nothing_twice_on_sqlite(tmp_path):
    outcome = await Ordeal(Plan(trips=30, kills=2, frozen_seconds=0), tmp_path).run()
    assert outcome.faults == []
    assert outcome.figures["requests that had to be repeated"] > 0


@pytest.mark.postgres
@pytest.mark.usefixtures("postgres_url")  # only to be skipped where there is no PostgreSQL
async def test_kills_a_frozen_worker_and_a_restart_lose_nothing_on_postgres(tmp_path):
    with own_cluster() as cluster:
        outcome = await Ordeal(Plan(trips=80, kills=3, frozen_seconds=15), tmp_path, cluster).run()
    assert outcome.faults == []
    assert outcome.figures["requests that had to be repeated"] > 0
