"""What the dates of birth add to a request: fares go by a child's age on the last flight."""

from collections.abc import Sequence
from datetime import date

from tripagent.domain.options import TripOption
from tripagent.domain.request import TripRequest
from tripagent.domain.travellers import Traveller


def request_for(
    request: TripRequest, option: TripOption, travellers: Sequence[Traveller]
) -> TripRequest:
    """What suppliers are given: the option's dates, and the ages that the birthdays show."""
    dated, stated = option.dated(request), request.party.child_ages
    if not option.legs:
        return dated
    ages = _ages_at_end(stated, travellers, option.begins_on, option.legs[-1].departs_at.date())
    return dated.with_child_ages_at_end(None if ages == stated else ages)


def _ages_at_end(
    stated: Sequence[int], travellers: Sequence[Traveller], first: date, last: date
) -> tuple[int, ...]:
    """Travellers come in any order, so each stated age goes to the youngest who has it."""
    left, ages = sorted(travellers, key=lambda each: each.born_on, reverse=True), list(stated)
    for position, age in sorted(enumerate(stated), key=lambda pair: pair[1]):
        if child := next((t for t in left if t.age_on(first) <= age <= t.age_on(last)), None):
            left.remove(child)
            ages[position] = child.age_on(last)
    return tuple(ages)
