"""The rules of docs/options.md, applied to every combination, without the planner's code."""

from collections import namedtuple
from datetime import time, timedelta
from itertools import pairwise, product
from math import ceil, isclose

from tripagent import places
from tripagent.domain.money import Money, by_currency

Trip = namedtuple("Trip", "key total minutes score")
Priced = namedtuple("Priced", "offer price discomfort")
CABINS = {"economy": 1, "business": 3}


def for_the_party(flight, request):
    charges = [Money.of(c.amount * request.party.size, c.currency) for c in flight.charges]
    return flight.model_copy(update={"charges": tuple(charges)})


def each_date(request):
    return [
        request.leaving_on(request.depart_on + timedelta(n)) for n in range(request.spare_days + 1)
    ]


def room_counts(hotel, request):
    """As few as hold the party, and the number that was asked for if that holds it too."""
    fewest = ceil(request.party.size / hotel.sleeps)
    return sorted({fewest, max(request.limits.rooms or 0, fewest)})


class BruteForce:
    def __init__(self, inventory, rates, lost=()):
        self.inventory, self.rates = inventory, rates
        self.lost = {(offer.id, offer.charges) for offer in lost}

    def has_a_trip(self, request):
        return next(self.trips(request), None) is not None

    def trips(self, flexible):
        limits = flexible.limits
        euro = self.usd([Money.of(1, "EUR")]) * CABINS[limits.cabin]
        in_the_air = flexible.party.size
        for_a_night = max(ceil(flexible.party.size / 2), limits.rooms or 0)
        for request in each_date(flexible):
            rooms = {}
            for legs, fare in self.itineraries(request):
                flown = Money.of(fare, "USD").amount
                if not within(flown, limits.flight_budget):
                    continue
                needed = list(nights_needed(request, legs))
                rooms |= {each: self.rooms(request, *each) for each in needed if each not in rooms}
                aboard = in_the_air * discomfort_aboard(request, legs)
                for stays in product(*(rooms[each] for each in needed)):
                    housed = sum(stay.price for stay in stays)
                    if within(housed, limits.accommodation_budget) and within(
                        flown + housed, limits.total_budget
                    ):
                        euros = aboard + for_a_night * sum(stay.discomfort for stay in stays)
                        key = key_of(legs, [stay.offer for stay in stays])
                        score = float(fare + housed) + euros * float(euro)
                        yield Trip(key, flown + housed, sum(leg.minutes for leg in legs), score)

    def usd(self, charges):
        factors = (
            self.rates.rate(c.currency, "USD") if c.currency != "USD" else None for c in charges
        )
        return sum(c.amount * (r.factor if r else 1) for c, r in zip(charges, factors, strict=True))

    def itineraries(self, request):
        """The legs, with their exact price."""
        journeys = request.journeys
        apart = [
            [
                for_the_party(single, request)
                for single in self.inventory.singles.get((j.origin, j.destination, j.depart_on), ())
                if leg_fits(request, j, single.outbound, single)
            ]
            for j in journeys
        ]
        whole = [
            [for_the_party(flight, request)]
            for flight in self.inventory.whole
            if flight.outbound.departs_at.date() == request.depart_on
            and all(
                leg_fits(request, *each, flight) for each in zip(journeys, flight.legs, strict=True)
            )
        ]
        for flights in [*whole, *product(*apart)]:
            legs = [leg for flight in flights for leg in flight.legs]
            charges = by_currency(charge for flight in flights for charge in flight.charges)
            in_order = all(
                b.departs_at.timestamp() - a.arrives_at.timestamp()
                >= 3600 * (1 if a.destination == b.origin else 3)
                for a, b in pairwise(legs)
            )
            if in_order and ("+".join(flight.id for flight in flights), charges) not in self.lost:
                yield legs, self.usd(charges)

    def rooms(self, request, stay, check_in):
        hotels, limits = self.inventory.hotels, request.limits
        cities = {each.place for each in request.stays}
        named = {h.city for h in hotels if h.traits["name"] == limits.hotel and h.city in cities}
        name_holds = limits.hotel and (stay.place in named or not named)
        found = []
        for hotel in hotels if check_in < stay.check_out else ():
            if hotel.city != stay.place or (name_holds and hotel.traits["name"] != limits.hotel):
                continue
            room = hotel.offer(check_in, stay.check_out, room_counts(hotel, request)[-1])
            price = Money.of(self.usd([room.charge, *room.due_at_property]), "USD").amount
            km = room.position and places.distance_km(places.centre(stay.place), room.position)
            if room_fits(limits, room, price, km) and (room.id, room.charges) not in self.lost:
                found.append(Priced(room, price, stay.nights * discomfort_of(limits, room, km)))
        return found


def key_of(legs, stays):
    flown = tuple((leg.id.split("|")[0], leg.departs_at.timestamp()) for leg in legs)
    return flown, tuple((stay.name, stay.check_in, stay.check_out, stay.rooms) for stay in stays)


def nights_needed(request, legs):
    for stay in request.stays:
        if stay.nights and legs:
            leg = [leg for leg in legs if leg.departs_at.date() == stay.check_in][-1]
            yield stay, (leg.arrives_at.replace(tzinfo=None) - timedelta(hours=4)).date()
        elif stay.nights:
            yield stay, stay.check_in


def within(value, limit):
    return limit is None or value <= limit


def leg_fits(request, journey, leg, fare):
    limits, times, airlines = request.limits, journey.times, set(leg.airlines)
    leaves, lands = leg.departs_at, leg.arrives_at
    return (
        leg.cabin == limits.cabin
        and within(leg.stops, limits.max_stops)
        and (fare.checked_bags or 0) >= (limits.checked_bags or 0)
        and (fare.refundable or not limits.refundable_fare)
        and (not limits.airlines or (airlines and airlines <= set(limits.airlines)))
        and (not limits.not_airlines or (airlines and not airlines & set(limits.not_airlines)))
        and (not times or (times.leave_after or time.min) <= leaves.time())
        and (not times or within(leaves.time(), times.leave_before))
        and (
            not (times and times.arrive_by is not None)
            or (lands.date(), lands.time()) <= (leaves.date(), times.arrive_by)
        )
    )


def room_fits(limits, room, price, km):
    return (
        within(price, limits.nightly_budget and limits.nightly_budget * room.nights)
        and (room.stars or 0) >= (limits.min_stars or 0)
        and (room.breakfast or not limits.breakfast)
        and (room.free_cancellation or not limits.free_cancellation)
        and (limits.shared_room or not room.shared)
        and limits.rooms in (None, room.rooms)
        and (not limits.near or (km is not None and km <= limits.near.km))
    )


def hours(moment, day):
    """On its own clock, since the midnight that began this day."""
    return 24 * (moment.date() - day).days + moment.hour + moment.minute / 60


def discomfort_aboard(request, legs):
    euros = 0
    for leg in legs:
        euros += 15 * leg.minutes / 60 + 25 * leg.stops
        euros += 80 * sum(a.destination != b.origin for a, b in pairwise(leg.segments))
        euros += 60 * (hours(leg.arrives_at, leg.departs_at.date()) >= 28)
        for moment in leg.departs_at, leg.arrives_at:
            if (since_ten := (hours(moment, moment.date()) - 22) % 24) < 9.5:
                euros += 25 * min(since_ten, 9.5 - since_ten, 3)
    flown = list(zip(request.journeys, legs, strict=True))
    for (there, landing), (onward, leaving) in pairwise(flown):
        if (onward.depart_on - there.depart_on).days <= 1:
            lands = hours(landing.arrives_at, there.depart_on)
            leaves = hours(leaving.departs_at, onward.depart_on)
            euros += 15 * (sorted([0, lands - 10, 7])[1] + sorted([0, 17 - leaves, 7])[1])
    for (there, landing), (onward, leaving) in pairwise(flown + flown[:1] if legs[1:] else []):
        euros += 20 * (there.destination == onward.origin and landing.destination != leaving.origin)
    return euros


def discomfort_of(limits, room, km):
    stars = room.stars or 2
    poor = 90 * max(3 - stars, 0) + (100 if room.shared else 0)
    has_a_budget = limits.total_budget or limits.accommodation_budget or limits.nightly_budget
    return (
        (0 if stars == 5 else 10 if stars >= 4 else 30)
        + poor * (3 if has_a_budget else 1)
        + (0 if room.breakfast else 8)
        + (0 if room.free_cancellation else 5)
        + 5 * (4 if km is None else km)
    )


def check_options(request, options, trips):
    """Every option is a trip that fits, and each label is on a true minimum."""
    assert bool(options) == bool(trips)
    known = {trip.key: trip for trip in trips}
    keys = [key_of(option.legs, [item.offer for item in option.stays]) for option in options]
    assert len(set(keys)) == len(keys)
    measures = {"best_value": "score", "cheapest": "total", "fastest": "minutes"}
    for key, option in zip(keys, options, strict=True):
        assert option.total.amount == known[key].total
        for measure in map(measures.get, option.labels):
            least = min(getattr(trip, measure) for trip in trips)
            assert isclose(getattr(known[key], measure), least)
    if trips:
        labels = sorted(label for option in options for label in option.labels)
        assert labels == list(measures)[: 3 if request.journeys else 2]
        assert options[0].labels[0] == "best_value"
