"""What a stay is said to include and to demand."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fakes.liteapi import Room
from tests.tripagent.suppliers.live.samples import order_for, trip
from tests.tripagent.suppliers.live.test_liteapi_bookings import prepared
from tests.tripagent.suppliers.live.test_liteapi_search import changing, only_stay
from tripagent.domain.money import Money
from tripagent.places import find_places
from tripagent.suppliers.dormitories import is_shared
from tripagent.suppliers.liteapi.conditions import conditions
from tripagent.suppliers.liteapi.hotels import Hotel
from tripagent.suppliers.liteapi.rooms import has_breakfast


async def test_a_stay_says_where_it_is_and_what_it_demands(liteapi, hotels):
    remarks = "<p>Guests must be <b>21</b>.</p>Card &amp; passport at the desk"
    hotels.hotels[0].rooms = [Room(tax_at_desk=70, tax_currency="AED", remarks=remarks)]
    stay = await only_stay(liteapi)
    assert (stay.address, stay.position) == ("3-1 Station Road, Tokyo", (35.71, 139.78))
    assert (stay.breakfast, stay.shared, stay.free_cancellation) == (False, False, True)
    assert stay.conditions == ("Guests must be 21.", "Card & passport at the desk")
    assert stay.due_at_property == (Money.of("70", "AED"),)


@pytest.mark.parametrize(
    ("street", "town", "address"),
    [
        ("1 Oxford Road", "Oxford", "1 Oxford Road, Oxford"),
        ("1 High St, Oxford OX1", "Oxford", "1 High St, Oxford OX1"),
        (" 1 High\nSt", None, "1 High St"),
        (None, "Adeje", "Adeje"),
        ("", None, None),
    ],
)
def test_an_address_names_its_town_once(street, town, address):
    assert Hotel(id="1", name="A", address=street, city_name=town).full_address == address


async def test_cancellation_that_is_not_stated_is_neither_promised_nor_denied(liteapi, hotels):
    hotels.hotels[0].rooms = [Room(free_until_days_before=None)]
    denied = await only_stay(liteapi)
    hotels.tamper = changing(lambda offer: offer["rates"][0].pop("cancellationPolicies"))
    unstated = await only_stay(liteapi)
    assert (denied.free_cancellation, unstated.free_cancellation) == (False, None)
    assert unstated.id == denied.id  # As waiting trips have stored it.
    assert await liteapi.reprice(unstated, trip())


@pytest.mark.parametrize(
    ("code", "name", "guests", "included"),
    [
        ("BB", None, 2, True),
        ("AI", "All Inclusive", 0, True),
        ("BB1", "Breakfast", 2, False),
        ("BB2", "Breakfast", 2, True),
        ("BB2", "Breakfast", 0, None),
        ("RO", "Room Only", 1, False),
        ("XX", "Bed & Breakfast", 1, True),
        ("XX", "Breakfast not included", 1, None),
        (None, None, 1, None),
    ],
)
def test_breakfast_counts_only_if_it_is_for_everyone(code, name, guests, included):
    assert has_breakfast(code, name, guests) is included


@pytest.mark.parametrize(
    ("room", "shared"),
    [
        ("Bed in 8-Bed Mixed Dormitory Room", True),
        ("Single Bed in Female Room", True),
        ("6-Bed Female Room", True),
        ("SHARED DORM, private bathroom", True),
        ("Cama en habitación compartida", True),
        ("Bunk in 8-bed room", True),
        ("Standard Single Bed in 8-Bed Room", True),
        ("Shared Quadruple Room", True),
        ("Mixed 8-Bed Room", True),
        ("Litera en habitación mixta", True),
        ("Single Bed in Private Room", False),
        ("Cama en habitación privada", False),
        ("Double Room with Shared Bathroom", False),
        ("Suite, 1 King Bed in Tower", False),
        ("Apartamento de 1 dormitorio", False),
        ("Private 4-Bed Dormitory", False),
        ("", None),
    ],
)
def test_a_dormitory_is_told_by_its_name(room, shared):
    assert is_shared(room) is shared


@pytest.mark.parametrize(
    ("remarks", "lines"),
    [
        ("<ul><li>No pets</li><li>No pets</li></ul><br/>.", ("No pets",)),
        ("Children < 12 stay free\r\nAge > 21", ("Children < 12 stay free", "Age > 21")),
        ("<script>alert(1)</script>No\x00parties<![x]>", ("No parties<![x]>",)),
        ("<tr><td>Deposit</td><td>50</td></tr>", ("Deposit 50",)),
        ([None, 7, {"text": "Quiet after 22:00"}], ("Quiet after 22:00",)),
    ],
)
def test_remarks_become_plain_lines(remarks, lines):
    assert conditions(remarks) == lines


@given(st.text(st.sampled_from("<>![]-&#;/?=\"' \n\x00abpx19")))
def test_no_markup_is_unreadable(markup):
    assert all(line.isprintable() for line in conditions(markup))


async def test_conditions_that_come_late_reach_the_quote_and_the_purchase(liteapi, hotels):
    hotel = hotels.hotels[0]
    hotel.rooms = [Room(remarks="No pets", at_prebook={"remarks": "Minimum age 21"})]
    hotel.on_booking = {
        "mandatoryFees": "<p>Deposit: USD 50</p>",
        "checkinInstructions": {"instructions": "Ring twice", "idRequired": True},
        "hotelRemarks": 7,
    }
    stay, order = await prepared(liteapi)
    assert order.quote.conditions == ("No pets", "Minimum age 21")
    purchase = await liteapi.purchase(stay, order)
    assert purchase.conditions == (*order.quote.conditions, "Deposit: USD 50", "Ring twice")
    assert await liteapi.look_up(stay, order) == purchase


@pytest.mark.parametrize("assistance", [None, "Step-free room for a wheelchair"])
async def test_assistance_goes_with_the_booking(liteapi, hotels, assistance):
    stay, order = await prepared(liteapi, trip().model_copy(update={"assistance": assistance}))
    purchase = await liteapi.purchase(stay, order)
    assert hotels.ledger[0].request["guests"][0].get("remarks") == assistance
    assert purchase.has_assistance is bool(assistance)
    assert await liteapi.look_up(stay, order) == purchase


async def test_stays_in_several_cities_are_booked_and_found_apart(liteapi, hotels):
    bought = {}
    for key, city in {"trip-1": "Osaka", "trip-1-2": "Taipei", "trip-1-3": "Seoul"}.items():
        request = trip(destination=find_places(city)[0])
        stay = await only_stay(liteapi, request)
        order = order_for(await liteapi.reprice(stay, request), request, key=key)
        bought[(await liteapi.purchase(stay, order)).reference] = stay, order
    assert [(await liteapi.look_up(*each)).reference for each in bought.values()] == [*bought]
    assert len(hotels.held) == 3
