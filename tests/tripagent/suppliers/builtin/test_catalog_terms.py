from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from statemachine import ManualClock
from tests.tripagent.suppliers.builtin.samples import (
    FLIGHTS,
    STAYS,
    buy,
    catalog_of,
    flights_of,
    request,
    rooms_of,
    table,
)
from tripagent.agents import Scope
from tripagent.domain.money import Money
from tripagent.domain.request import Journey, Spot
from tripagent.places import find_places
from tripagent.suppliers.catalog import terms
from tripagent.suppliers.dormitories import is_shared

TOKYO = request().destination
FARE = {"flight_number": "KE 701", "checked_bags": "2", "refundable": "yes", "refund_fee": "25"}
ROOM = {"room": "Twin", "breakfast": "sí", "shared": "no", "free_cancellation_days": "2"}


@pytest.mark.parametrize(
    ("read", "meanings"),
    [
        (terms.yes_or_no, {"Yes": True, "SÍ": True, "TRUE": True, "1": True, "✓": True}),
        (terms.yes_or_no, {"No": False, "FALSO": False, "0": False, "non-refundable": False}),
        (terms.bags, {"0": 0, "2": 2, "2.0": 2, "1PC": 1, "2 x 23kg": 2, "no": 0, "1 maleta": 1}),
        (terms.notice_days, {"0": 0, "1": 1, "14 días": 14, "3 days": 3}),
        (terms.longitude, {"-4,421": -4.421, "4.42° W": -4.42, "4.42 O": -4.42, "139.700": 139.7}),
        (is_shared, {"Bed in 6-bed Dorm": True, "Habitación compartida": True}),
        (is_shared, {"Twin room, shared bathroom": False, "Piso de 1 dormitorio": False}),
    ],
)
def test_terms_as_people_write_them(read, meanings):
    assert {text: read(text) for text in meanings} == meanings


@pytest.mark.parametrize(
    ("airline", "number", "meaning"),
    [
        ("", "u2 8012", (("U28012",), ("U2",), ())),
        ("BA", "123", (("BA123",), ("BA",), ())),
        ("", "123", (("123",), (), ())),
        ("IB", "BA123", (("BA123",), ("IB",), ("BA",))),
        ("BA", "BA123 / IB456", (("BA123", "IB456"), ("BA", "IB"), ())),
        ("", "BAW123", (("BAW123",), (), ())),
    ],
)
def test_the_airline_is_its_column_or_that_of_the_flight_number(airline, number, meaning):
    assert terms.airlines(airline, number) == meaning


@pytest.mark.parametrize(
    ("base", "cells", "cause"),
    [
        (FLIGHTS, {"refundable": "x"}, "refundable 'x' is not yes or no"),
        (FLIGHTS, {"checked_bags": "23"}, "not their weight"),
        (FLIGHTS, {"airline": "Iberia"}, "'Iberia' is no IATA code"),
        (STAYS, {"free_cancellation_days": "yes"}, "is not a number of days"),
        (STAYS, {"latitude": "35.7"}, "only one of latitude and longitude"),
        (STAYS, {"latitude": "139.7", "longitude": "35.7"}, "from -90 to 90"),
        (STAYS, {"latitude": "35.7", "longitude": "-139.7"}, "km from its city"),
    ],
    ids=lambda value: "" if value in (FLIGHTS, STAYS) else None,
)
def test_a_doubtful_term_is_named(tmp_path, caplog, base, cells, cause):
    stem = "flights" if base is FLIGHTS else "accommodations"
    catalog_of(tmp_path, **{stem: table(base, {}, cells)})
    (warning,) = caplog.messages
    assert cause in warning


async def test_a_row_that_states_no_terms_promises_none_and_keeps_its_released_id(shop):
    airline, hotels = shop()
    (flight,), (room,) = await flights_of(airline), await rooms_of(hotels)
    assert flight.id == "F1|ICN-NRT|1809642600|1809651300|0|economy|Example Air"
    assert room.id == "H1|2027-05-07|2027-05-14|1|3.0|Sample Inn"
    assert {flight.checked_bags, flight.refundable, room.free_cancellation, room.breakfast} == {
        None
    }
    for limit in {"checked_bags": 1}, {"refundable_fare": True}, {"not_airlines": ("FR",)}:
        assert not await flights_of(airline, **limit)
    for limit in {"free_cancellation": True}, {"breakfast": True}:
        assert not await rooms_of(hotels, **limit)


async def test_a_fare_states_its_terms_for_the_whole_party(shop):
    airline, _ = shop(table(FLIGHTS, FARE, FARE | {"refund_fee": "€20", "price": "200"}))
    flight, dearer = await flights_of(airline, adults=3, airlines=("KE",), checked_bags=2)
    assert (flight.checked_bags, flight.refund_penalty) == (2, Money.of(75, "USD"))
    assert [segment.flight_number for segment in flight.outbound.segments] == ["KE701"]
    assert dearer.refund_penalty == Money.of(60, "EUR")


async def test_cancelling_is_free_until_a_deadline_in_the_propertys_zone(shop):
    clock = ManualClock(datetime(2027, 5, 4, 14, 59, tzinfo=UTC))
    notices = ({"free_cancellation_days": days} for days in ("2", "3", "no", ""))
    rooms = await rooms_of(shop(stays=table(STAYS, *notices), clock=clock)[1])
    assert {
        room.id[:2]: (room.free_cancellation, room.free_cancellation_until) for room in rooms
    } == {
        "R0": (True, datetime(2027, 5, 5, tzinfo=ZoneInfo("Asia/Tokyo"))),
        "R1": (False, None),
        "R2": (False, None),
        "R3": (None, None),
    }


@pytest.mark.parametrize(
    ("change", "is_sold"),
    [
        ({"checked_bags": "3", "refund_fee": "0"}, True),
        ({"checked_bags": "1"}, False),
        ({"refundable": ""}, False),
        ({"refund_fee": "26"}, False),
        ({"refund_fee": ""}, False),
        ({"flight_number": "OZ701"}, False),
    ],
)
async def test_a_fare_whose_terms_got_worse_is_another_offer(shop, change, is_sold):
    (flight,) = await flights_of(shop(table(FLIGHTS, FARE))[0])
    airline, _ = shop(table(FLIGHTS, FARE | change))
    assert bool(await airline.reprice(flight, request())) == is_sold
    assert (await flights_of(airline))[0].id != flight.id


@pytest.mark.parametrize(
    ("change", "is_sold"),
    [
        ({"free_cancellation_days": "1"}, True),
        ({"free_cancellation_days": "3"}, False),
        ({"breakfast": ""}, False),
        ({"shared": "yes"}, False),
        ({"room": "Single"}, False),
    ],
)
async def test_a_room_whose_terms_got_worse_is_another_offer(shop, change, is_sold):
    (room,) = await rooms_of(shop(stays=table(STAYS, ROOM))[1])
    _, hotels = shop(stays=table(STAYS, ROOM | change))
    assert bool(await hotels.reprice(room, request())) == is_sold


async def test_filling_in_the_new_columns_loses_no_offer_that_is_waiting(shop):
    airline, hotels = shop()
    (flight,), (room,) = await flights_of(airline), await rooms_of(hotels)
    airline, hotels = shop(table(FLIGHTS, FARE | {"id": "F1"}), table(STAYS, ROOM | {"id": "H1"}))
    assert await airline.reprice(flight, request())
    assert await hotels.reprice(room, request())


async def test_a_dormitory_is_sold_by_the_bed_and_only_if_allowed(shop):
    _, hotels = shop(stays=table(STAYS, {"room": "8-bed dorm", "rooms": "8"}))
    assert not await rooms_of(hotels)
    (beds,) = await rooms_of(hotels, adults=2, shared_room=True)
    assert (beds.shared, beds.rooms) == (True, 2)


async def test_separate_rooms_are_priced_and_taken(shop):
    _, hotels = shop(stays=table(STAYS, {"rooms": "3"}))
    (two,) = await rooms_of(hotels, adults=2, rooms=2)
    assert (two.rooms, two.charge) == (2, Money.of(819, "USD"))
    assert not await rooms_of(hotels, adults=5, rooms=2)
    await buy(hotels, two, request(adults=2, rooms=2), "key")
    assert not await rooms_of(hotels, adults=2, rooms=2)
    assert [
        each.rooms for each in await rooms_of(hotels, Scope.NEAR_MISSES, adults=2, rooms=2)
    ] == [1]


async def test_a_look_alike_never_stands_in_for_the_hotel_that_was_named(shop):
    names = [{"name": "Hotel Ritz", "available_until": "2027-05-10"}, {"name": "Ritz Hostel"}, {}]
    _, hotels = shop(stays=table(STAYS, *names))

    async def found(hotel, scope=Scope.CHOICE):
        return {room.name for room in await rooms_of(hotels, scope, hotel=hotel)}

    assert await found("the ritz") == set()
    assert await found("the ritz", Scope.NEAR_MISSES) == {"Sample Inn"}
    assert await found("sample") == {"Sample Inn"}
    assert await found("Savoy") == {"Ritz Hostel", "Sample Inn"}


async def test_a_neighborhood_is_located_unless_the_name_fits_several(shop):
    districts = ({"neighborhood": name} for name in ("Ueno", "East Gate", "West Gate"))
    _, hotels = shop(stays=table(STAYS, *districts))
    assert await hotels.locate("UENO", TOKYO) == Spot(name="Ueno", position=None)
    assert await hotels.locate("Gate", TOKYO) is None
    assert await hotels.locate("Ueno", request().origin) is None


def test_a_venue_is_found_in_its_own_city(tmp_path):
    places = (
        "name,city,latitude,longitude\nAcme Office,Tokyo,35.68,139.7\nAcme Lab,HND,35.6,139.7\n"
    )
    catalog = catalog_of(tmp_path, places=places)
    assert catalog.venue("the acme office", TOKYO) == Spot(
        name="Acme Office", position=(35.68, 139.7)
    )
    assert catalog.venue("Acme", TOKYO) is None
    assert catalog.venue("Acme Office", request().origin) is None


def test_a_word_of_a_venues_name_does_not_hide_the_centre_or_a_district(tmp_path):
    places = "name,city,latitude,longitude\nUeno Expo Centre,Tokyo,35.7,139.8\n"
    stays = table(STAYS, {"neighborhood": "Ueno"})
    catalog = catalog_of(tmp_path, places=places, accommodations=stays)
    assert [n for n in ("the centre", "Ueno", "expo") if catalog.venue(n, TOKYO)] == ["expo"]


async def test_a_journey_with_no_flight_leaves_the_others_theirs(shop):
    airline, _ = shop()
    out, home = request().journeys
    onward = Journey(origin=TOKYO, destination=find_places("Osaka")[0], depart_on=date(2027, 5, 9))
    wanted = request().model_copy(update={"journeys": (out, onward, home)})
    assert [len(flights) for flights in (await airline.find_flights(wanted)).apart] == [1, 0, 1]


def test_the_currencies_are_those_of_the_route_and_the_city(shop):
    airline, hotels = shop(table(FLIGHTS, {"currency": "COP"}), table(STAYS, {"currency": "AED"}))
    assert (airline.charges_in(request()), hotels.charges_in(request())) == ({"COP"}, {"AED"})
    elsewhere = request(destination="Osaka")
    assert airline.charges_in(elsewhere) == hotels.charges_in(elsewhere) == {"USD"}
