"""A family's trip from Seoul to Tokyo. Each builder takes the fields that a test cares about."""

from datetime import date, datetime
from decimal import Decimal

from tests.tripagent.requests import request_of
from tripagent.domain.money import Money, Rate
from tripagent.domain.offers import Accommodation, Flight, Leg
from tripagent.domain.options import FlightItem, StayItem, TripOption
from tripagent.domain.purchases import BookingConfirmation
from tripagent.domain.reasons import Reason
from tripagent.domain.request import Place
from tripagent.domain.travellers import Passport, Traveller, TripSelection

PASSPORT_NUMBER = "ZX9081726"
SEOUL = Place(name="Seoul", country="KR", code="SEL", airports=("ICN", "GMP"))
TOKYO = Place(name="Tokyo", country="JP", code="TYO", airports=("HND", "NRT"))
YEN = Rate(source="JPY", target="EUR", factor=Decimal("0.0061234567"), as_of=date(2026, 12, 23))


def euros(amount):
    return Money.of(amount, "EUR")


def a_request(**changes):
    fields = {
        "origin": SEOUL,
        "destination": TOKYO,
        "depart_on": date(2027, 5, 7),
        "return_on": date(2027, 5, 14),
        "adults": 2,
        "children": 1,
        "child_ages": (7,),
        "currency": "EUR",
        "flight_budget": 900,
    }
    return request_of(**fields | changes)


def a_leg(**changes):
    fields = {
        "id": "out",
        "origin": "ICN",
        "destination": "NRT",
        "departs_at": "2027-05-07T09:05+09:00",
        "arrives_at": "2027-05-07T11:30+09:00",
        "carrier": "Korean Air",
        "flight_numbers": ("KE703",),
    }
    return Leg(**fields | changes)


def a_flight(outbound=None, *, one_way=False, **changes):
    home = a_leg(
        id="home",
        origin="NRT",
        destination="ICN",
        departs_at="2027-05-14T17:00+09:00",
        arrives_at="2027-05-14T19:40+09:00",
        flight_numbers=("KE704",),
    )
    legs = (outbound or a_leg(), home)[: 1 if one_way else 2]
    fields = {"id": "f", "legs": legs, "charges": (euros(720),)}
    return Flight(**fields | changes)


def a_stay(**changes):
    fields = {
        "id": "s",
        "property_id": "p",
        "name": "Hotel Sumida",
        "check_in": date(2027, 5, 7),
        "check_out": date(2027, 5, 14),
        "stars": 4,
        "neighborhood": "Asakusa",
        "charge": euros(560),
    }
    return Accommodation(**fields | changes)


def an_option(**changes):
    """With no flight, or no accommodation, if that is None."""
    flight = {
        "offer": changes.pop("flight", a_flight()),
        "price": changes.pop("flight_price", euros(720)),
    }
    stay = {
        "offer": changes.pop("accommodation", a_stay()),
        "price": changes.pop("accommodation_price", euros(560)),
        "due_at_property": changes.pop("due_at_property", None),
    }
    fields = {
        "id": "1-a",
        "labels": ("best_value",),
        "why": Reason.quoting("Direct flights and four stars for little more than the cheapest."),
        "total": euros(1280),
        "items": [
            kind(**it) for kind, it in ((FlightItem, flight), (StayItem, stay)) if it["offer"]
        ],
    }
    return TripOption(**fields | changes)


def a_converted_option(**changes):
    """With every term known, and a stay that is charged in yen."""
    flight = a_flight(
        outbound=a_leg(
            departs_at="2027-05-07T19:10+09:00", arrives_at="2027-05-08T00:40+09:00", stops=1
        ),
        charges=(euros(510),),
        fare="Light",
        checked_bags=1,
        refundable=True,
        refund_penalty=euros(50),
    )
    stay = a_stay(
        name="Ueno Station Guesthouse",
        stars=2.5,
        neighborhood="Ueno",
        rooms=2,
        room="Twin room",
        board="Breakfast included",
        charge=Money.of(70000, "JPY"),
        due_at_property=(Money.of(4200, "JPY"),),
        free_cancellation=True,
        free_cancellation_until=datetime.fromisoformat("2027-05-05T23:59+09:00"),
    )
    fields = {
        "id": "1-b",
        "labels": ("cheapest",),
        "why": Reason.quoting("The lowest total."),
        "total": euros("964.36"),
        "flight": flight,
        "flight_price": euros(510),
        "accommodation": stay,
        "accommodation_price": euros("454.36"),
        "due_at_property": euros("25.72"),
        "rates": (YEN,),
        "warnings": (Reason.quoting("You land at 00:40, so the stay starts the night before."),),
    }
    return an_option(**fields | changes)


def a_selection(option=None, given_name="Rita"):
    passport = Passport(number=PASSPORT_NUMBER, country="PT", expires_on=date(2031, 1, 1))
    travellers = [
        Traveller(given_name=name, family_name="Sá", born_on=born, gender="f", passport=passport)
        for name, born in [(given_name, "1988-03-02"), ("Ana", "1990-06-09"), ("Eva", "2020-01-30")]
    ]
    return TripSelection(option=option or an_option(), travellers=travellers, phone="+351912345678")


def a_confirmation(option=None, **changes):
    option = option or an_option()
    fields = {
        "option_id": option.id,
        "flight_reference": "QX7P2M" if option.flights else None,
        "accommodation_reference": "H-482913" if option.stays else None,
        "further_references": [f"H-{number}" for number in range(2, len(option.stays) + 1)],
        "total": option.total,
    }
    return BookingConfirmation(**fields | changes)
