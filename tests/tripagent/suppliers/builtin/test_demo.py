from datetime import timedelta

import pytest

from tests.tripagent.suppliers.builtin.samples import OUT, buy, request, searched
from tripagent.places import airport
from tripagent.rates import ReferenceRates
from tripagent.suppliers.demo import DemoAccommodations, DemoFlights


@pytest.fixture
def demo(ledger):
    return DemoFlights(ledger, ReferenceRates()), DemoAccommodations(ledger, ReferenceRates())


async def test_a_modest_week_in_tokyo_fits_on_any_dates(demo):
    for offset in range(0, 800, 11):
        day = OUT + timedelta(days=offset)
        dates = {"depart_on": day, "return_on": day + timedelta(days=7)}
        result = await searched(
            request(flight_budget=300, accommodation_budget=600, **dates), *demo
        )
        assert [option.accommodation.nights for option in result.options] == [7] * 5
        assert result.dropped == ()


@pytest.mark.parametrize("cabin", ["economy", "first"])
@pytest.mark.parametrize(
    ("route", "currency"),
    [
        ("LHR SYD", "GBP"),
        ("AKL HNL", "JPY"),
        ("BOG MDE", "COP"),
        ("MAD WLG", "EUR"),
        ("LGW LHR", "USD"),
    ],
)
async def test_any_route_is_served_in_local_time_and_the_currency_asked(
    demo, route, currency, cabin
):
    result = await searched(request(*route.split(), currency=currency, cabin=cabin), *demo)
    assert result.options
    assert result.dropped == ()
    for option in result.options:
        assert option.rates == ()
        assert all(
            leg.arrives_at.tzinfo == airport(leg.destination).zone for leg in option.flight.legs
        )


async def test_fares_grow_with_distance_cabin_and_party(demo):
    async def fare(*route, **changes):
        offers = await demo[0].find_flights(request(*route, **changes))
        return min(flight.charges[0].amount for flight in offers.apart[0])

    assert await fare() < await fare("Seoul", "Bangkok") < await fare("Seoul", "Paris") < 900
    assert await fare(cabin="business") > 2 * await fare()
    assert await fare(adults=2, children=1) == 3 * await fare()


async def test_an_option_books_once_at_the_price_shown(demo):
    wanted = request(adults=3)
    option = (await searched(wanted, *demo)).options[0]
    flight = await buy(demo[0], option.flight, wanted, "flights")
    room = await buy(demo[1], option.accommodation, wanted, "stay")
    assert flight.charges[0] + room.charges[0] == option.total
    assert flight.reference.startswith("DEMO-")
    assert await buy(demo[0], option.flight, wanted, "flights") == flight != room
