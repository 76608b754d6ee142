from datetime import UTC, date, datetime

import pytest

from statemachine import ManualClock, StorageUnavailable
from tests.tripagent.planning.samples import usd
from tests.tripagent.suppliers.builtin.samples import (
    FLIGHTS,
    HOME,
    OUT,
    STAYS,
    buy,
    catalog_of,
    order,
    request,
    rooms_of,
    searched,
)
from tripagent.agents import Scope
from tripagent.domain.purchases import OfferRefused, OutcomeUnknown, PriceChanged
from tripagent.suppliers.catalog import CatalogFlights
from tripagent.suppliers.ledger import Ledger


async def first_option(suppliers, wanted=None):
    return (await searched(wanted or request(), *suppliers)).options[0]


async def test_each_traveller_takes_a_seat_and_a_bed(shop):
    suppliers = shop(FLIGHTS.replace(",2\n", ",3\n"), STAYS.replace(",1\n", ",2\n"))
    option = await first_option(suppliers, request(adults=2, children=1))
    assert option.flight_price == usd("3691.50")
    assert (option.accommodation.rooms, option.accommodation_price) == (2, usd(819))


async def test_a_row_that_names_a_city_does_not_answer_for_one_of_its_airports(shop):
    airline, _ = shop(FLIGHTS + "F3,Seoul,Tokyo,2027-05-07 08:00,2027-05-07 10:00,90\n")
    assert {f.outbound.origin for f in (await airline.find_flights(request())).apart[0]} == {
        "ICN",
        "SEL",
    }
    assert [f.outbound.origin for f in (await airline.find_flights(request("ICN"))).apart[0]] == [
        "ICN"
    ]
    assert (await airline.find_flights(request("GMP"))).apart[0] == ()


async def test_sold_out_seats_vanish_and_cannot_be_bought(shop):
    airline, _ = suppliers = shop()
    two = request(adults=2)
    flight = (await first_option(suppliers, two)).flight
    quote = await airline.reprice(flight, two)
    await airline.purchase(flight, order("first", quote, two))
    with pytest.raises(OfferRefused, match="sold out"):
        await airline.purchase(flight, order("second", quote, two))
    assert await airline.reprice(flight, two) is None
    left = await airline.find_flights(request())
    assert (len(left.apart[0]), len(left.apart[-1])) == (1, 0)


async def test_rooms_are_sold_night_by_night_and_come_back_when_released(shop):
    _, hotels = shop()

    async def free(check_in, check_out):
        wanted = request(depart_on=check_in, return_on=check_out)
        return (await hotels.find_accommodations(wanted, *wanted.stays)).stays

    purchase = await buy(hotels, (await free(OUT, HOME))[0], request(), "key")
    assert not await free(date(2027, 5, 13), date(2027, 5, 15))
    assert await free(date(2027, 5, 1), OUT)
    assert await free(HOME, date(2027, 5, 31))
    assert not await free(HOME, date(2027, 6, 1))
    await hotels.release(purchase)
    assert await free(OUT, HOME)


async def test_rows_behind_a_sold_out_shortlist_come_forward(shop):
    rows = "".join(f"X{n},Inn {n},Tokyo,2027-05-01,2027-05-31,{10 + n},3,1\n" for n in range(9))
    _, hotels = shop(stays=STAYS + rows)
    for n in range(9):
        cheapest = (await rooms_of(hotels, Scope.BEST))[0]
        assert cheapest.name == f"Inn {n}"
        await buy(hotels, cheapest, request(), str(n))


@pytest.mark.parametrize(
    ("old", "new", "price", "refusal"),
    [
        ("112.50", "150.00", usd(1268), PriceChanged),
        ("09:55", "11:55", None, OfferRefused),
        ("F1,", "F9,", None, OfferRefused),
    ],
)
async def test_files_that_change_over_a_restart(shop, old, new, price, refusal):
    before, wanted = shop(), request()
    flight = (await first_option(before)).flight
    quote = await before[0].reprice(flight, wanted)
    booked = await before[0].purchase(flight, order("sent", quote, wanted))

    airline, _ = shop(FLIGHTS.replace(old, new))
    today = await airline.reprice(flight, wanted)
    assert (today and today.charges[0]) == price
    assert await airline.purchase(flight, order("sent", quote, wanted)) == booked
    with pytest.raises(OfferRefused) as refused:
        await airline.purchase(flight, order("unsent", quote, wanted))
    assert refused.type is refusal
    assert await airline.look_up(flight, order("unsent", quote, wanted)) is None


async def test_a_room_is_repriced_from_the_present_file(shop):
    room = (await first_option(shop())).accommodation
    assert (await shop(stays=STAYS.replace("58.50", "60"))[1].reprice(room, request())).charges == (
        usd(420),
    )
    assert await shop(stays=STAYS.replace("05-31", "05-13"))[1].reprice(room, request()) is None


async def test_a_commit_that_does_not_report_back_is_an_unknown_outcome(shop, database):
    class LosesTheAnswer:
        read = database.read

        async def write(self, change):
            await database.write(change)
            raise StorageUnavailable("the link broke")

    airline, _ = suppliers = shop(ledger=Ledger(LosesTheAnswer()))
    flight = (await first_option(suppliers)).flight
    sent = order("key", await airline.reprice(flight, request()), request())
    with pytest.raises(OutcomeUnknown):
        await airline.purchase(flight, sent)
    assert await airline.look_up(flight, sent)


async def test_flights_that_have_left_do_not_hide_the_one_still_to_go(tmp_path, ledger):
    left = "".join(f"L{n},ICN,NRT,2027-05-07 05:00,2027-05-07 07:00,50\n" for n in range(9))
    six_in_seoul = ManualClock(datetime(2027, 5, 6, 21, tzinfo=UTC))
    airline = CatalogFlights(catalog_of(tmp_path, flights=FLIGHTS + left), ledger, six_in_seoul)
    (flight,) = (await airline.find_flights(request())).apart[0]
    assert flight.charges == (usd("112.50"),)
