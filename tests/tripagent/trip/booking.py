"""What the tests of holdings share."""

from datetime import timedelta

from statemachine import NeedsOperator
from tests.api.harness import running
from tests.api.spies import spying

BY_HAND = {"outcome": "done", "reference": "QX7T2B"}


async def state_of(app, trip):
    return (await app.runtime.engine.get(trip["id"])).state


def suppliers_of(booked):
    return [holding.supplier for holding in booked.holdings]


def with_no_flight_ordered(database_url, settings):
    """The stay takes so long to buy that the flights need a new quote, which is refused."""
    calls = []

    async def before(call):
        calls.append(call)
        if call == "stays.purchase":
            settings["clock"].advance(timedelta(minutes=11))
        if call == "flights.reprice" and "stays.purchase" in calls:
            raise NeedsOperator("the token was refused")

    return running(database_url, agents=spying(before), **settings)
