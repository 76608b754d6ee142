from datetime import datetime

import pytest

from tests.tripagent.presenting.samples import (
    PASSPORT_NUMBER,
    a_confirmation,
    a_converted_option,
    a_flight,
    a_leg,
    a_request,
    a_selection,
    a_stay,
    an_option,
    euros,
)
from tripagent.domain.money import Money
from tripagent.presenting import moment, present_booking, present_option, present_stay

NO_WORD_OF_BAGS = "Checked bags not stated"


def shown(option, language="en"):
    return present_option(option, a_request(), language)


def test_the_price_says_whom_it_covers():
    assert shown(an_option()).covers == "Total for 3 travellers"
    alone = a_request(adults=1, children=0, child_ages=())
    assert present_option(an_option(), alone, "es").covers == "Total para 1 viajero"


@pytest.mark.parametrize(
    ("departs", "arrives", "expected"),
    [
        ("07T09:05+09:00", "07T09:50+09:00", ("09:05", "09:50", "", "45 min")),
        ("07T22:00-04:00", "08T11:15+02:00", ("22:00", "11:15", "+1 day", "7 h 15 min")),
        ("07T22:30-07:00", "09T06:30+10:00", ("22:30", "06:30", "+2 days", "15 h")),
        ("08T00:30+09:00", "07T18:30-07:00", ("00:30", "18:30", "−1 day", "10 h")),
    ],
)
def test_a_leg_has_local_times_and_its_true_duration(departs, arrives, expected):
    leg = a_leg(departs_at=f"2027-05-{departs}", arrives_at=f"2027-05-{arrives}")
    (view,) = shown(an_option(flight=a_flight(outbound=leg, one_way=True))).flight.legs
    duration = view.duration.replace("\xa0", " ")
    assert (view.departs, view.arrives, view.day_shift, duration) == expected
    assert view.direction == "One way"


@pytest.mark.parametrize(
    ("known", "terms"),
    [
        ({}, (NO_WORD_OF_BAGS, "Refund terms not stated")),
        ({"checked_bags": 0, "refundable": False}, ("No checked bag included", "Not refundable")),
        ({"checked_bags": 2}, ("2 checked bags per traveller", "Refund terms not stated")),
        (
            {"checked_bags": 2, "added_bags": 1, "refundable": False},
            ("2 checked bags per traveller (1 added to the fare, in the price)", "Not refundable"),
        ),
        ({"refundable": True}, (NO_WORD_OF_BAGS, "Refundable; any fee is not stated")),
        ({"refundable": True, "refund_penalty": euros(0)}, (NO_WORD_OF_BAGS, "Refundable")),
        (
            {"refundable": True, "refund_penalty": euros(50)},
            (NO_WORD_OF_BAGS, "Refundable for a fee of €50.00"),
        ),
    ],
)
def test_a_fare_promises_only_what_its_supplier_does(known, terms):
    assert shown(an_option(flight=a_flight(**known))).flight.terms == ("Economy", *terms)


def test_a_stay_in_spanish():
    stay = shown(a_converted_option(), "es").stay
    assert stay.about == "2,5 estrellas · Ueno"
    assert stay.size == "7 noches · 2 habitaciones"
    assert stay.cancellation == (
        "Cancelación gratuita hasta el miércoles, 5 de mayo de 2027, 23:59 (hora de Seúl)"
    )


@pytest.mark.parametrize(
    ("free", "expected"),
    [
        (True, "Free cancellation"),
        (False, "Cannot be cancelled for free"),
        (None, "Cancellation terms not stated"),
    ],
)
def test_cancelling_is_free_only_if_the_supplier_says_so(free, expected):
    assert present_stay(a_stay(free_cancellation=free), a_request(), "en").cancellation == expected


@pytest.mark.parametrize(
    ("known", "room"),
    [
        ({}, ""),
        ({"breakfast": False}, "Sin desayuno"),
        ({"board": "Bed and Breakfast", "breakfast": True}, "Desayuno incluido"),
        ({"board": "Half Board", "breakfast": True}, "Media pensión · Desayuno incluido"),
        ({"board": "Dinner only"}, "Dinner only"),
    ],
)
def test_meals_are_in_the_travellers_language_and_said_once(known, room):
    assert present_stay(a_stay(**known), a_request(), "es").room == room


def test_a_dormitory_is_not_called_a_room():
    stay = present_stay(a_stay(shared=True), a_request(), "en")
    assert (stay.size, stay.cautions) == ("7 nights", ("Shared dormitory, not a private room",))


def test_conditions_that_a_property_states_on_booking_join_those_of_its_offer():
    selection = a_selection(an_option(accommodation=a_stay(conditions=("No pets.",))))
    confirmation = a_confirmation(conditions={"H-482913": ("No pets.", "Minimum age: 21.")})
    stay = present_booking(selection, confirmation, a_request(), "en").option.stay
    assert stay.conditions == ("No pets.", "Minimum age: 21.")


def test_what_is_due_at_the_desk_and_unknown_taxes_are_shown():
    stay = a_stay(due_at_property=(euros(60),), taxes_known=False)
    view = shown(an_option(accommodation=stay, due_at_property=euros(60)))
    assert view.price_notes == ("The total includes €60.00 due at the property.",)
    assert view.stay.taxes == "Taxes unknown"


def test_an_airport_is_named_if_it_is_known():
    leg = shown(an_option(flight=a_flight(outbound=a_leg(origin="Z9Z")))).flight.legs[0]
    assert (leg.origin_name, leg.destination_name) == ("Z9Z", "Narita International Airport")


def test_converted_amounts_keep_their_currency_and_name_the_rate():
    flight = a_flight(charges=(euros(300), Money.of(34000, "JPY")))
    assert shown(a_converted_option(flight=flight)).price_notes == (
        "The total includes JP¥4,200 (about €25.72) due at the property.",
        "Flights are charged as €300.00 + JP¥34,000.",
        "The stay is charged as JP¥70,000.",
        "Converted at 1 JPY = 0.00612346 EUR, the rate of Wednesday, 23 December 2026.",
    )


def test_a_plain_price_needs_no_note():
    assert shown(an_option()).price_notes == ()


@pytest.mark.parametrize(("offset", "zone"), [("+00:00", "UTC"), ("-03:30", "UTC-03:30")])
def test_a_deadline_names_its_zone(offset, zone):
    at = datetime.fromisoformat(f"2027-01-08T08:05{offset}")
    assert moment(at, "en") == f"Friday, 8 January 2027, 08:05 {zone}"


def test_a_booking_shows_names_and_references_only():
    view = present_booking(a_selection(), a_confirmation(), a_request(), "en")
    assert view.travellers == ("Rita Sá", "Ana Sá", "Eva Sá")
    assert [fact.value for fact in view.references] == ["QX7P2M", "H-482913"]
    assert view.option.flight.price == "€720.00"
    assert PASSPORT_NUMBER not in repr(view)


def test_a_booking_at_a_lower_price_shows_no_stale_parts():
    selection, confirmation = a_selection(a_converted_option()), a_confirmation(total=euros(900))
    option = present_booking(selection, confirmation, a_request(), "en").option
    assert (option.total, option.flight.price, option.stay.price) == ("€900.00", "", "")
    assert "offered at €964.36" in option.price_notes[0]
    assert "70,000" not in " ".join(option.price_notes)


@pytest.mark.parametrize(
    ("stay_price", "notes"),
    [
        (559, ()),
        (461, ("This is the price at booking; the option was offered at €1,280.00.",)),
    ],
)
def test_a_booking_shows_each_part_at_the_price_that_was_paid(stay_price, notes):
    paid = an_option(flight_price=euros(721), accommodation_price=euros(stay_price))
    confirmation = a_confirmation(total=euros(721 + stay_price), repriced=paid.items)
    option = present_booking(a_selection(), confirmation, a_request(), "en").option
    assert (option.flight.price, option.stay.price) == ("€721.00", f"€{stay_price}.00")
    assert option.price_notes == notes
