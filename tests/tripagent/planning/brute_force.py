"""The documented rules, applied to every combination, with nothing shared with the planner."""

import re
from collections import namedtuple
from datetime import timedelta
from decimal import Decimal
from itertools import product

from tests.tripagent.planning.samples import Rates, usd
from tripagent.domain.money import by_currency

Trip = namedtuple("Trip", "flight stay total minutes score")


def in_usd(charges):
    rates = [Rates().rate(charge.currency, "USD") for charge in charges]
    return sum(c.amount * (r.factor if r else 1) for c, r in zip(charges, rates, strict=True))


def itineraries(request, flights):
    if not request.journeys:
        return [(None, (), ())]
    pairs = [
        (f"{a.id}+{b.id}", (a.outbound, b.outbound), by_currency(a.charges + b.charges))
        for a, b in product(flights.outward, flights.homeward)
    ]
    return [
        (name, legs, charges)
        for name, legs, charges in [(f.id, f.legs, f.charges) for f in flights.whole] + pairs
        if len(legs) == 1 or legs[0].arrives_at < legs[1].departs_at
    ]


def every_trip(request, flights, stays, lost=()):
    gone = [(offer.id, offer.charges) for offer in lost]
    nights = (request.return_on - request.depart_on).days if request.stays else 0
    rooms = [stay for stay in stays if (stay.id, (stay.charge,)) not in gone] if nights else [None]
    trips = []
    for name, legs, charges in itineraries(request, flights):
        price = in_usd(charges)
        if (name, charges) in gone or not flights_fit(request, legs, usd(price).amount):
            continue
        check_in = (legs[0].arrives_at - timedelta(hours=4)).date() if legs else request.depart_on
        minutes, stops = sum(leg.minutes for leg in legs), sum(leg.stops for leg in legs)
        for stay in rooms:
            room = usd(in_usd((stay.charge, *stay.due_at_property))).amount if stay else 0
            total = usd(price).amount + room
            if stay and not (stay.check_in == check_in and stay_fits(request, stay, room)):
                continue
            if within(total, request.limits.total_budget):
                stars = Decimal(str(stay.stars or 0)) if stay else 0
                euros = Decimal(15) * minutes / 60 + 25 * stops - 10 * stars * nights
                score = price + room + euros * Decimal("1.1") * request.party.size
                trips.append(Trip(name, stay and stay.id, total, minutes, score))
    return trips


def within(value, limit):
    return limit is None or value <= limit


def flights_fit(request, legs, price):
    return within(price, request.limits.flight_budget) and all(
        leg.cabin == request.limits.cabin and within(leg.stops, request.limits.max_stops)
        for leg in legs
    )


def stay_fits(request, stay, price):
    return (
        within(price, request.limits.accommodation_budget)
        and within(price / stay.nights, request.limits.nightly_budget)
        and (stay.stars or 0) >= (request.limits.min_stars or 0)
    )


def advice_in(obstacle):
    """The changes that the traveller reads: each dict is one way out."""
    ways = [{}]
    for change in re.finditer(r"(?:with|,|and|or) (?:an?|no|the) (.*?) \(now", obstacle):
        words = change[1]
        if budget := re.fullmatch(r"(\w+) budget of US\$([\d,.]+)", words):
            field, value = f"{budget[1]}_budget", Decimal(budget[2].replace(",", ""))
        elif words.endswith(" cabin"):
            field, value = "cabin", words.split()[0]
        else:
            digit = re.search(r"\d", words)
            field = "max_stops" if "stop" in words else "min_stars"
            value = int(digit[0]) if digit else None
        if ") or " in obstacle and ways[-1]:
            ways.append({})
        ways[-1][field] = value
    return [way for way in ways if way]


def check(request, result, trips):
    """Every option is a trip that fits, and each label is on a true minimum."""
    assert bool(result.options) == bool(trips) != bool(result.obstacle)
    known = {(trip.flight, trip.stay): trip for trip in trips}
    keys = [
        (o.flight and o.flight.id, o.accommodation and o.accommodation.id) for o in result.options
    ]
    assert len(set(keys)) == len(keys) <= 5
    measures = {"best_value": "score", "cheapest": "total", "fastest": "minutes"}
    for key, option in zip(keys, result.options, strict=True):
        assert option.total == usd(known[key].total)
        for measure in map(measures.get, option.labels):
            assert getattr(known[key], measure) == min(getattr(trip, measure) for trip in trips)
    if trips:
        labels = sorted(label for option in result.options for label in option.labels)
        assert labels == list(measures)[: 3 if request.journeys else 2]
        assert result.options[0].labels[0] == "best_value"
