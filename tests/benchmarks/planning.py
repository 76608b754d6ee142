"""Times the ranking of offers.

Run as `python -m tests.benchmarks.planning`. Every input is seeded.
"""

from random import Random
from statistics import median
from time import perf_counter

from tests.tripagent.planning import samples
from tests.tripagent.planning.samples import round_trip, single, stay, way_home, way_out
from tripagent.domain.offers import AccommodationOffers, FlightOffers
from tripagent.planning import Planner
from tripagent.rates import ReferenceRates

RUNS = 31
RATES = ReferenceRates()
FITTING = {"flight_budget": 900, "total_budget": 1500}
HOPELESS = {
    "flight_budget": 1,
    "accommodation_budget": 1,
    "nightly_budget": 1,
    "total_budget": 1,
    "max_stops": 0,
    "min_stars": 5,
}


def report(name, work):
    times = []
    for _ in range(RUNS):
        start = perf_counter()
        work()
        times.append(perf_counter() - start)
    print(f"{name:<64}{1000 * median(times):7.1f} ms")


def planning():
    rng = Random(1)

    def leg(way, minutes=None):
        return way(
            minutes=minutes or rng.randint(600, 1100), stops=0 if minutes else rng.randint(0, 2)
        )

    def legs(way):
        return [single(f"{way.__name__}{n}", rng.randint(150, 900), leg(way)) for n in range(500)]

    def trade_offs(way):
        return [single(f"{way.__name__}{n}", 700 - n, leg(way, 600 + n)) for n in range(500)]

    whole = [
        round_trip(str(n), rng.randint(300, 1800), leg(way_out), leg(way_home)) for n in range(500)
    ]
    stays = AccommodationOffers(
        stays=[
            stay(str(n), rng.randint(100, 500) * (1 + n % 5), stars=1 + n % 5) for n in range(500)
        ]
    )
    cases = {
        "500 flights": FlightOffers(whole=whole),
        "500 x 500 legs": FlightOffers(apart=[legs(way_out), legs(way_home)]),
        "500 x 500 legs, none outdone": FlightOffers(
            apart=[trade_offs(way_out), trade_offs(way_home)]
        ),
    }
    for name, flights in cases.items():
        for outcome, limits in (("options", FITTING), ("six limits too tight", HOPELESS)):
            wanted = samples.request(**limits)

            def work(wanted=wanted, flights=flights):
                return Planner(wanted, flights, stays, RATES).plan("")

            assert bool(work().options) is (limits is FITTING)
            report(f"{name} x 500 stays, {outcome}", work)


if __name__ == "__main__":
    planning()
