"""Trips of several legs from Paris, in which every flight has a connection."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from tests.tripagent.presenting.samples import a_request, a_stay, an_option, euros
from tripagent.domain.money import Money
from tripagent.domain.offers import Flight, Leg, Segment
from tripagent.domain.options import FlightItem, StayItem
from tripagent.domain.reasons import Reason
from tripagent.places import city_of

AIRPORTS = ("CDG", "LIS", "FCO", "ATH", "VIE", "CPH")
FIRST_DAY = date(2027, 5, 7)
CONDITIONS = ("Guests must be 21 or older to check in.", "A credit card is required at the desk.")


def _stops(legs):
    """Each leg's airports and day. The last flies home."""
    for number, (origin, destination) in enumerate(pairwise((*AIRPORTS[:legs], AIRPORTS[0]))):
        yield origin, destination, FIRST_DAY + timedelta(days=2 * number)


def a_tour_request(legs=3, **changes):
    wanted = [
        {"origin": city_of(origin), "destination": city_of(destination), "depart_on": day}
        for origin, destination, day in _stops(legs)
    ]
    return a_request(**{"legs": wanted, "flight_budget": None} | changes)


def by_london(origin, destination, day, onward_from="LHR"):
    def at(hour):
        return datetime.combine(day, time(hour, 15), UTC)

    hops = ((origin, "LHR", 7, "BA303"), (onward_from, destination, 13, "BA2660"))
    segments = [
        Segment(
            origin=start,
            destination=end,
            departs_at=at(hour),
            arrives_at=at(hour + 2),
            flight_number=number,
            carrier="British Airways",
        )
        for start, end, hour, number in hops
    ]
    return Leg(
        id=origin,
        origin=origin,
        destination=destination,
        departs_at=at(7),
        arrives_at=at(15),
        stops=1,
        carrier="British Airways",
        segments=segments,
    )


def a_tour(legs=3, *, hotel="Grand Hotel", conditions=CONDITIONS, **changes):
    """Its first leg lands at Heathrow and goes on from Gatwick."""
    stops = list(_stops(legs))
    flown = [by_london(*stop, "LHR" if number else "LGW") for number, stop in enumerate(stops)]
    flight = Flight(id="f", legs=flown, charges=(euros(900),), checked_bags=1, refundable=False)
    stays = [
        StayItem(
            offer=a_stay(
                name=f"{hotel} {code}",
                check_in=check_in,
                check_out=check_out,
                neighborhood="Old town",
                address="12 Harbour Street",
                position=(38.71, -9.14),
                room="Superior double room",
                breakfast=True,
                conditions=conditions,
                free_cancellation=True,
                free_cancellation_until=datetime(2027, 5, 5, 10, tzinfo=UTC),
                charge=euros(200),
            ),
            price=euros(200),
            due_on_top=(Money.of(40, "AED"),),
            distance_km=1.24,
            distance_from=Reason.quoting("Expo"),
        )
        for (_, code, check_in), (_, _, check_out) in pairwise(stops)
    ]
    items = (FlightItem(offer=flight, price=euros(900)), *stays)
    return an_option(**{"items": items, "total": euros(900 + 200 * len(stays))} | changes)
