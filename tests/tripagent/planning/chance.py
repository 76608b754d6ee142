"""Random requests and offers, dense enough in ties and near misses to be hard."""

from datetime import timedelta
from decimal import Decimal

from tests.tripagent.planning.samples import (
    OUT,
    request,
    single,
    stay,
    there_and_back,
    usd,
    way_home,
    way_out,
)
from tripagent.domain.offers import FlightOffers


def a_request(rng):
    def sometimes(low, high):
        return Decimal(rng.randint(low * 10, high * 10)) / 10 if rng.random() < 0.4 else None

    include = rng.choice([("flights", "accommodation")] * 4 + [("flights",), ("accommodation",)])
    return request(
        return_on=OUT
        + timedelta(days=rng.choice([0, 1, 1, 2, 7] if "flights" in include else [3])),
        one_way=rng.random() < 0.15,
        include=include,
        adults=rng.randint(1, 3),
        max_stops=rng.choice([None, None, 0, 1]),
        min_stars=rng.choice([None, None, 3, 5]),
        flight_budget=sometimes(80, 700),
        accommodation_budget=sometimes(40, 500),
        nightly_budget=sometimes(20, 300),
        total_budget=sometimes(200, 1100),
    )


def a_price(rng):
    currency = rng.choice(["USD", "USD", "CAD", "JPY"])
    amount = Decimal(rng.choice([10000, 20000, rng.randint(4000, 40000)])) / 100
    return {"price": amount * (150 if currency == "JPY" else 1), "currency": currency}


def a_leg(rng, way, day):
    leaves = f"{day} {rng.randrange(24):02}:{rng.choice([0, 30]):02}"
    cabin = "business" if rng.random() < 0.2 else "economy"
    return way(leaves, 30 * rng.randint(1, 30), stops=rng.choice([0, 1, 1, 2]), cabin=cabin)


def some_flights(rng, wanted, most):
    def legs(prefix, way, day):
        count = rng.randint(0, most)
        return [
            single(f"{prefix}{n}", only=a_leg(rng, way, day), **a_price(rng)) for n in range(count)
        ]

    whole = legs("w", way_out, OUT)
    if not wanted.flies_home:
        return FlightOffers(whole=whole)
    whole = [
        there_and_back(flight, a_leg(rng, way_home, wanted.return_on))
        for flight in whole[: most // 2]
    ]
    return FlightOffers(
        whole=whole,
        outward=legs("o+", way_out, OUT),
        homeward=legs("h", way_home, wanted.return_on),
    )


def some_stays(rng, dates, most):
    return [
        stay(
            f"s{n}",
            check_in=check_in,
            check_out=check_out,
            stars=rng.choice([None, 1, 2, 3, 3.5, 4, 5]),
            due_at_property=(usd(15),) if rng.random() < 0.2 else (),
            **a_price(rng),
        )
        for check_in, check_out in sorted(dates)
        for n in range(rng.randint(0, most))
    ]
