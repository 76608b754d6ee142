from collections import Counter
from datetime import timedelta
from decimal import Decimal
from random import Random

from tests.tripagent.planning.brute_force import advice_in, check, every_trip
from tests.tripagent.planning.chance import a_request, some_flights, some_stays
from tests.tripagent.planning.samples import OUT, Rates, english
from tripagent.domain.offers import AccommodationOffers, LostOffer
from tripagent.domain.options import Plan
from tripagent.planning import plan, stays_needed
from tripagent.presenting import in_words

LIMITS = ("flight_budget", "accommodation_budget", "nightly_budget", "total_budget")
LIMITS += ("max_stops", "min_stars")


def a_case(seed):
    rng = Random(seed)
    request = a_request(rng)
    days = (OUT + timedelta(days=offset) for offset in range(3))
    dates = [
        (day, stay.check_out) for day in days for stay in request.stays if day < stay.check_out
    ]
    return request, some_flights(rng, request, 10), some_stays(rng, dates, 7)


def planned(request, flights, stays, lost=()):
    offers = AccommodationOffers(stays=stays)
    return plan(request, flights, offers, rates=Rates(), lost=lost, id_prefix="")


def test_labels_are_true_minima_round_after_round_of_lost_offers():
    rounds = 0
    for seed in range(250):
        request, flights, stays = a_case(seed)
        lost = []
        for turn in range(4):
            result = planned(request, flights, stays, lost)
            check(request, result, every_trip(request, flights, stays, lost))
            if not result.options:
                break
            rounds += 1
            flight, stay = result.options[0].flight, result.options[0].accommodation
            if stay and (turn == 2 or not flight):
                lost.append(LostOffer(id=stay.id, charges=(stay.charge,)))
            else:
                lost.append(LostOffer(id=flight.id, charges=flight.charges))
    assert rounds > 250


def test_the_advice_fits_and_nothing_stricter_would():
    seen = Counter()
    for seed in range(400):
        request, flights, stays = a_case(seed)
        obstacle = planned(request, flights, stays).obstacle
        if obstacle is None:
            continue
        ways = advice_in(english(obstacle))
        if not ways:
            assert not every_trip(request.with_limits(**dict.fromkeys(LIMITS)), flights, stays)
        for way in ways:
            seen.update([*way, f"{len(way)} at once"])
            assert planned(request.with_limits(**way), flights, stays).options, obstacle
            for field in way.keys() - {"cabin"}:
                step = {"max_stops": -1, "min_stars": 1}.get(field, Decimal("-0.01"))
                stricter = request.with_limits(**way | {field: (way[field] or 0) + step})
                assert not every_trip(stricter, flights, stays), obstacle
    assert seen.keys() >= {*LIMITS, "cabin", "1 at once", "2 at once", "3 at once"}


def test_a_plan_uses_no_stay_but_those_said_to_be_needed():
    for seed in range(150):
        request, flights, stays = a_case(seed)
        dates = {(stay.check_in, stay.check_out) for stay in stays_needed(request, flights)}
        needed = [stay for stay in stays if (stay.check_in, stay.check_out) in dates]
        assert planned(request, flights, needed).options == planned(request, flights, stays).options


def test_a_stored_plan_has_words_for_every_reason_in_both_languages():
    worded = set()
    for seed in range(200):
        fresh = planned(*a_case(seed))
        stored = Plan.model_validate_json(fresh.model_dump_json())
        assert stored == fresh
        of_options = (each for option in stored.options for each in (option.why, *option.warnings))
        for reason in filter(None, (stored.obstacle, *of_options)):
            assert english(reason) != in_words(reason, "es")
            worded.add(reason.code)
    assert len(worded) > 12
