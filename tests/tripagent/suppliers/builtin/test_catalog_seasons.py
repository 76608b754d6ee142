from datetime import date

import pytest

from tests.tripagent.suppliers.builtin.samples import STAYS, buy, request, rooms_of, table
from tripagent.domain.money import Money

LOW = {"available_from": "2027-04-01", "available_until": "2027-07-01", "price_per_night": "80"}
HIGH = {"available_from": "2027-07-01", "available_until": "2027-10-01", "price_per_night": "140"}
ACROSS = {"depart_on": date(2027, 6, 28), "return_on": date(2027, 7, 3)}


@pytest.fixture
def hotel(shop):
    return lambda *rows: shop(stays=table(STAYS, *rows))[1]


async def prices(hotels, **asked):
    return [room.charge.amount for room in await rooms_of(hotels, **ACROSS | asked)]


async def test_each_night_costs_what_its_season_does(hotel, caplog):
    assert await prices(hotel(HIGH, LOW)) == [520]
    assert await prices(hotel(LOW, HIGH), return_on=date(2027, 7, 1)) == [240]
    assert await prices(hotel(LOW, HIGH), depart_on=date(2027, 7, 1)) == [280]
    assert caplog.messages == []


async def test_a_row_for_every_night(hotel):
    nights = (
        {
            "available_from": f"2027-07-{n:02}",
            "available_until": f"2027-07-{n + 1:02}",
            "price_per_night": n,
        }
        for n in range(1, 30)
    )
    dates = {"depart_on": date(2027, 7, 1), "return_on": date(2027, 7, 13)}
    (room,) = await rooms_of(hotels := hotel(*nights), **dates)
    assert (await buy(hotels, room, request(**dates), "key")).charges == (Money.of(78, "USD"),)


@pytest.mark.parametrize("other", [{"name": "Annex"}, {"room": "Suite"}, {"sleeps": "4"}])
async def test_nobody_is_made_to_change_rooms(hotel, other):
    assert await prices(hotel(LOW, HIGH | other)) == []


@pytest.mark.parametrize(
    ("low", "high", "joined"),
    [
        ({"address": "1 Ueno"}, {"address": "9 Haneda"}, False),
        ({"latitude": 35.71, "longitude": 139.78}, {"latitude": 35.55, "longitude": 139.78}, False),
        ({"address": "1 Ueno"}, {}, True),
    ],
)
async def test_two_hotels_of_a_chain_do_not_make_one_stay(hotel, low, high, joined):
    assert await prices(hotel(LOW | low, HIGH | high)) == [520] * joined


async def test_a_stay_takes_its_nights_from_each_season_and_gives_them_back(hotel):
    hotels = hotel(LOW, HIGH)
    (room,) = await rooms_of(hotels, **ACROSS)
    purchase = await buy(hotels, room, request(**ACROSS), "key")
    assert await hotels.reprice(room, request(**ACROSS)) is None
    assert await prices(hotels, return_on=date(2027, 6, 29)) == []
    assert await prices(hotels, depart_on=date(2027, 7, 2)) == []
    assert await prices(hotels, depart_on=date(2027, 7, 3), return_on=date(2027, 7, 4)) == [140]
    await hotels.release(purchase)
    assert await prices(hotels) == [520]


async def test_a_season_that_is_sold_out_gives_way_to_its_dearer_row(hotel):
    hotels = hotel(LOW | {"rooms": "2"}, HIGH, HIGH | {"price_per_night": "150"})
    for total in 520, 540:
        (room,) = await rooms_of(hotels, **ACROSS)
        purchase = await buy(hotels, room, request(**ACROSS), str(total))
        assert purchase.charges == (Money.of(total, "USD"),)


async def test_a_stay_is_repriced_from_both_seasons(hotel):
    (room,) = await rooms_of(hotel(LOW, HIGH), **ACROSS)
    quote = await hotel(LOW, HIGH | {"price_per_night": "100"}).reprice(room, request(**ACROSS))
    assert quote.charges == (Money.of(440, "USD"),)
    assert await hotel(LOW).reprice(room, request(**ACROSS)) is None


async def test_only_what_holds_for_every_night_is_promised(hotel):
    low = LOW | {"breakfast": "yes", "free_cancellation_days": "1"}
    (room,) = await rooms_of(hotel(low, HIGH | {"free_cancellation_days": "7"}), **ACROSS)
    assert (room.breakfast, room.free_cancellation_until.date()) == (None, date(2027, 6, 21))
    with_breakfast = low | HIGH | {"price_per_night": "150"}
    assert await prices(hotel(low, HIGH, with_breakfast), breakfast=True) == [540]


async def test_a_night_that_no_season_sells_is_pointed_out(hotel, caplog):
    assert await prices(hotel(LOW | {"available_until": "2027-06-30"}, HIGH)) == []
    assert "Sample Inn has no price for the night of 2027-06-30" in caplog.text
