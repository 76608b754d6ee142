import json

import pytest

from statemachine import Unavailable
from tests.fakes.duffel import Bag, Fare, error
from tests.fakes.supplier import Fault
from tests.tripagent.suppliers.live.samples import order_for, traveller, trip, usd
from tripagent.agents import Scope
from tripagent.domain.purchases import OfferRefused

TWO_BAGS = trip(checked_bags=2)


async def found(duffel, request=TWO_BAGS):
    return (await duffel.find_flights(request)).whole


async def test_missing_bags_are_in_the_price_and_ordered_for_everyone_with_a_seat(duffel, airline):
    airline.fares = [Fare(bags=0, connects=True, bags_on_sale=(Bag("30.50"),))]
    request = trip(checked_bags=2, children=2, child_ages=(7, 1))
    (flight,) = await found(duffel, request)
    assert (flight.checked_bags, flight.added_bags, flight.added_bag_kg) == (2, 2, 23)
    assert flight.charges == (usd(524),)  # 280, and two bags each way for two

    party = (traveller(), traveller("Tomás", "2020-01-10"), traveller("Bia", "2026-01-10"))
    order = order_for(await duffel.reprice(flight, request), request, party)
    assert (await duffel.purchase(flight, order)).charges == flight.charges
    assert [service["quantity"] for service in airline.ledger[0].request["services"]] == [2] * 4


@pytest.mark.parametrize(
    ("included", "on_sale", "price"),
    [
        (1, [Bag("30.00")], 340),
        (0, [Bag("50.00", by_slice=False)], 380),
        (0, [Bag("30.00"), Bag("50.00", by_slice=False)], 380),
        (0, [Bag("45.00", most=1), Bag("30.00", most=1)], 430),
        (1, [Bag("5.00", type="carry_on"), Bag("30.00")], 340),
    ],
)
async def test_only_what_is_lacking_is_bought_and_at_the_lowest_price(
    duffel, airline, included, on_sale, price
):
    airline.fares = [Fare(bags=included, bags_on_sale=on_sale)]
    (flight,) = await found(duffel)
    assert (flight.charges, flight.added_bags) == ((usd(price),), 2 - included)


@pytest.mark.parametrize(
    "on_sale", [[], [Bag(most=1)], [Bag(type="carry_on")], [Bag(currency="GBP")], [Bag("NaN")]]
)
async def test_bags_that_are_not_on_sale_are_not_promised(duffel, airline, on_sale):
    airline.fares = [Fare(bags=0, bags_on_sale=on_sale)]
    offers = await duffel.find_flights(TWO_BAGS)
    assert offers.whole == ()
    assert "does not sell the bags" in offers.dropped[0].reason


async def test_the_smallest_allowance_of_anyone_with_a_seat_counts(duffel, airline):
    def without_the_childs(offers):
        offers = json.loads(json.dumps(offers))
        offers[0]["slices"][1]["segments"][0]["passengers"][1]["baggages"] = []
        return offers

    airline.tamper = without_the_childs
    (flight,) = await found(duffel, trip(children=1, child_ages=(7,)))
    assert flight.checked_bags == 0


async def test_a_lap_infant_is_known_from_the_search_if_the_offer_does_not_say(duffel, airline):
    airline.tamper = lambda offers: [
        offer | {"passengers": [{"id": one["id"]} for one in offer["passengers"]]}
        for offer in offers
    ]
    (flight,) = await found(duffel, trip(children=1, child_ages=(1,)))
    assert flight.checked_bags == 1


async def test_a_fare_with_enough_bags_takes_no_further_call(duffel, airline):
    airline.fares = [Fare(bags=2, bags_on_sale=(Bag(),))]
    (flight,) = await found(duffel)
    assert (flight.added_bags, flight.charges, airline.calls["read"]) == (0, (usd(280),), [])


async def test_the_cheapest_the_fastest_and_each_airline_are_priced_under_a_cap(duffel, airline):
    sells = {"bags": 0, "bags_on_sale": (Bag(),)}
    airline.fares = [Fare(f"{200 + n}.00", number=2 * n + 2, bags=0) for n in range(30)]
    airline.fares += [Fare("500.00", airline="TP", **sells), Fare("900.00", minutes=90, **sells)]
    flights = (await duffel.find_flights(TWO_BAGS, Scope.BEST)).whole
    assert sorted(flight.charges[0].amount for flight in flights) == [620, 1020]
    assert len(airline.calls["read"]) == 12


async def test_one_airlines_fault_loses_its_fare_but_is_never_an_empty_answer(duffel, airline):
    airline.fares = [Fare(number=number, bags_on_sale=(Bag(),)) for number in (101, 201)]
    airline.misbehave("read", Fault(error(502, "airline_internal")), times=3)
    with pytest.raises(Unavailable, match="airline_internal"):
        await found(duffel)
    assert len(await found(duffel)) == 1


@pytest.mark.parametrize(
    ("on_sale", "charges"),
    [
        ([Bag("40.00")], (usd(360),)),
        ([Bag("10.00", kg=15), Bag("30.00")], (usd(340),)),
        ([Bag("10.00", kg=15)], None),
        ([], None),
    ],
)
async def test_bags_are_priced_again_and_never_swapped_for_lighter_ones(
    duffel, airline, on_sale, charges
):
    airline.fares = [Fare(bags_on_sale=(Bag("30.00"),))]
    (flight,) = await found(duffel)
    airline.fares[0].bags_on_sale = on_sale
    quote = await duffel.reprice(flight, TWO_BAGS)
    assert (quote and quote.charges) == charges


async def test_bags_withdrawn_at_the_last_moment_buy_nothing(duffel, airline):
    airline.fares = [Fare(bags_on_sale=(Bag(),))]
    (flight,) = await found(duffel)
    order = order_for(await duffel.reprice(flight, TWO_BAGS), TWO_BAGS)
    airline.fares[0].bags_on_sale = ()
    with pytest.raises(OfferRefused, match="bags"):
        await duffel.purchase(flight, order)
    assert airline.ledger == []
