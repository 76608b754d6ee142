"""What the tests of live bookings do again and again."""

from datetime import timedelta

from tests.api.harness import RITA

API_KEY = "operator-key-3f9a1c77e2b04d58"
OPERATOR = "desk@example.com"
PASSPORT = {"number": "XK4471902", "country": "PT", "expires_on": "2031-01-01"}
WITH_PASSPORT = {"travellers": [RITA | {"passport": PASSPORT}]}


def seconds(count):
    return timedelta(seconds=count)


async def after(app, trip, step=None, **duration):
    await app.pass_time(step, **duration)
    return await app.get(trip)


async def resolve(app, trip, outcome, reference=None):
    return await app.signal(trip, "resolve", {"outcome": outcome, "reference": reference})


async def mail_to(app, trip, recipient="noop@example.com"):
    return [" ".join(m["text"].split()) for m in await app.mail(trip) if m["to"] == recipient]


async def stuck_on_flights(app, airline, fault):
    airline.misbehave("order", fault)
    trip = await after(app, await app.book(await app.ask()), step=10, seconds=30)
    assert (trip["status"], trip["incident"]["step"]) == ("stuck", "book_flights")
    return trip
