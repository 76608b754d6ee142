import asyncio
import json
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest
from sqlalchemy import inspect

from statemachine import ManualClock, NeedsOperator, StartKey
from tests.api.catalogs import flight, home, out, stay, write_catalog
from tests.api.harness import QUESTION, choice, running
from tests.api.spies import Script, spying
from tests.fakes.smtp import SmtpServer
from tripagent.domain.purchases import OfferRefused
from tripagent.trip.signals import FindTrip


async def test_the_two_searches_overlap(serve):
    both = asyncio.Barrier(2)

    async def meet(call):
        async with asyncio.timeout(30):
            await both.wait()

    assert (await (await serve(agents=spying(meet))).ask())["state"] == "Sent"


async def test_when_nothing_fits_the_notice_names_a_value_that_does(serve, tmp_path):
    app = await serve(catalog=write_catalog(tmp_path / "catalog"))
    trip = await app.ask(criteria={"flight_budget": 150})
    assert (trip["state"], trip["signals"]) == ("NoMatch", ["refine", "cancel"])
    assert "200.00" in trip["notice"]
    assert "200.00" in (await app.mail(trip))[0]["text"]

    trip = await app.signal(trip, "refine", {"criteria": {"flight_budget": 200}})

    assert (trip["state"], trip["notice"], trip["round"]) == ("Sent", None, 2)


async def test_refining_keeps_the_recipient_and_refuses_the_old_options(app):
    first = await app.ask()
    text = "a day later, and send it to someone@example.org"

    second = await app.signal(first, "refine", {"question": text})

    assert (second["criteria"]["depart_on"], second["email"]) == ("2027-05-08", first["email"])
    old = await app.post(first, "book", choice(first))
    assert (old.status_code, old.json()["state"]) == (409, "Sent")
    assert "earlier round" in old.json()["detail"]
    foreign = await app.post(second, "book", choice(await app.ask()))
    assert foreign.status_code == 422


async def test_the_twentieth_round_is_the_last(serve, tmp_path):
    script = Script()
    app = await serve(catalog=write_catalog(tmp_path / "catalog"), agents=spying(script))
    trip = await app.ask()
    for budget in range(301, 320):
        trip = await app.signal(trip, "refine", {"criteria": {"flight_budget": budget}})

    refused = await app.post(trip, "refine", {"criteria": {"flight_budget": 400}})
    assert (trip["round"], refused.status_code) == (20, 422)
    assert "20 rounds" in refused.json()["detail"]
    assert trip["signals"] == ["book", "more", "combine", "cancel"]

    script.errors["stays.purchase"] = [OfferRefused("full")]
    trip = await app.book(trip)
    assert trip["state"] == "Expired"
    assert "refused" in trip["notice"]


async def test_cancelling_mails_the_traveller_and_is_final(app):
    trip = await app.signal(await app.ask(), "cancel")
    assert (trip["state"], trip["status"], trip["expires_at"]) == ("Canceled", "finished", None)
    assert len(await app.mail(trip)) == 2
    again = await app.post(trip, "cancel")
    assert (again.status_code, again.json()["state"]) == (409, "Canceled")


async def test_a_trip_expires_on_departure_if_that_comes_first(serve, tmp_path):
    clock = ManualClock(datetime(2027, 5, 6, tzinfo=UTC))
    app = await serve(catalog=write_catalog(tmp_path / "catalog"), clock=clock)
    trip = await app.ask()
    assert trip["expires_at"] == "2027-05-06T23:00:00Z"  # 08:00 in Seoul
    await app.pass_time(hours=23)
    assert (await app.get(trip))["state"] == "Expired"
    assert len(await app.mail(trip)) == 2


async def test_flights_that_have_left_are_not_offered_and_hide_no_later_one(serve, tmp_path):
    gone = [out(f"morning-{n}", 10 + n) for n in range(100)]
    evening = flight("evening", "ICN", "HND", "07 19:00", "07 21:55", 190)
    catalog = write_catalog(tmp_path / "catalog", [*gone, evening, home()])
    app = await serve(catalog=catalog, clock=ManualClock(datetime(2027, 5, 7, 3, tzinfo=UTC)))
    departures = [o["flights"]["outbound"]["departs_at"] for o in (await app.ask())["options"]]
    assert departures == ["2027-05-07T19:00:00+09:00"]


@pytest.mark.parametrize(
    ("limit", "currency", "state"),
    [
        (550, "USD", "Booked"),
        ("549.99", "USD", "AwaitingApproval"),
        (20_000, "JPY", "AwaitingApproval"),
    ],
)
async def test_only_a_booking_above_the_limit_waits(serve, tmp_path, limit, currency, state):
    dollars = {"currency": "USD"}
    catalog = write_catalog(tmp_path / "c", [out(**dollars), home(**dollars)], [stay(**dollars)])
    app = await serve(catalog=catalog, approval_above=limit, currency=currency)
    assert (await app.book(await app.ask(criteria=dollars)))["state"] == state


async def test_the_operator_is_asked_and_approves_only_the_chosen_option(serve):
    app = await serve(approval_above=1, operator_email="desk@example.com")
    sent = await app.ask()
    trip = await app.book(sent)
    assert trip["signals"] == ["approve", "cancel"]
    assert sorted(mail["to"] for mail in await app.mail(trip))[0] == "desk@example.com"
    assert (await app.post(trip, "book", choice(sent))).status_code == 202

    other = await app.post(trip, "approve", {"option_id": sent["options"][1]["id"]})
    trip = await app.signal(trip, "approve", {"option_id": trip["chosen_option_id"]})

    assert (other.status_code, trip["state"]) == (409, "Booked")


@pytest.mark.parametrize(
    ("price", "state", "total"), [(90, "Booked", "540.00"), (101, "Sent", "551.00")]
)
async def test_a_lower_price_books_and_a_higher_one_goes_back(
    database_url, tmp_path, price, state, total
):
    async with running(database_url, catalog=write_catalog(tmp_path / "c")) as app:
        sent = await app.ask()
    async with running(
        database_url, catalog=write_catalog(tmp_path / "c", [out(price=price), home()])
    ) as app:
        trip = await app.book(sent)
        last_mail = (await app.mail(trip))[-1]["text"]

    assert (trip["state"], (trip["booking"] or trip["options"][0])["total"]["amount"]) == (
        state,
        total,
    )
    if state == "Sent":
        assert "from US$200.00 to US$201.00" in trip["notice"]
        assert "from US$200.00 to US$201.00" in " ".join(last_mail.split())


async def test_refused_flights_release_the_room_and_are_not_offered_again(serve, tmp_path):
    script = Script()
    script.errors["flights.purchase"] = [OfferRefused("sold out")]
    catalog = write_catalog(tmp_path / "c", [out(), out("later", 120), home()], [stay(rooms=1)])
    app = await serve(catalog=catalog, agents=spying(script), approval_above=1)
    trip = await app.book(await app.ask())

    trip = await app.signal(trip, "approve", {"option_id": trip["chosen_option_id"]})

    assert (trip["state"], script.calls.count("stays.release")) == ("Sent", 1)
    assert [option["total"]["amount"] for option in trip["options"]] == ["570.00"]
    assert (await app.book(trip))["state"] == "AwaitingApproval"
    assert await app.differences() == {}


async def test_the_last_seat_is_sold_once(serve, tmp_path):
    app = await serve(
        catalog=write_catalog(tmp_path / "c", [out(seats=1), home()], [stay(rooms=3)])
    )
    trips = [await app.ask() for _ in range(3)]
    await asyncio.gather(*(app.post(trip, "book", choice(trip)) for trip in trips))
    await app.settle()
    assert sorted([(await app.get(t))["state"] for t in trips]) == ["Booked", "NoMatch", "NoMatch"]


async def test_a_fault_of_the_account_is_an_incident_that_the_operator_settles(serve):
    script = Script()
    script.errors["flights.purchase"] = [NeedsOperator("the balance is empty")]
    app = await serve(agents=spying(script))
    trip = await app.book(await app.ask())
    assert (trip["state"], trip["incident"]["step"]) == ("Booking", "book_flights")
    assert trip["options"][0]["accommodation"]["name"] in (await app.mail(trip))[-1]["text"]
    assert (await app.post(trip, "cancel")).status_code == 409
    assert (await app.post(trip, "resolve", {"outcome": "done"})).status_code == 422

    trip = await app.signal(trip, "resolve", {"outcome": "done", "reference": "RZPNX8"})

    assert (trip["state"], trip["booking"]["flight_reference"]) == ("Booked", "RZPNX8")


async def test_a_trip_stays_demo_or_real_whatever_is_set_later(database_url, tmp_path):
    async with running(database_url) as app:
        demo = await app.ask()
    async with running(database_url, catalog=write_catalog(tmp_path / "c")) as app:
        real = await app.ask()
        assert (await app.book(demo))["booking"]["flight_reference"].startswith("DEMO")
    async with running(database_url) as app:
        assert "is configured" in (await app.book(real))["incident"]["error"]


@pytest.mark.parametrize("part", ["flights", "accommodation"])
async def test_one_part_alone_is_offered_and_booked(app, part):
    trip = await app.book(await app.ask(criteria={"include": [part]}))
    booking = trip["booking"]
    assert [p for p in ("flights", "accommodation") if trip["options"][0][p]] == [part]
    assert bool(booking["flight_reference"]) == (part == "flights")
    assert bool(booking["accommodation_reference"]) == (part == "accommodation")


async def test_a_refused_confirmation_is_an_incident_of_a_finished_trip(serve):
    with SmtpServer() as server:
        app = await serve(smtp_url=server.url)
        sent = await app.ask()
        server.refuse("550 No such user")
        trip = await app.book(sent)
        assert (trip["status"], trip["incident"]["step"]) == ("finished", "mail_confirmation")
        assert (await app.http.delete(f"/trips/{trip['id']}")).status_code == 409

        assert (await app.signal(trip, "retry"))["incident"] is None
    assert len(server.received) == 2


async def test_erasing_leaves_no_personal_data_and_keeps_seats_and_key(serve, tmp_path):
    app = await serve(catalog=write_catalog(tmp_path / "c", [out(seats=1), home()]))
    post = {"json": {"question": QUESTION}, "headers": {"Idempotency-Key": "noop@example.com 1"}}
    trip = await app.settled(await app.http.post("/trips", **post))
    assert (await app.http.delete(f"/trips/{trip['id']}")).status_code == 409
    await app.book(trip)

    assert (await app.http.delete(f"/trips/{trip['id']}")).status_code == 204

    def everything(connection):
        tables = inspect(connection).get_table_names()
        return repr([connection.exec_driver_sql(f"SELECT * FROM {t}").all() for t in tables])

    stored = await app.runtime.engine.database.read(everything)
    assert not [text for text in ("noop@", "Moura", "912345678") if text in stored]
    assert (await app.http.get(f"/trips/{trip['id']}")).status_code == 404
    assert (await app.http.post("/trips", **post)).status_code == 410
    assert (await app.ask())["state"] == "NoMatch"


async def test_invisible_characters_in_criteria_make_no_other_body(app):
    async def post(wishes):
        body = {"question": QUESTION, "criteria": {"wishes": wishes}}
        return (await app.http.post("/trips", json=body, headers={"Idempotency-Key": "k"})).json()

    pasted, typed = await post("quiet\u00a0room\u200b"), await post("quiet room")

    assert (pasted["criteria"]["wishes"], pasted["id"]) == ("quiet room", typed["id"])


async def test_a_key_gives_its_trip_again_even_after_departure_but_not_for_another_body(app):
    key = {"Idempotency-Key": "k"}
    trip = await app.settled(
        await app.http.post("/trips", json={"question": QUESTION}, headers=key)
    )
    app.clock.advance(timedelta(days=200))
    again = await app.http.post("/trips", json={"question": QUESTION}, headers=key)
    other = await app.http.post("/trips", json={"question": QUESTION + "."}, headers=key)
    assert (again.status_code, again.json()["id"], other.status_code) == (202, trip["id"], 422)


async def test_a_key_that_release_0_1_stored_still_gives_its_trip(app):
    digested_then = (
        '{"question":"Somewhere quiet","criteria":{"origin":"Seoul","destination":{"name":"Tokyo",'
        '"country":"JP","code":"TYO","airports":["HND","NRT"]},"depart_on":"2027-05-07",'
        '"return_on":"2027-05-14","one_way":false,"adults":2,"children":1,"child_ages":[6],'
        '"cabin":"economy","max_stops":1,"min_stars":3,"currency":"USD","total_budget":"1500",'
        '"flight_budget":"900","accommodation_budget":"600.50","nightly_budget":"100",'
        '"include":["flights","accommodation"],"wishes":"quiet","language":"en"},'
        '"email":"rita@example.com","today":"2027-01-15"}'
    )
    key = StartKey(sha256(b"k").hexdigest(), sha256(digested_then.encode()).hexdigest())
    stored = await app.runtime.engine.start(FindTrip(question=QUESTION), key=key)
    body = json.loads(digested_then)
    again = await app.http.post("/trips", json=body, headers={"Idempotency-Key": "k"})
    body["criteria"]["breakfast"] = True
    other = await app.http.post("/trips", json=body, headers={"Idempotency-Key": "k"})
    assert (again.json()["id"], other.status_code) == (stored.id, 422)


async def test_listings_filter_and_page_newest_first(app):
    ids = [(await app.ask())["id"] for _ in range(3)]
    await app.signal({"id": ids[1]}, "cancel")

    async def listed(**query):
        page = (await app.http.get("/trips", params=query)).json()
        return [trip["id"] for trip in page["items"]], page["next"]

    assert await listed(limit=2) == ([ids[2], ids[1]], ids[1])
    assert await listed(limit=1, after=ids[1]) == ([ids[0]], None)
    assert await listed(state="Sent") == ([ids[2], ids[0]], None)
    assert await listed(status="finished") == ([ids[1]], None)


async def test_a_worker_with_no_address_links_to_where_the_trip_was_asked_for(database_url):
    async with running(database_url, run_trips=False, public_url="https://trips.example") as app:
        trip = (await app.http.post("/trips", json={"question": QUESTION})).json()
    async with running(database_url, agents={"site": None}) as worker:
        await worker.settle()
        assert trip["link"].startswith("https://trips.example/trip/")
        assert trip["link"] in (await worker.mail(trip))[0]["text"]


async def test_a_repeated_resolution_does_not_settle_the_next_incident(serve):
    script = Script()
    script.errors = {f"{part}.purchase": [NeedsOperator("no")] for part in ("stays", "flights")}
    app = await serve(agents=spying(script))
    trip = await app.book(await app.ask())
    word = {"outcome": "done", "reference": "ROOM1"}
    await app.signal(trip, "resolve", word)

    for repeat in (word, {"outcome": "not_done", "step": "book_accommodation"}):
        assert (await app.post(trip, "resolve", repeat)).status_code == 409
    assert (await app.get(trip))["incident"]["step"] == "book_flights"


async def test_a_stuck_mail_about_an_earlier_state_holds_nothing_up_and_is_not_sent_late(serve):
    with SmtpServer() as server:
        server.refuse("550 Not now")
        app = await serve(smtp_url=server.url)
        trip = await app.ask(criteria={"flight_budget": 1})
        trip = await app.signal(trip, "refine", {"criteria": {"flight_budget": 300}})
        assert (trip["status"], trip["incident"]["step"]) == ("waiting", "mail_no_match")
        await app.pass_time(hours=1)
        assert (await app.signal(trip, "retry"))["incident"] is None
    assert len(server.received) == 1
