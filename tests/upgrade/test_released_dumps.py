"""The release's databases, with trips in every state, open whole and finish in this version."""

import json
import re
from collections import Counter
from hashlib import sha256

import pytest

from tests.api.harness import QUESTION, bearer, choice
from tests.upgrade.comparing import changed_fields
from tests.upgrade.dump import DUMPS
from tests.upgrade.record import RELEASE
from tests.upgrade.scripts import kind_of, read, restore, rows
from tests.upgrade.trips import answers, listed, mail_that_leaves, reopened

STORED = {"Started": 3, "Found": 1, "Sent": 1, "NoMatch": 1, "AwaitingApproval": 1, "Booking": 2}
STORED |= {"Booked": 1, "Canceled": 1, "Expired": 1}


@pytest.fixture
def dump(database_url):
    """Restores it, and gives its SQL."""
    return restore(DUMPS, "0.1.0", database_url)


@pytest.fixture
def released(database_url, dump):
    """What the release itself answered for the dump, and mailed on opening it."""
    return json.loads(read(RELEASE / f"trips.{kind_of(database_url)}.json.gz"))


def without_the_upgrade(trips):
    for callers in trips.values():
        for parts in callers.values():
            history = parts["events"]["items"]
            if history[-1]["name"] == "InstanceUpgraded":
                history.pop()
    return trips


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


async def test_every_trip_answers_as_it_did_in_the_release(released, database_url, tmp_path):
    assert len(released["answers"]) == 12
    for _ in range(2):  # the second start must not upgrade again
        present = without_the_upgrade(await answers(database_url, tmp_path))
        assert list(changed_fields(released["answers"], present)) == []


def test_a_lost_signal_is_noticed_and_a_new_one_is_no_change():
    released = {"signals": ["book", "cancel"]}
    assert list(changed_fields(released, {"signals": ["book", "hold", "cancel"]})) == []
    assert list(changed_fields(released, {"signals": ["book", "hold"]})) != []


def test_a_changed_answer_is_noticed():
    released = {"a": {"gone": 1, "list": [1, 2], "flag": True, "same": None}}
    present = {"a": {"list": [1], "flag": 1, "same": None, "new": 2}}
    assert list(changed_fields(released, present)) == [
        ".a.gone is gone",
        ".a.list had 2 items, and has 1",
        ".a.flag was True, and is 1",
    ]


async def test_only_the_mail_that_was_due_leaves(released, database_url, tmp_path):
    before = {id: callers["operator"] for id, callers in released["answers"].items()}
    at_rest = {id for id, parts in before.items() if parts["trip"]["status"] != "working"}
    written = {mail["message_id"] for parts in before.values() for mail in parts["mail"]["items"]}

    sent = await mail_that_leaves(database_url, tmp_path)

    assert Counter(to for _, to in sent) == Counter(to for _, to in released["mail"])
    assert len(sent) == len(before) - len(at_rest) == 5
    # One was cut off while it was being sent, and must go again under its Message-ID.
    [cut_off] = [id for id, _ in released["mail"] if id in written]
    assert [id for id, _ in sent if id in written] == [cut_off]
    after = without_the_upgrade(await answers(database_url, tmp_path))
    for id in at_rest:
        assert list(changed_fields(before[id], after[id]["operator"], id)) == []


async def test_the_purchase_in_flight_is_bought_once_under_its_key(dump, database_url, tmp_path):
    [(key, id)] = re.findall(
        r'INTO \S*tasks\S* VALUES.*"reference":"((\w+)-\d+-book_flights)"', dump
    )
    ledger = "SELECT id FROM ledger_bookings WHERE NOT released"
    before = set(rows(database_url, ledger))

    async with reopened(database_url, tmp_path) as app:
        await app.settle()
        await app.pass_time(minutes=10, step=60)
        trip = await app.get({"id": id})

    after = set(rows(database_url, ledger))
    ledger_id = sha256(key.encode()).hexdigest()  # the catalog files a sale under its key's hash
    assert trip["state"] == "Booked"
    sold = rows(database_url, f"SELECT reference FROM ledger_bookings WHERE id = '{ledger_id}'")
    assert sold == [(trip["booking"]["flight_reference"],)]
    assert after - before == {(ledger_id,)}
    assert len(before - after) == 1  # the stay that another trip was releasing


@pytest.mark.usefixtures("dump")
async def test_every_trips_pages_open(database_url, tmp_path):
    async with reopened(database_url, tmp_path, run_trips=False) as app:
        trips, overview = await listed(app), await app.http.get("/")
        assert Counter(trip["state"] for trip in trips) == STORED
        for trip in trips:
            assert trip["id"] in overview.text
            console = f"/console/trips/{trip['id']}"
            pages = [trip["link"], console, f"/trips/{trip['id']}/diagrams/process.svg"]
            if trip["state"] == "Booked":
                pages.append(trip["link"].replace("?", "/calendar.ics?"))
            for page in pages:
                assert (page, (await app.http.get(page)).status_code) == (page, 200)


@pytest.mark.usefixtures("dump")
async def test_finished_trips_can_be_erased_at_once(database_url, tmp_path):
    async with reopened(database_url, tmp_path, run_trips=False) as app:
        finished = [trip for trip in await listed(app) if trip["status"] == "finished"]
        assert {trip["state"] for trip in finished} == {"Booked", "Canceled", "Expired"}
        for trip in finished:
            assert (await app.http.delete(f"/trips/{trip['id']}")).status_code == 204
        assert len(await listed(app)) == 9


@pytest.mark.usefixtures("dump")
async def test_trips_in_every_state_verify_finish_and_can_be_erased(database_url, tmp_path):
    async with reopened(database_url, tmp_path, run_trips=False) as app:
        trips = await listed(app)
        assert Counter(trip["state"] for trip in trips) == STORED
        assert await app.differences() == {}

    async with reopened(database_url, tmp_path) as app:
        await app.settle()
        ends = Counter([await finish(app, await app.get(trip)) for trip in trips])
        assert ends == {"Booked": 10, "Canceled": 1, "Expired": 1}
        again = await app.http.post(
            "/trips", json={"question": QUESTION}, headers={"Idempotency-Key": "kept"}
        )
        assert again.json()["state"] == "Booked"
        assert await app.differences() == {}
        for trip in trips:
            assert (await app.http.delete(f"/trips/{trip['id']}")).status_code == 204
        assert await listed(app) == []
