"""The rules of a booking hold for any caller: these signals go straight to the engine."""

from dataclasses import replace
from datetime import date

import pytest
from pydantic import ValidationError

from statemachine import Refused
from tests.api.harness import NOW, PHONE, RITA, choice
from tripagent.domain.money import Money, Rate
from tripagent.domain.reasons import Reason
from tripagent.domain.travellers import Objection
from tripagent.trip.signals import BookTrip

NOTHING = Money(amount=0, currency="USD")
PLENTY_OF_EUROS = Money(amount=10**6, currency="EUR")
TOO_LONG = Objection(field="travellers.0.given_name", reason=Reason.quoting("too long"))


def stated(trip, **changes):
    judged = {"today": NOW.date(), "objections": (), "approval_above": None, "rate": None}
    return choice(trip) | judged | changes


def euros_for(currency):
    return Rate(source=currency, target="EUR", factor=1, as_of=NOW.date())


async def send(app, trip, **changes):
    return await app.runtime.engine.signal(trip["id"], BookTrip(**stated(trip, **changes)))


# Without a tolerance no rise is accepted, so leaving that out gets past nothing.
@pytest.mark.parametrize("field", [name for name in BookTrip.model_fields if name != "tolerance"])
def test_no_input_of_a_rule_can_be_left_out(field):
    whole = stated({"options": [{"id": "any"}]})
    BookTrip(**whole)
    del whole[field]
    with pytest.raises(ValidationError, match=field):
        BookTrip(**whole)


async def test_a_booking_that_breaks_a_rule_is_refused_by_its_guard(app):
    earlier = await app.ask()
    trip = await app.signal(earlier, "refine", {"criteria": {"flight_budget": 400}})
    for changes, guard in [
        ({"option_id": "never"}, "was_offered"),
        ({"option_id": earlier["options"][0]["id"]}, "was_offered"),
        ({"travellers": []}, "party_fits"),
        ({"travellers": [RITA, RITA]}, "party_fits"),
        ({"travellers": [RITA | {"born_on": "2015-05-08"}]}, "party_fits"),  # 11 at departure
        ({"today": date(1989, 5, 1)}, "party_fits"),
        ({"objections": [TOO_LONG]}, "suppliers_agree"),
    ]:
        with pytest.raises(Refused) as refusal:
            await send(app, trip, **changes)
        assert refusal.value.guards == (guard,)
    assert await app.get(trip) == trip
    twelve_at_departure = RITA | {"born_on": "2015-05-07"}
    assert (await send(app, trip, travellers=[twelve_at_departure])).state_name == "Booking"


@pytest.mark.parametrize(
    ("limit", "rate", "state"),
    [
        (NOTHING, None, "AwaitingApproval"),
        (PLENTY_OF_EUROS, None, "AwaitingApproval"),
        (PLENTY_OF_EUROS, euros_for("JPY"), "AwaitingApproval"),
        (PLENTY_OF_EUROS, euros_for("USD"), "Booking"),
    ],
)
async def test_only_a_price_that_is_shown_to_be_within_the_limit_skips_approval(
    app, limit, rate, state
):
    booked = await send(app, await app.ask(), approval_above=limit, rate=rate)
    assert booked.state_name == state


async def test_a_booking_of_the_first_version_still_passes_every_guard(app):
    trip = await app.book(await app.ask())
    engine = app.runtime.engine
    [entry] = [each for each in await engine.history(trip["id"]) if each.name == "BookTrip"]
    as_released = replace(entry, version=1, data=choice(trip), versions={})

    upgraded = engine.value_of(as_released)

    assert (upgraded.phone, upgraded.objections) == (PHONE, ())
    other = await app.ask()
    again = upgraded.model_copy(update={"option_id": other["options"][0]["id"]})
    assert (await engine.signal(other["id"], again)).state_name == "Booking"
