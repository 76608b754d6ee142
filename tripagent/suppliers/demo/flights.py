"""A day's flights between two places, from their distance and the kind of airline."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import NamedTuple

from tripagent.agents import Scope
from tripagent.domain.money import ExchangeRates, Money, by_currency
from tripagent.domain.offers import Flight, FlightOffers, Leg
from tripagent.domain.request import Cabin, Journey, Place, TripRequest
from tripagent.places import Airport, airport, distance_km
from tripagent.rates import about_a_euro
from tripagent.suppliers.demo.chance import between
from tripagent.suppliers.ledger import Ledger
from tripagent.suppliers.ledger_sales import LedgerSeller, Sale


class Airline(NamedTuple):
    name: str
    code: str
    fare_factor: float
    range_km: int
    low_cost: bool = False


class Departure(NamedTuple):
    airline: Airline
    hour: int
    via_hub: bool = False


_THRIFT = Airline("Demo Thrift Air", "D0", 0.6, 6000, low_cost=True)
_HOPPER = Airline("Example Hopper", "E0", 0.66, 4500, low_cost=True)
_FLAG = Airline("Demo Airways", "D1", 1.0, 14000)
_GLOBAL = Airline("Imaginary Global", "I0", 1.12, 15500)
_TIMETABLE = (
    Departure(_THRIFT, 6),
    Departure(_FLAG, 8),
    Departure(_GLOBAL, 9, via_hub=True),
    Departure(_HOPPER, 11),
    Departure(_GLOBAL, 13),
    Departure(_FLAG, 15, via_hub=True),
    Departure(_FLAG, 18),
    Departure(_THRIFT, 20),
)
_CABIN_FACTORS: dict[Cabin, float] = {
    "economy": 1,
    "premium_economy": 1.7,
    "business": 3.4,
    "first": 6,
}
_SHORTEST_VIA_HUB_KM = 700
_BUSY_WEEKDAYS = (4, 6)


class DemoFlights(LedgerSeller[Flight]):
    name = "demo"
    _reference_prefix = "DEMO-"

    def __init__(self, ledger: Ledger, rates: ExchangeRates) -> None:
        super().__init__(ledger)
        self._rates = rates

    async def find_flights(self, request: TripRequest, scope: Scope = Scope.CHOICE) -> FlightOffers:
        days = [tuple(self._day(request, journey)) for journey in request.journeys]
        if request.flies_home:
            return FlightOffers(apart=tuple(days))
        return FlightOffers(whole=days[0] if days else ())

    def _sale(self, offer: Flight, request: TripRequest) -> Sale | None:
        listed = {
            each.id: each for journey in request.journeys for each in self._day(request, journey)
        }
        if any(leg.id not in listed for leg in offer.legs):
            return None
        return Sale(by_currency(money for leg in offer.legs for money in listed[leg.id].charges))

    def _day(self, request: TripRequest, journey: Journey) -> Iterator[Flight]:
        start, end, cabin = journey.origin, journey.destination, request.limits.cabin
        euro = about_a_euro(request.currency, self._rates)
        for number, scheduled in enumerate(_TIMETABLE, 1):
            airline = scheduled.airline
            origin, destination = _base(start, airline), _base(end, airline)
            if origin is None or destination is None or origin == destination:
                continue
            if airline.low_cost and cabin != "economy":
                continue
            km = distance_km(
                (origin.latitude, origin.longitude), (destination.latitude, destination.longitude)
            )
            leg = _leg(scheduled, number, origin, destination, km, journey.depart_on, cabin)
            seat = Money.of(
                round(Decimal(_fare_in_euros(airline, leg, km)) * euro), request.currency
            )
            yield Flight(
                id=leg.id,
                legs=(leg,),
                charges=(Money.of(seat.amount * request.party.size, seat.currency),),
                fare="Basic" if airline.low_cost else "Standard",
                checked_bags=0 if airline.low_cost else 1,
                refundable=cabin in ("business", "first"),
            )


def _base(place: Place, airline: Airline) -> Airport | None:
    """A city's main airport, or its second one for the cheapest airline."""
    known = [found for code in place.airports if (found := airport(code))]
    return known[:2][-1 if airline is _THRIFT else 0] if known else None


def _leg(
    scheduled: Departure,
    number: int,
    origin: Airport,
    destination: Airport,
    km: float,
    day: date,
    cabin: Cabin,
) -> Leg:
    airline, route = scheduled.airline, (origin.code, destination.code, number)
    stops = min(
        2, max(int(km // airline.range_km), scheduled.via_hub and km > _SHORTEST_VIA_HUB_KM)
    )
    minutes = 40 + km / 13.5 * between(0.96, 1.06, route) + stops * between(95, 220, route, "hub")
    leaves = datetime.combine(
        day, time(scheduled.hour, 5 * int(between(0, 12, route))), origin.zone
    )
    lands = leaves.astimezone(UTC) + timedelta(minutes=5 * round(minutes / 5))
    flight_number = 100 * number + int(between(0, 97, route, "number"))
    return Leg(
        id=f"demo:{origin.code}-{destination.code}:{day}:{number}:{cabin}",
        origin=origin.code,
        destination=destination.code,
        departs_at=leaves,
        arrives_at=lands.astimezone(destination.zone),
        stops=stops,
        carrier=airline.name,
        cabin=cabin,
        flight_numbers=tuple(f"{airline.code}{flight_number + n}" for n in range(stops + 1)),
    )


def _fare_in_euros(airline: Airline, leg: Leg, km: float) -> float:
    """A fixed part, and one that grows a little slower than the distance."""
    fare: float = (45 + 0.3 * km**0.8) * airline.fare_factor * _CABIN_FACTORS[leg.cabin]
    demand = between(0.85, 1.2, leg.id) * (1.1 if leg.departs_at.weekday() in _BUSY_WEEKDAYS else 1)
    return fare * demand * (0.85 if leg.stops else 1)
