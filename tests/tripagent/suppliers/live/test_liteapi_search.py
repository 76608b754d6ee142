from datetime import UTC, datetime, timedelta

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st

from statemachine import NeedsOperator, Unavailable
from tests.fakes.liteapi import Hotel, Room, error
from tests.fakes.supplier import DROP, Fault, body_of
from tests.tripagent.suppliers.live.samples import HTML, trip, usd
from tripagent.domain.request import Place
from tripagent.suppliers.liteapi.guests import occupancies


async def find(liteapi, request=None):
    request = request or trip()
    return await liteapi.find_accommodations(request, *request.stays)


async def only_stay(liteapi, request=None):
    (stay,) = (await find(liteapi, request)).stays
    return stay


def changing(change):
    def tamper(reply):
        change(reply["data"][0]["roomTypes"][0])
        return reply

    return tamper


async def test_a_stay_is_priced_for_all_its_rooms_with_what_is_due_at_the_desk(liteapi, hotels):
    hotels.hotels[0].rooms = [Room(270.35, tax_at_desk=12.1, board="BB")]
    stay = await only_stay(liteapi, trip(adults=3, children=1, child_ages=(7,)))
    assert body_of(hotels.calls["search"][0])["occupancies"] == [
        {"adults": 2, "children": []},
        {"adults": 1, "children": [7]},
    ]
    assert (stay.name, stay.stars, stay.rooms, stay.nights) == ("Ueno House", 3, 2, 7)
    assert (stay.charge, stay.due_at_property) == (usd("540.70"), (usd("24.20"),))
    assert (stay.board, stay.taxes_known) == ("Bed and Breakfast", True)
    assert stay.free_cancellation_until == datetime(2027, 5, 5, 12, tzinfo=UTC)


@given(st.integers(1, 9), st.lists(st.integers(0, 17), max_size=8))
def test_every_traveller_gets_a_room_and_every_room_an_adult(adults, ages):
    rooms = occupancies(trip(adults=adults, children=len(ages), child_ages=tuple(ages)).party)
    assert sum(room["adults"] for room in rooms) == adults
    assert sorted(age for room in rooms for age in room["children"]) == sorted(ages)
    assert {room["adults"] for room in rooms} <= {1, 2}


@pytest.mark.parametrize("days", [None, 90], ids=["not refundable", "refundable until last month"])
async def test_a_room_that_costs_money_to_cancel_says_so(liteapi, hotels, days):
    hotels.hotels[0].rooms = [Room(free_until_days_before=days)]
    assert not (await only_stay(liteapi)).free_cancellation


@pytest.mark.parametrize(
    "rate", [{"retailRate": {"taxesAndFees": None}}, {"remarks": "<p>A resort fee is due</p>"}]
)
async def test_taxes_that_are_not_listed_are_marked_unknown(liteapi, hotels, rate):
    hotels.tamper = changing(lambda offer: offer["rates"][0].update(rate))
    assert not (await only_stay(liteapi)).taxes_known


async def test_a_price_may_come_in_a_list_and_in_another_currency(liteapi, hotels):
    price = [{"amount": 61000, "currency": "JPY"}]
    hotels.tamper = changing(lambda offer: offer.update(offerRetailRate=price))
    charge = (await only_stay(liteapi)).charge
    assert (charge.amount, charge.currency) == (61000, "JPY")


async def test_a_stay_far_from_the_city_is_dropped(liteapi, hotels):
    paris = Place(name="Paris", country="FR", code="PAR", airports=("CDG", "ORY"))
    hotels.hotels = [
        Hotel("lp1", "Marais", "Paris", (48.86, 2.36), "FR"),
        Hotel("lp2", "Lyon Bargain", "Paris", (45.76, 4.84), "FR", rooms=[Room(70)]),
        Hotel("lp3", "Texas Motel", "Paris", None, "US"),
    ]
    found = await find(liteapi, trip(destination=paris))
    assert [stay.name for stay in found.stays] == ["Marais"]
    assert [(dropped.offer, dropped.reason) for dropped in found.dropped] == [
        ("Lyon Bargain", "it is 392 km from Paris"),
        ("Texas Motel", "it is in another country"),
    ]


async def test_a_city_that_liteapi_spells_differently_is_found_on_the_map(liteapi, hotels):
    hotels.hotels = [Hotel(city="Tōkyō-to")]
    hotels.misbehave("search", Fault(error(400, 4000, "hotel ids not found")))
    assert (await only_stay(liteapi)).name == "Ueno House"


async def test_a_short_page_is_not_taken_for_the_last(liteapi, hotels):
    hotels.hotels = [Hotel(f"lp{n}", rooms=[Room()] * (n % 100 == 0)) for n in range(450)]
    assert len((await find(liteapi)).stays) == 5


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda offer: offer.update(offerRetailRate={"amount": 0, "currency": "USD"}), "amount"),
        (lambda offer: offer.update(offerRetailRate=None), "offerRetailRate"),
        (lambda offer: offer.update(rates=[]), "rates"),
        (lambda offer: offer["rates"][0].update(maxOccupancy=1), "hold the party"),
        (lambda offer: offer["rates"][0].update(childCount=0), "hold the party"),
    ],
)
async def test_an_offer_that_will_not_do_is_dropped_with_a_reason(liteapi, hotels, spoil, reason):
    hotels.hotels[0].rooms = [Room(), Room(500, "Family Room")]
    hotels.tamper = changing(spoil)
    found = await find(liteapi, trip(children=1, child_ages=(7,)))
    assert [stay.room for stay in found.stays] == ["Family Room"]
    assert reason in found.dropped[0].reason


@pytest.mark.parametrize("reply", [error(200, 2001), httpx.Response(204)])
async def test_no_availability_is_an_empty_result(liteapi, hotels, reply):
    hotels.misbehave("search", Fault(reply), times=2)
    assert (await find(liteapi)).stays == ()


@pytest.mark.parametrize(
    ("reply", "raised"),
    [
        (error(200, 5000), Unavailable),
        (error(400, 5000), Unavailable),
        (error(500, 4291), Unavailable),
        (httpx.Response(200), Unavailable),
        (httpx.Response(200, text=HTML), Unavailable),
        (httpx.Response(200, json={"data": [{"hotelId": "lp1"}, 7]}), Unavailable),
        (DROP, Unavailable),
        (error(400, 4002), NeedsOperator),
        (error(403, 40302), NeedsOperator),
    ],
)
async def test_a_failed_search_is_never_an_empty_one(liteapi, hotels, reply, raised):
    hotels.misbehave("search", Fault(reply), times=4)
    with pytest.raises(raised):
        await find(liteapi)


async def test_the_same_room_is_found_days_later_at_the_prebooks_price(liteapi, hotels, clock):
    stay = await only_stay(liteapi)
    clock.time += timedelta(days=2)
    cheaper_but_other = [Room(100 + n, f"Dormitory {n}") for n in range(6)]
    hotels.hotels[0].rooms = [*cheaper_but_other, Room(at_prebook={"price": 421, "tax_at_desk": 5})]
    quote = await liteapi.reprice(stay, trip())
    assert (quote.charges, quote.due_at_property) == ((usd(421),), (usd(5),))


@pytest.mark.parametrize(
    "other",
    [
        {"name": "Twin Room"},
        {"board": "BB"},
        {"free_until_days_before": 9},
        {"free_until_days_before": None},
        {"prebooks": False},
        {"flags": ("boardChanged",)},
        {"flags": ("cancellationChanged",)},
        {"at_prebook": {"board": "BB"}},
        {"at_prebook": {"free_until_days_before": None}},
        {"at_prebook": {"name": "Single Room"}},
    ],
)
async def test_another_room_or_a_substitute_is_not_the_same_offer(liteapi, hotels, other):
    stay = await only_stay(liteapi)
    hotels.hotels[0].rooms = [Room(**other)]
    assert await liteapi.reprice(stay, trip()) is None


async def test_a_room_whose_free_cancellation_has_run_out_is_not_the_same(liteapi, clock):
    stay = await only_stay(liteapi)
    clock.time = stay.free_cancellation_until
    assert await liteapi.reprice(stay, trip()) is None


@pytest.mark.parametrize("first", [{"prebooks": False}, {"at_prebook": {"price": 480}}])
async def test_the_next_rate_is_tried_when_the_cheapest_does_not_hold(liteapi, hotels, first):
    stay = await only_stay(liteapi)
    hotels.hotels[0].rooms = [Room(400, **first), Room(410)]
    assert (await liteapi.reprice(stay, trip())).charges == (usd(410),)


@pytest.mark.parametrize(
    "reply", [error(400, 2001), error(409, 2001), error(408, 4040), error(400, 4002)]
)
async def test_an_offer_that_fails_its_prebook_is_gone(liteapi, hotels, reply):
    stay = await only_stay(liteapi)
    hotels.misbehave("prebook", Fault(reply))
    assert await liteapi.reprice(stay, trip()) is None


@pytest.mark.parametrize("reply", [error(408, 4016), error(400, 4011), httpx.Response(200), DROP])
async def test_a_prebook_that_times_out_can_be_repeated(liteapi, hotels, reply):
    stay = await only_stay(liteapi)
    hotels.misbehave("prebook", Fault(reply))
    with pytest.raises(Unavailable):
        await liteapi.reprice(stay, trip())
    assert await liteapi.reprice(stay, trip())


async def test_ids_stay_as_waiting_trips_have_stored_them(liteapi):
    assert (await only_stay(liteapi)).id == "liteapi-03131162e5951ff5d954"
