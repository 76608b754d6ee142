"""The service as several processes, which only PostgreSQL allows."""

import asyncio

import pytest

from tests.api.harness import QUESTION, running
from tests.crash.fleet import Fleet
from tests.fakes.network import Network


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["worker"], ["serve", "--no-worker", "--port", "0"]])
async def test_running_trips_elsewhere_needs_postgres(arguments, tmp_path):
    status, said = await Fleet(tmp_path).run(*arguments)
    assert status == 2
    assert said.count("\n") == 1
    assert "needs PostgreSQL" in said
    assert not (tmp_path / "tripagent.db").exists()


@pytest.mark.postgres
async def test_a_server_waits_for_another_process_s_work(postgres_url):
    async with running(postgres_url, run_trips=False) as server:
        trip = (await server.http.post("/trips", json={"question": QUESTION})).json()
        waiting = asyncio.create_task(server.get(trip, "?wait=60"))
        async with running(postgres_url), asyncio.timeout(30):
            assert (await waiting)["state"] == "Sent"


@pytest.mark.postgres
async def test_an_outage_gets_503_and_the_service_recovers(postgres_url):
    async with Network(postgres_url) as network, running(network.url) as app:
        trip = await app.ask()
        network.cut()
        assert (await app.http.get("/healthz")).status_code == 503
        assert (await app.http.get(f"/trips/{trip['id']}")).status_code == 503
        assert (await app.post(trip, "cancel")).status_code == 503
        network.mend()
        assert (await app.book(trip))["state"] == "Booked"
        assert (await app.http.get("/healthz")).status_code == 200
