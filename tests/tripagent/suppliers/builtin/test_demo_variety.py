"""The demo as a supplier, without the planner."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise, permutations

import pytest

from statemachine import ManualClock
from tests.tripagent.suppliers.builtin.samples import OUT, buy, request
from tripagent.agents import Scope
from tripagent.domain.offers import Flight
from tripagent.domain.request import Journey, Near, Spot, Times
from tripagent.places import airport, centre, distance_km, find_places
from tripagent.planning.comfort import leg_discomfort
from tripagent.planning.traits import LegTraits
from tripagent.rates import ReferenceRates
from tripagent.suppliers.demo import DemoAccommodations, DemoFlights


@pytest.fixture
def clock():
    return ManualClock(datetime(2027, 1, 1, tzinfo=UTC))


@pytest.fixture
def airline(ledger):
    return DemoFlights(ledger, ReferenceRates())


@pytest.fixture
def hotels(ledger, clock):
    return DemoAccommodations(ledger, ReferenceRates(), clock)


async def ways_out(airline, wanted, scope=Scope.CHOICE):
    return (await airline.find_flights(wanted, scope)).apart[0]


async def rooms(hotels, wanted, scope=Scope.CHOICE, spot=None):
    stay = wanted.stays[0].model_copy(update={"spot": spot})
    return (await hotels.find_accommodations(wanted, stay, scope)).stays


def price(offer):
    return offer.charges[0].amount


async def test_offers_of_the_first_release_keep_their_ids_and_prices(airline, hotels):
    wanted = request(adults=3, currency="EUR")
    offers = await ways_out(airline, wanted) + await rooms(hotels, wanted, Scope.NEAR_MISSES)
    assert {offer.id: price(offer) for offer in offers}.items() >= {
        "demo:ICN-NRT:2027-05-07:1:economy": 279,
        "demo:GMP-HND:2027-05-07:3:economy": 423,
        "demo:ICN-NRT:2027-05-07:8:economy": 288,
        "demo:JP:Tokyo:1:2027-05-07:2027-05-14:3": 546,
        "demo:JP:Tokyo:10:2027-05-07:2027-05-14:2": 4606,
    }.items()


async def test_six_journeys_are_sold_apart_and_bought_as_one(airline):
    cities = [
        find_places(name)[0]
        for name in ["Lisbon", "Rome", "Cairo", "Delhi", "Tokyo", "Lima", "Lisbon"]
    ]
    journeys = tuple(
        Journey(origin=a, destination=b, depart_on=OUT + timedelta(days=4 * n))
        for n, (a, b) in enumerate(pairwise(cities))
    )
    wanted = request().model_copy(update={"journeys": journeys}).with_limits(checked_bags=2)
    chosen = [day[-1] for day in (await airline.find_flights(wanted)).apart]
    assert [flight.outbound.departs_at.date() for flight in chosen] == [
        journey.depart_on for journey in journeys
    ]
    whole = Flight(id="all", legs=tuple(flight.outbound for flight in chosen), charges=())
    assert price(await buy(airline, whole, wanted, "flights")) == sum(map(price, chosen))


async def test_connections_are_plausible_and_some_change_airport(airline):
    changes = 0
    for route in permutations(["MAD", "OSL", "JFK", "SYD", "BOG", "NBO", "HND", "HNL"], 2):
        for leg in (flight.outbound for flight in await ways_out(airline, request(*route))):
            assert len(leg.segments) == leg.stops + 1
            changes += len(leg.airport_changes)
            for a, b in pairwise(leg.segments):
                wait = (b.departs_at.timestamp() - a.arrives_at.timestamp()) / 60
                assert wait >= (45 if a.destination == b.origin else 150), leg.id
            for each in leg.segments:
                ends = [airport(code) for code in (each.origin, each.destination)]
                km = distance_km(*((end.latitude, end.longitude) for end in ends))
                hours = (each.arrives_at.timestamp() - each.departs_at.timestamp()) / 3600
                assert 150 < km / hours < 1100, leg.id
    assert changes


@pytest.mark.parametrize("cabin", ["economy", "business"])
@pytest.mark.parametrize("hour", range(6, 22, 3))
async def test_a_flight_leaves_in_every_part_of_the_day(airline, cabin, hour):
    wanted = request("Zurich", "London", cabin=cabin)
    times = Times(leave_after=time(hour), leave_before=time(hour + 2, 59))
    journeys = tuple(journey.model_copy(update={"times": times}) for journey in wanted.journeys)
    found = await ways_out(airline, wanted.model_copy(update={"journeys": journeys}))
    assert found
    assert all(hour <= flight.outbound.departs_at.hour < hour + 3 for flight in found)


async def test_bags_and_refunds_are_in_the_price_that_is_booked(airline):
    plain = {flight.id: flight for flight in await ways_out(airline, request())}
    assert {flight.checked_bags for flight in plain.values()} == {0, 1}
    wanted = request().with_limits(checked_bags=2, refundable_fare=True)
    found = await ways_out(airline, wanted)
    assert {(f.checked_bags, f.added_bags, f.refundable) for f in found} == {(2, 1, True)}
    for flight in found:
        assert price(flight) > price(plain[flight.id.removesuffix(":flex:bags1")])
        assert (await airline.reprice(flight, wanted)).charges == flight.charges
    assert plain.keys() < {f.id for f in await ways_out(airline, wanted, Scope.NEAR_MISSES)}


async def test_a_real_airline_has_a_stand_in_that_does_not_take_its_name(airline):
    wanted = request().with_limits(airlines=("LH",))
    found = await ways_out(airline, wanted)
    assert {(f.outbound.carrier, f.outbound.airlines) for f in found} == {
        ("Demo Stand-in LH", ("LH",))
    }
    assert await airline.reprice(found[0], wanted)
    others = await ways_out(airline, request().with_limits(not_airlines=("D0", "D1")))
    assert {f.outbound.airlines for f in others} == {("E0",), ("I0",)}


async def test_the_best_of_a_date_are_few_and_lose_no_minimum(airline, hotels):
    wanted = request("Madrid", "Oslo")
    every, best = [await ways_out(airline, wanted, scope) for scope in (Scope.CHOICE, Scope.BEST)]
    assert len(best) < len(every) / 2

    def value(flight):
        return float(price(flight)) + leg_discomfort(LegTraits.of(flight.outbound, flight))

    for measure in (price, value, lambda flight: flight.minutes):
        assert min(map(measure, best)) == min(map(measure, every))
    every, best = [await rooms(hotels, wanted, scope) for scope in (Scope.CHOICE, Scope.BEST)]
    assert len(best) < len(every) / 2
    assert min(map(price, best)) == min(map(price, every))


async def test_stays_vary_and_a_dormitory_needs_asking_for(hotels):
    found = await rooms(hotels, request())
    assert {(s.breakfast, s.free_cancellation) for s in found} == {
        (breakfast, free) for breakfast in (True, False) for free in (True, False)
    }
    assert all(stay.address and stay.position and stay.shared is False for stay in found)
    assert any(stay.conditions for stay in found)
    allowed = await rooms(hotels, request().with_limits(shared_room=True))
    assert [stay.room for stay in allowed if stay.shared] == ["Bed in a shared room"]


@pytest.mark.parametrize(("adults", "count"), [(2, 2), (4, 1), (5, 1), (9, 2), (9, 9)])
async def test_the_party_gets_the_rooms_that_it_asks_for(hotels, adults, count):
    wanted = request(adults=adults).with_limits(rooms=count, min_stars=4)
    found = await rooms(hotels, wanted)
    assert {stay.rooms for stay in found} == {count}
    assert (await hotels.reprice(found[0], wanted)).charges == found[0].charges


async def test_a_named_hotel_is_alone_and_an_unknown_one_is_not_invented(hotels):
    named = await rooms(hotels, request().with_limits(hotel="fictional plaza"))
    assert [stay.name for stay in named] == ["Fictional Plaza Tokyo"]
    unknown = await rooms(hotels, request().with_limits(hotel="Hilton"))
    assert unknown == await rooms(hotels, request())


async def test_districts_are_found_in_either_language_and_any_spot_has_neighbours(hotels):
    wanted = request().with_limits(near=Near(name="there", km=0.5))
    city = wanted.destination
    old_town = await hotels.locate("the Old Town", city)
    assert old_town.position == (await hotels.locate("el casco antiguo", city)).position
    assert await hotels.locate("Tokyo Big Sight", city) is None
    assert "Old town" in {s.neighborhood for s in await rooms(hotels, wanted, spot=old_town)}
    narita = Spot(name="NRT", position=(airport("NRT").latitude, airport("NRT").longitude))
    found = await rooms(hotels, wanted, spot=narita)
    assert len(found) == 3
    assert all(distance_km(stay.position, centre(city)) > 40 for stay in found)
    assert (await buy(hotels, found[0], wanted, "stay")).charges == found[0].charges


async def test_free_cancellation_ends_with_its_deadline(hotels, clock):
    wanted = request().with_limits(hotel="Storybook")
    [early] = await rooms(hotels, wanted)
    assert early.free_cancellation_until == datetime(2027, 5, 6, 9, tzinfo=UTC)
    clock.advance(early.free_cancellation_until - clock.now())
    [late] = await rooms(hotels, wanted)
    assert (late.free_cancellation, late.free_cancellation_until) == (False, None)
    assert await hotels.reprice(early, wanted) is None


async def test_a_spanish_trip_is_offered_in_spanish(hotels):
    wanted = request("Madrid", "London", depart_on=date(2027, 5, 8)).with_limits(hotel="Boutique")
    [stay] = await rooms(hotels, wanted.model_copy(update={"language": "es"}))
    assert (stay.name, stay.room, stay.board, stay.neighborhood) == (
        "Demo Boutique Hotel Londres",
        "Habitación de lujo",
        "Desayuno",
        "Casco antiguo",
    )
    assert stay.address.endswith(", Londres")
    assert stay.id == (await rooms(hotels, wanted))[0].id
