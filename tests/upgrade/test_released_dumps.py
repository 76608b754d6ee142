"""Every release's database, with trips in every state, must open and finish in this version."""

import gzip
import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import timedelta

import pytest

from statemachine import ManualClock
from tests import databases
from tests.api.harness import NOW, QUESTION, bearer, choice, running
from tests.upgrade.dump import DUMPS, settings

RELEASES = sorted({dump.name.rsplit(".", 3)[0] for dump in DUMPS.glob("*.sql.gz")})
STORED = {"Started": 3, "Found": 1, "Sent": 1, "NoMatch": 1, "AwaitingApproval": 1, "Booking": 2}
STORED |= {"Booked": 1, "Canceled": 1, "Expired": 1}


def restore(release, database_url):
    kind = "sqlite" if database_url.startswith("sqlite") else "postgres"
    script = gzip.decompress((DUMPS / f"{release}.{kind}.sql.gz").read_bytes()).decode()
    if kind == "postgres":
        databases.sql(database_url, script)
        return
    with closing(sqlite3.connect(database_url.removeprefix("sqlite:///"))) as database:
        database.executescript(script)


async def finish(app, trip):
    if trip["status"] == "stuck":
        trip = await app.signal(trip, "retry")
    if trip["state"] == "NoMatch":
        trip = await app.signal(trip, "refine", {"criteria": {"flight_budget": 300}})
    if trip["state"] == "AwaitingApproval":
        trip = await app.signal(trip, "approve", {"option_id": trip["chosen_option_id"]})
    if trip["state"] == "Sent":
        link, token = re.search(
            r"(http\S+token=([\w.-]+))", (await app.mail(trip))[-1]["text"]
        ).groups()
        assert (await app.http.get(link)).status_code == 200
        trip = await app.settled(await app.post(trip, "book", choice(trip), headers=bearer(token)))
    return trip["state"]


def test_there_is_a_release_to_open():
    assert "0.1.0" in RELEASES


@pytest.mark.parametrize("release", RELEASES)
async def test_trips_in_every_state_open_and_finish(release, database_url, tmp_path):
    restore(release, database_url)
    options = settings(tmp_path) | {"clock": ManualClock(NOW + timedelta(days=3, hours=1))}

    async with running(database_url, run_trips=False, **options) as app:
        trips = (await app.http.get("/trips")).json()["items"]
        assert Counter(trip["state"] for trip in trips) == STORED
        assert await app.differences() == {}

    async with running(database_url, **options) as app:
        await app.settle()
        ends = Counter([await finish(app, await app.get(trip)) for trip in trips])
        assert ends == {"Booked": 10, "Canceled": 1, "Expired": 1}
        again = await app.http.post(
            "/trips", json={"question": QUESTION}, headers={"Idempotency-Key": "kept"}
        )
        assert again.json()["state"] == "Booked"
        assert await app.differences() == {}
