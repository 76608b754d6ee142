"""What a program is told of a booking, of a trip with legs, and of options that were added."""

from dataclasses import replace

import pytest

from tests.api.harness import QUESTION
from tripagent.trip.roster import Suppliers

LEGS = [
    {"origin": "Paris", "destination": "Rome", "depart_on": "2027-05-03"},
    {"origin": "Rome", "destination": "Vienna", "depart_on": "2027-05-06"},
    {"origin": "Vienna", "destination": "Paris", "depart_on": "2027-05-09"},
]
AGE, CARD = "Guests must be 21.", "Bring a card."


class Stating:
    """A supplier with one condition in its offers and another on booking."""

    def __init__(self, supplier, *, takes_assistance):
        self._supplier, self._takes_assistance = supplier, takes_assistance

    def __getattr__(self, name):
        return getattr(self._supplier, name)

    async def find_accommodations(self, *arguments):
        found = await self._supplier.find_accommodations(*arguments)
        stays = tuple(it.model_copy(update={"conditions": (AGE,)}) for it in found.stays)
        return found.model_copy(update={"stays": stays})

    async def purchase(self, offer, order):
        bought = await self._supplier.purchase(offer, order)
        more = {"conditions": (AGE, CARD), "has_assistance": self._takes_assistance}
        return bought.model_copy(update=more)


def stating(agents):
    stays = Stating(agents.demo.accommodations, takes_assistance=True)
    return replace(agents, demo=Suppliers(agents.demo.flights, stays))


async def event(app, trip, name):
    return next(it["data"] for it in await app.events(trip) if it["name"] == name)


async def test_a_booking_has_its_conditions_and_says_who_knows_of_the_assistance(serve):
    app = await serve(agents=stating)
    trip = await app.book(await app.ask(criteria={"assistance": "A wheelchair"}))
    booking = trip["booking"]
    flights, stay = booking["references"]
    assert (flights, stay) == (booking["flight_reference"], booking["accommodation_reference"])
    assert booking["conditions"] == {stay: [AGE, CARD]}
    assert (booking["assistance"], booking["assistance_sent"]) == ("open", [stay])
    assert (await app.signal(trip, "arrange_assistance"))["booking"]["assistance"] == "arranged"


@pytest.mark.parametrize(
    ("settings", "shown"),
    [({}, None), ({"price_tolerance": 5}, {"amount": "5.00", "currency": "USD"})],
)
async def test_the_tolerance_is_shown_before_booking_and_journalled(serve, settings, shown):
    app = await serve(**settings)
    trip = await app.ask(QUESTION)
    assert trip["price_tolerance"] == shown
    assert (await app.book(trip))["booking"]["assistance"] is None
    assert (await event(app, trip, "BookTrip"))["tolerance"] == shown


async def test_a_trip_of_legs_has_every_leg_stay_and_reference(serve):
    app = await serve(agents=stating)
    trip = await app.book(await app.ask(None, criteria={"legs": LEGS}, email="rita@example.com"))
    option, booking = trip["options"][0], trip["booking"]
    assert (option["flights"], option["accommodation"]) == (None, None)
    assert [leg["departs_at"][:10] for leg in option["legs"]] == [it["depart_on"] for it in LEGS]
    assert [stay["check_out"] for stay in option["stays"]] == ["2027-05-06", "2027-05-09"]
    _, in_rome, in_vienna = booking["references"]
    assert booking["conditions"] == {in_rome: [AGE, CARD], in_vienna: [AGE, CARD]}
    journalled = (await event(app, trip, "ResultsFound"))["options"][0]
    assert (len(journalled["flight"]["legs"]), len(journalled["stays"])) == (3, 2)


async def test_added_options_are_in_the_journal(app):
    trip = await app.ask()
    added = (await app.signal(trip, "more"))["options"][len(trip["options"]) :]
    journalled = (await event(app, trip, "AddOptions"))["options"]
    assert [it["id"] for it in journalled] == [it["id"] for it in added] != []


async def test_the_schema_has_the_routes_that_add_options(app):
    paths = (await app.http.get("/openapi.json")).json()["paths"]
    more, combine = (paths[f"/trips/{{id}}/{name}"]["post"] for name in ("more", "combine"))
    assert ("requestBody" in more, "requestBody" in combine) == (False, True)
    assert {"202", "409", "422"} <= more["responses"].keys() & combine["responses"].keys()
