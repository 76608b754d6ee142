"""One table says who may do what, and one view what a trip is, whatever the channel."""

from typing import get_args

import pytest

from api.http.answers import details
from statemachine import NeedsOperator, Refused, Signal
from tests.api.harness import QUESTION, bearer, choice
from tests.api.pages.browsing import in_console
from tests.api.spies import Script, spying
from tripagent.desk import OPERATOR, Actor, AlreadyDone, Forbidden, commands
from tripagent.desk.bodies import NoBody, TripBody
from tripagent.desk.views import Readable
from tripagent.domain.reasons import Reason
from tripagent.presenting import in_words
from tripagent.process import TRIP

KEY = "the-operators-key"
OPERATORS = {"approve", "name_supplier", "arrange_assistance", "retry", "resolve", "erase"}


def test_every_signal_has_a_command_and_every_state_a_view():
    signals = {event for event in TRIP.events.values() if issubclass(event, Signal)}
    assert {command.signal for command in commands.ON_A_TRIP} - {None} == signals
    assert {state.__name__ for state in get_args(Readable)} == set(TRIP.states)


def test_every_guard_that_can_refuse_a_caller_has_its_words():
    moves = [move for state in TRIP.describe().states for move in state.moves]
    guards = {guard for move in moves if move.trigger == "signal" for guard in move.guards}
    # The first two pick a way between them, and the others give their objections field by field.
    guards -= {"needs_approval", "needs_no_approval", "party_fits", "suppliers_agree"}
    assert len({in_words(Reason.of(f"desk.{guard}", most=1), "en") for guard in guards}) == len(
        guards
    )


def test_the_journals_answers_are_for_events_and_steps_that_exist():
    assert set(details.OF_EVENTS) == {name for name, e in TRIP.events.items() if e.model_fields}
    assert {*details.OF_RESULTS, *details.OF_NOTES} <= set(TRIP.steps)


async def test_a_traveller_is_kept_from_the_same_commands_by_every_channel(serve):
    app = await serve(api_key=KEY)
    trip, desk = await app.ask(), app.runtime.desk
    visit, token = await desk.visit(Actor.traveller_of(trip["id"]), trip["id"]), trip["token"]
    kept_from = {"routes": set(), "page": set(), "console": set()}

    for command in commands.ON_A_TRIP:
        name, form = command.name, {"do": command.name}
        method, path = ("DELETE", "") if name == "erase" else ("POST", f"/{name}")
        address = f"/trips/{trip['id']}{path}"
        for channel, status, answer in [
            ("routes", 403, await app.http.request(method, address, headers=bearer(token))),
            ("page", 400, await app.http.post(trip["link"], data=form)),
            ("console", 400, await app.http.post(in_console(trip), data=form)),
        ]:
            kept_from[channel] |= {name} if answer.status_code == status else set()
        if name in OPERATORS:
            with pytest.raises(Forbidden):
                await desk.run(command, visit, NoBody())

    assert kept_from == {"routes": OPERATORS, "page": OPERATORS, "console": set()}


async def test_the_desk_itself_keeps_a_traveller_to_their_own_trip(app):
    trip, other, desk = await app.ask(), await app.ask(), app.runtime.desk
    traveller, body = Actor.traveller_of(trip["id"]), TripBody(question=QUESTION)
    for attempt in (
        desk.visit(traveller, other["id"]),
        desk.find(traveller, body),
        desk.interpret(traveller, body),
        desk.trips(traveller, limit=1),
    ):
        with pytest.raises(Forbidden):
            await attempt


async def test_each_entry_that_somebody_caused_names_them(serve):
    script = Script()
    script.errors["flights.purchase"] = [NeedsOperator("no credit")] * 2
    app = await serve(api_key=KEY, approval_above=0, agents=spying(script))
    trip = await app.ask()
    await app.http.post(trip["link"], data={"do": "refine", "round": 1, "question": "up to 2000"})
    await app.settle()
    trip = await app.get(trip)
    await app.settled(await app.post(trip, "book", choice(trip), headers=bearer(trip["token"])))
    await app.signal(trip, "approve", {"option_id": trip["options"][0]["id"]})
    await app.signal(trip, "retry")
    await app.signal(trip, "resolve", {"outcome": "done", "reference": "RZPNX8"})

    assert [(e["name"], e["actor"]) for e in await app.events(trip) if e["actor"] is not None] == [
        ("SearchStarted", "operator"),
        ("RefineTrip", "traveller"),
        ("BookTrip", "traveller"),
        ("ApproveTrip", "operator"),
        ("RetryRequested", "operator"),
        ("IncidentResolved", "operator"),
    ]


async def test_a_refinement_that_names_its_round_is_not_made_twice(app):
    trip, body = await app.ask(), {"question": "a day later", "round": 1}
    once = await app.signal(trip, "refine", body)

    assert (await app.post(trip, "refine", body)).status_code == 409
    assert await app.get(trip) == once


async def test_a_repeat_is_told_from_any_other_refusal(app):
    canceled, booked = await app.signal(await app.ask(), "cancel"), await app.book(await app.ask())
    desk, refusals = app.runtime.desk, []
    for trip in (canceled, booked):
        with pytest.raises(Refused, match="does not take") as refusal:
            await desk.run(commands.CANCEL, await desk.visit(OPERATOR, trip["id"]), NoBody())
        refusals.append(isinstance(refusal.value, AlreadyDone))
    assert refusals == [True, False]
