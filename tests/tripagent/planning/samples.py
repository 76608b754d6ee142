from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from zoneinfo import ZoneInfo

from tests.tripagent.requests import request_of
from tripagent.domain.money import Money, Rate
from tripagent.domain.offers import Accommodation, AccommodationOffers, Flight, FlightOffers, Leg
from tripagent.domain.request import Place
from tripagent.planning import Planner
from tripagent.presenting import in_words

LONDON = Place(name="London", country="GB", code="LON", airports=("LHR", "LGW"))
TOKYO = Place(name="Tokyo", country="JP", code="TYO", airports=("HND", "NRT"))
OUT, HOME = date(2027, 5, 7), date(2027, 5, 14)
RATE_DAY = date(2026, 11, 23)


class Rates:
    def rate(self, source, target):
        factor = {"EUR": "1.1", "CAD": "0.696264", "JPY": "0.00628642"}.get(source)
        if factor is None or target != "USD":
            return None
        return Rate(source=source, target=target, factor=Decimal(factor), as_of=RATE_DAY)


def usd(amount):
    return Money.of(amount, "USD")


def request(**changes):
    fields = {"origin": LONDON, "destination": TOKYO, "depart_on": OUT, "return_on": HOME}
    return request_of(**fields | {"currency": "USD"} | changes)


def leg(origin, destination, leaves, minutes, **changes):
    def zone(code):
        return ZoneInfo("Asia/Tokyo" if code in TOKYO.airports else "Europe/London")

    departs = datetime.fromisoformat(leaves).replace(tzinfo=zone(origin))
    arrives = departs.astimezone(UTC) + timedelta(minutes=minutes)
    return Leg(
        id=f"{origin}{destination} {leaves} {minutes}",
        origin=origin,
        destination=destination,
        departs_at=departs,
        arrives_at=arrives.astimezone(zone(destination)),
        **changes,
    )


def way_out(leaves="2027-05-07 01:00", minutes=720, origin="LHR", to="HND", **changes):
    return leg(origin, to, leaves, minutes, **changes)


def way_home(leaves="2027-05-14 10:00", minutes=800, origin="HND", to="LHR", **changes):
    return leg(origin, to, leaves, minutes, **changes)


def single(name, price, only, currency="USD", **changes):
    return Flight(id=name, legs=(only,), charges=(Money.of(price, currency),), **changes)


def round_trip(name, price, out=None, home=None, **changes):
    return there_and_back(single(name, price, out or way_out(), **changes), home or way_home())


def there_and_back(flight, home):
    return flight.model_copy(update={"legs": (*flight.legs, home)})


def stay(name, price, check_in=OUT, check_out=HOME, currency="USD", **changes):
    return Accommodation(
        id=f"{name} {check_in}",
        property_id=name,
        name=name,
        check_in=check_in,
        check_out=check_out,
        charge=Money.of(price, currency),
        **changes,
    )


def planner(wanted, whole=(), stays=(), lost=(), apart=()):
    flights, rooms = FlightOffers(whole=whole, apart=apart), AccommodationOffers(stays=stays)
    return Planner(wanted, flights, rooms, Rates(), lost)


def planned(*offers, **named):
    return planner(*offers, **named).plan("r1-")


def english(reason):
    return in_words(reason, "en")


def warnings_of(option):
    return tuple(map(english, option.warnings))


def labelled(result, label):
    (option,) = (option for option in result.options if label in option.labels)
    return option
