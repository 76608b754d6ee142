"""What a trip asks of a stay is asked of LiteAPI, whose lists are cut short."""

from dataclasses import replace

import httpx
import pytest

from statemachine import NeedsOperator, Unavailable
from tests.fakes.liteapi import Hotel, Room, Venue, error
from tests.fakes.supplier import DROP, Fault, body_of
from tests.tripagent.suppliers.live.samples import TOKYO, order_for, traveller, trip
from tripagent import places
from tripagent.agents import Scope
from tripagent.domain.request import Near, Spot

BIG_SIGHT = Spot(name="Tokyo Big Sight", position=(35.63, 139.794))
NEAR = Near(name="Big Sight", km=2)


async def find(liteapi, scope=Scope.CHOICE, spot=None, request=None, **limits):
    request = (request or trip()).with_limits(**limits)
    stay = request.stays[0].model_copy(update={"spot": spot})
    return (await liteapi.find_accommodations(request, stay, scope)).stays


def names(stays):
    return {stay.name for stay in stays}


def crowd():
    """More hotels than a search reads."""
    return [Hotel(f"lp-{n}", f"Plain {n}", rooms=[Room()] * (n % 200 == 0)) for n in range(600)]


@pytest.mark.parametrize(
    ("limit", "room"), [("breakfast", {"board": "HB"}), ("free_cancellation", {})]
)
async def test_a_rate_is_found_behind_many_cheaper_ones(liteapi, hotels, limit, room):
    cheaper = [Room(100 + n, f"Saver {n}", free_until_days_before=None) for n in range(6)]
    hotels.hotels[0].rooms = [*cheaper, Room(**room)]
    (stay,) = await find(liteapi, **{limit: True})
    assert getattr(stay, limit) is True
    assert await liteapi.reprice(stay, trip().with_limits(**{limit: True}))


@pytest.mark.parametrize(
    "limits",
    [
        {"min_stars": 4},
        {"hotel": "bay astoria"},
        {"hotel": "The Astoria Bay Hotel"},
        {"near": NEAR},
    ],
)
async def test_a_hotel_is_found_behind_many_others(liteapi, hotels, limits):
    hotels.hotels = [*crowd(), Hotel(name="Bay Astoria", stars=4.5, position=(35.635, 139.79))]
    assert "Bay Astoria" not in names(await find(liteapi))
    spot = BIG_SIGHT if "near" in limits else None
    assert names(await find(liteapi, spot=spot, **limits)) == {"Bay Astoria"}


async def test_a_named_hotel_that_misses_a_limit_is_not_taken_for_absent(liteapi, hotels):
    hotels.hotels.append(Hotel("lp2", "Astoria", rooms=[Room(board="BB")]))
    assert names(await find(liteapi, hotel="Ueno House", breakfast=True)) == {"Ueno House"}


async def test_a_city_without_the_named_hotel_offers_others(liteapi):
    assert names(await find(liteapi, hotel="Astoria")) == {"Ueno House"}


async def test_separate_rooms_are_searched_and_booked_as_such(liteapi, hotels):
    request = trip(adults=2).with_limits(rooms=2)
    (stay,) = await find(liteapi, request=request)
    order = order_for(await liteapi.reprice(stay, request), request, [*map(traveller, "AB")])
    await liteapi.purchase(stay, order)
    assert (stay.rooms, hotels.ledger[0].amount) == (2, 840)
    assert [guest["firstName"] for guest in hotels.ledger[0].request["guests"]] == ["A", "B"]


async def test_one_room_for_many_is_asked_for_as_one(liteapi, hotels):
    hotels.hotels[0].rooms = [Room(sleeps=2), Room(600, "Triple Room", sleeps=3)]
    (stay,) = await find(liteapi, request=trip(adults=3), rooms=1)
    assert (stay.room, stay.rooms) == ("Triple Room", 1)


async def test_near_misses_break_each_limit_alone(liteapi, hotels):
    strict = [Room(100 + n, f"Saver {n}", free_until_days_before=None) for n in range(4)]
    hotels.hotels[0].rooms = [*strict, Room(), replace(strict[0], price=500, board="BB")]
    limits = {"breakfast": True, "free_cancellation": True}
    assert await find(liteapi, **limits) == ()
    missed = await find(liteapi, Scope.NEAR_MISSES, **limits)
    terms = {(stay.breakfast, stay.free_cancellation) for stay in missed}
    assert terms == {(False, False), (False, True), (True, False)}


async def test_near_misses_lie_further_away_or_have_other_names(liteapi, hotels):
    hotels.hotels.append(Hotel("lp2", "Astoria"))
    missed = await find(liteapi, Scope.NEAR_MISSES, BIG_SIGHT, near=NEAR, hotel="Astoria")
    assert names(missed) == {"Astoria", "Ueno House"}


async def test_one_date_of_many_takes_one_call(liteapi, hotels):
    hotels.hotels = crowd()
    assert names(await find(liteapi, Scope.BEST)) == {"Plain 0"}
    assert len(hotels.calls["search"]) == 1


async def test_a_position_that_the_search_leaves_out_is_looked_up(liteapi, hotels):
    hotels.hotels = [Hotel(position=(35.635, 139.79), tells_position=False)]
    (stay,) = await find(liteapi, spot=BIG_SIGHT, near=NEAR)
    assert stay.position == (35.635, 139.79)
    assert body_of(hotels.calls["search"][0])["radius"] == 2000


async def test_a_hotel_at_a_distant_airport_is_kept_when_that_is_asked_for(liteapi, hotels):
    hotels.hotels = [Hotel(name="Runway Inn", city="Narita", position=(35.78, 140.38))]
    found = await find(liteapi, spot=places.landmark("Narita airport", TOKYO), near=Near())
    assert names(found) == {"Runway Inn"}


@pytest.mark.parametrize(
    ("island", "on_it", "across_the_water"),
    [
        ("Tenerife", (28.09, -16.74), (28.09, -17.11)),
        ("Fuerteventura", (28.05, -14.35), (28.86, -13.83)),
        ("Mallorca", (39.71, 3.46), (39.93, 3.83)),
        ("Kos", (36.74, 26.97), (37.01, 27.26)),
    ],
)
async def test_an_island_is_searched_from_end_to_end(
    liteapi, hotels, island, on_it, across_the_water
):
    (place,) = places.find_places(island)
    hotels.hotels = [
        Hotel("lp1", "Capital", place.name, places.centre(place), place.country),
        Hotel("lp2", "Far Beach", "Resort", on_it, place.country),
        Hotel("lp3", "Ferry Away", "Harbour", across_the_water, place.country),
    ]
    assert names(await find(liteapi, request=trip(destination=place))) == {"Capital", "Far Beach"}


async def test_a_venue_off_the_island_gets_the_hotels_beside_it(liteapi, hotels):
    request = trip(destination=places.find_places("Fuerteventura")[0])
    hotels.hotels = [Hotel("lp1", "Marina", "Playa Blanca", (28.86, -13.83), "ES")]
    spot = Spot(name="Marina Rubicón", position=(28.858, -13.815))
    assert names(await find(liteapi, spot=spot, request=request, near=Near())) == {"Marina"}


async def test_a_venue_is_found_in_the_city_and_not_at_its_namesake(liteapi, hotels):
    hotels.venues.insert(0, Venue("Big Sight Diner", (40.7, -74.0)))
    assert await liteapi.locate("big sight", TOKYO) == BIG_SIGHT


@pytest.mark.parametrize("name", ["our office", "the Tokyo office"])
async def test_a_suggestion_that_has_only_the_city_in_common_is_no_match(liteapi, hotels, name):
    assert await liteapi.locate(name, TOKYO) is None
    assert hotels.calls["place"] == []


@pytest.mark.parametrize("call", ["places", "place"])
@pytest.mark.parametrize(
    ("reply", "raised"),
    [(DROP, Unavailable), (httpx.Response(200), Unavailable), (error(401, 401), NeedsOperator)],
)
async def test_an_outage_is_not_a_venue_that_was_not_found(liteapi, hotels, call, reply, raised):
    hotels.misbehave(call, Fault(reply))
    with pytest.raises(raised):
        await liteapi.locate("Big Sight", TOKYO)
