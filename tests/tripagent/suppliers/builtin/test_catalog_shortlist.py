"""A shortlist gives the labels and the advice that every row would."""

from collections import Counter
from datetime import datetime, time, timedelta
from decimal import Decimal
from random import Random

import pytest

from tests.tripagent.suppliers.builtin.samples import (
    FLIGHTS,
    OUT,
    STAYS,
    flights_of,
    request,
    rooms_of,
    searched,
    table,
)
from tripagent.agents import Scope
from tripagent.domain.offers import AccommodationOffers, FlightOffers
from tripagent.domain.request import Near, Spot, Times
from tripagent.planning.shortlist import A_CHOICE, Staircase
from tripagent.suppliers.catalog import Catalog, CatalogAccommodations, CatalogFlights, read_catalog

SEEDS = 30
SPOT = Spot(name="Office", position=(35.68, 139.75))
LIMITS = {
    "max_stops": 0,
    "checked_bags": 2,
    "refundable_fare": True,
    "airlines": ("KE",),
    "min_stars": 4,
    "breakfast": True,
    "free_cancellation": True,
    "shared_room": True,
    "rooms": 2,
    "near": Near(name="Office", km=1.5),
    "cabin": "business",
}
BUDGETS = {
    "flight_budget": 250,
    "accommodation_budget": 150,
    "nightly_budget": 70,
    "total_budget": 400,
}


def test_a_staircase_admits_what_fewer_than_its_depth_outdo():
    for seed in range(100):
        rng, depth = Random(seed), 1 + seed % 3
        offers = [((rng.randrange(9),), rng.choices(range(3), k=seed % 4)) for _ in range(40)]
        staircase = Staircase(depth)
        for at, (measure, drawbacks) in enumerate(offers):
            better = sum(
                other <= measure and all(a <= b for a, b in zip(its, drawbacks, strict=True))
                for other, its in offers[:at]
            )
            assert staircase.admits(measure, drawbacks) == (better < depth)


def a_request(rng):
    wanted = request(adults=rng.randint(2, 3), return_on=OUT + timedelta(rng.choice([0, 1, 3])))
    limits = dict(rng.sample(sorted(LIMITS.items()), rng.randint(0, 3)))
    for name in rng.sample(sorted(BUDGETS), rng.randint(0, 2)):
        limits[name] = Decimal(BUDGETS[name] * rng.randint(1, 4))
    times = rng.choice([None, None, Times(leave_after=time(21)), Times(arrive_by=time(6))])
    parts = {
        "journeys": (wanted.journeys[0], wanted.journeys[1].model_copy(update={"times": times})),
        "stays": tuple(stay.model_copy(update={"spot": SPOT}) for stay in wanted.stays),
    }
    return wanted.with_limits(**limits).model_copy(update=parts)


def a_flight(rng, day, *ends):
    leaves = datetime.combine(day, time()) + timedelta(minutes=rng.randrange(1440))
    return {
        "from": rng.choice(ends[0]),
        "to": rng.choice(ends[1]),
        "departure": leaves,
        "arrival": leaves + timedelta(minutes=rng.randint(120, 500)),
        "price": rng.randint(4000, 20000) / 100,
        "currency": rng.choices(["USD", "GBP"], [9, 1])[0],
        "cabin": rng.choices(["economy", "business"], [9, 1])[0],
        "stops": rng.randint(0, 2),
        "airline": rng.choice(["KE", "JL", ""]),
        "checked_bags": rng.choice(["", 0, 1, 2]),
        "refundable": rng.choice(["", "yes", "no"]),
        "seats": "",
    }


def a_room(rng, number):
    return {
        "name": f"Inn {number}",
        "price_per_night": rng.randint(2000, 25000) / 100,
        "currency": rng.choices(["USD", "GBP"], [9, 1])[0],
        "stars": rng.choice(["", 2, 3, 4.5]),
        "sleeps": rng.randint(1, 3),
        "shared": rng.choices(["", "yes"], [9, 1])[0],
        "breakfast": rng.choice(["", "yes", "no"]),
        "free_cancellation_days": rng.choice(["", 2, "no"]),
        "latitude": round(rng.gauss(35.68, 0.04), 4),
        "longitude": round(rng.gauss(139.75, 0.04), 4),
        "neighborhood": rng.choice(["Ueno", "Ginza", "Asakusa"]),
        "rooms": "",
    }


class EveryRow:
    """Asks for each row by itself, so that none can crowd out another."""

    def __init__(self, catalog, wanted, ledger):
        journeys = (
            catalog.flights_on(journey.depart_on, *route)
            for journey in wanted.journeys
            for route in catalog.routes_of(journey)
        )
        self._airlines = [CatalogFlights(Catalog([r]), ledger) for rows in journeys for r in rows]
        rooms = catalog.town(wanted.destination).rows
        self._hotels = [CatalogAccommodations(Catalog(stays=[row]), ledger) for row in rooms]

    async def find_flights(self, *asked):
        return FlightOffers.together([await each.find_flights(*asked) for each in self._airlines])

    async def find_accommodations(self, *asked):
        found = [await each.find_accommodations(*asked) for each in self._hotels]
        return AccommodationOffers.together(found)


def labelled(plan):
    return {label: option.items for option in plan.options for label in option.labels}


async def test_the_labels_and_the_advice_are_those_of_every_row(shop, tmp_path, ledger):
    outcomes, seoul, tokyo = Counter(), ["ICN"], ["NRT", "NRT", "HND"]
    for seed in range(SEEDS):
        wanted = a_request(rng := Random(seed))
        flights = [a_flight(rng, OUT, seoul, tokyo) for _ in range(40)]
        flights += [a_flight(rng, wanted.return_on, tokyo, seoul) for _ in range(40)]
        suppliers = shop(
            table(FLIGHTS, *flights), table(STAYS, *(a_room(rng, n) for n in range(40)))
        )
        every_row = EveryRow(read_catalog(tmp_path, "USD"), wanted, ledger)
        short = await searched(wanted, *suppliers, scope=Scope.BEST)
        full = await searched(wanted, every_row, every_row)
        assert (labelled(short), short.obstacle) == (labelled(full), full.obstacle), seed
        outcomes[bool(full.options)] += 1
    assert min(outcomes[True], outcomes[False]) >= SEEDS // 5


async def test_a_choice_has_the_dear_and_different_too_but_is_not_long(shop):
    fares = [{"price": 100 + n} for n in range(300)]
    evening = {"departure": "2027-05-07 19:00", "arrival": "2027-05-07 21:25"}
    fares += [
        {"id": "late", "price": 900} | evening,
        {"id": "flex", "price": 900, "refundable": "y"},
    ]
    rooms = [{"name": f"Inn {n}", "price_per_night": 50 + n} for n in range(300)]
    rooms += [{"name": "Palace", "price_per_night": 900, "stars": 5}]
    airline, hotels = shop(table(FLIGHTS, *fares), table(STAYS, *rooms))
    flights, stays = await flights_of(airline), await rooms_of(hotels)
    assert {"late", "flex"} <= {flight.id[:4] for flight in flights}
    assert "Palace" in {stay.name for stay in stays}
    assert len(flights) == len(stays) == A_CHOICE
    (best,) = await flights_of(airline, Scope.BEST)
    assert best.charges[0].amount == 100
    assert [stay.name for stay in await rooms_of(hotels, Scope.BEST)] == ["Inn 0"]


def flown(day, leaves, lands, price, route="ICN NRT"):
    start = datetime.combine(day, time(leaves))
    times = {"departure": start, "arrival": start + timedelta(hours=lands - leaves)}
    return dict(zip(("from", "to"), route.split(), strict=True)) | times | {"price": price}


@pytest.mark.parametrize(
    ("nights", "crowd", "outdone", "label"),
    [
        pytest.param(0, (17, 19, 50), (15, 18, 900), "cheapest", id="the only one that connects"),
        pytest.param(3, (17, 19, 50), (23, 29, 60), "cheapest", id="it saves a night"),
        pytest.param(1, (14, 16, 50), (8, 10, 60), "best_value", id="it saves the working day"),
    ],
)
async def test_a_dearer_flight_is_kept_for_what_it_does_to_the_trip(
    shop, nights, crowd, outdone, label
):
    home = OUT + timedelta(nights)
    flights = [flown(OUT, *crowd)] * 5 + [flown(OUT, *outdone) | {"id": "kept"}]
    flights.append(flown(home, 19, 21, 50, "NRT ICN"))
    plan = await searched(
        request(return_on=home), *shop(table(FLIGHTS, *flights)), scope=Scope.BEST
    )
    assert labelled(plan)[label][0].offer.id.startswith("kept|")
