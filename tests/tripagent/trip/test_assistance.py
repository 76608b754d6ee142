from dataclasses import replace

from tests.api.harness import running
from tests.api.pages.browsing import in_console, visit

WHEELCHAIR = {"assistance": "A wheelchair <to the gate>"}
DESK = "desk@example.com"


class Told:
    """A supplier that takes a request for assistance with its order."""

    def __init__(self, supplier):
        self._supplier = supplier

    def __getattr__(self, name):
        return getattr(self._supplier, name)

    async def purchase(self, offer, order):
        purchase = await self._supplier.purchase(offer, order)
        return purchase.model_copy(update={"has_assistance": bool(order.request.assistance)})


def telling(*parts):
    def swap(agents):
        told = {part: Told(getattr(agents.real, part)) for part in parts}
        return replace(agents, real=replace(agents.real, **told))

    return swap


async def test_what_a_supplier_was_not_told_is_the_desks_task(database_url, markets):
    settings = markets["catalog"] | {"operator_email": DESK, "agents": telling("flights")}
    async with running(database_url, **settings) as app:
        other, trip = await app.ask(), await app.book(await app.ask(criteria=WHEELCHAIR))
        booking = trip["booking"]
        assert (booking["assistance"], trip["signals"]) == ("open", ["arrange_assistance"])
        *_, confirmation, task = await app.mail(trip)
        assert "task for the travel desk" in " ".join(confirmation["text"].split())
        assert (task["to"], "A wheelchair" in task["text"]) == (DESK, True)

        listing = await (await visit(app.http, "/")).follow("1 booked with assistance")
        assert trip["id"] in listing.response.text
        assert other["id"] not in listing.response.text
        page = await visit(app.http, in_console(trip))
        wanted = page.text("assistance-wanted")
        assert WHEELCHAIR["assistance"] in wanted
        assert booking["accommodation_reference"] in wanted
        assert booking["flight_reference"] not in wanted

        assert [(await page.submit("arrange_assistance")).status for _ in range(2)] == [200, 200]

        trip = await app.get(trip)
        assert (trip["booking"]["assistance"], trip["signals"]) == ("arranged", [])
        assert "with assistance" not in (await visit(app.http, "/")).text()
        assert await app.differences() == {}


async def test_there_is_no_task_if_every_supplier_was_told_or_none_is_needed(database_url, markets):
    agents = telling("flights", "accommodations")
    settings = markets["catalog"] | {"operator_email": DESK, "agents": agents}
    async with running(database_url, **settings) as app:
        for criteria, assistance in ((WHEELCHAIR, "sent"), ({}, None)):
            trip = await app.book(await app.ask(criteria=criteria))

            assert trip["booking"]["assistance"] == assistance
            assert DESK not in [mail["to"] for mail in await app.mail(trip)]
            assert (await app.post(trip, "arrange_assistance")).status_code == 409
