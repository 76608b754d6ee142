"""Whether the travellers' dates of birth fit the party that was searched for, in any order."""

from collections.abc import Iterator, Mapping
from datetime import date

from tripagent.domain.options import TripOption
from tripagent.domain.reasons import Reason, Several
from tripagent.domain.request import TripRequest
from tripagent.domain.travellers import Objection, Traveller
from tripagent.trip.guards import YOUNGEST_ADULT_FARE

_OF_AGE = 18


def objections_to_ages(
    travellers: Mapping[int, Traveller], request: TripRequest, option: TripOption, today: date
) -> Iterator[Objection]:
    """`travellers` are by position, and lack any whose date of birth could not be read."""
    party = request.party
    born = {at: each for at, each in travellers.items() if each.born_on <= today}
    for at in travellers.keys() - born.keys():
        yield _to_birth(at, Reason.of("desk.born_in_future"))

    first, last = option.begins_on, _last_day(option)
    ages = {at: range(each.age_on(first), each.age_on(last) + 1) for at, each in born.items()}
    places: list[int | None] = [*[None] * party.adults, *party.child_ages]
    takers = _seated(ages, places)
    free = dict.fromkeys(age for place, age in enumerate(places) if place not in takers)
    misfits = sorted(ages.keys() - takers.values())
    for at in misfits:
        age, wanted = ages[at].start, Several.of(*map(_role, free), joint="or")
        yield _to_birth(at, Reason.of("travellers.wrong_age", age=age, day=first, wanted=wanted))

    if len(takers) == party.size and all(age.start < _OF_AGE for age in ages.values()):
        yield _to_birth(takers[0], Reason.of("travellers.no_adult", age=_OF_AGE, day=first))
    elif len(takers) == party.size and option.stays:
        as_adults = (takers[place] for place in range(party.adults))
        minors = [at for at in as_adults if ages[at].start < _OF_AGE]
        if party.adults - len(minors) < (request.limits.rooms or 0):
            yield _to_birth(minors[0], Reason.of("travellers.room_alone", age=_OF_AGE, day=first))


def _last_day(option: TripOption) -> date:
    flights = (leg.departs_at.date() for leg in option.legs)
    return max([*flights, *(stay.offer.check_out for stay in option.stays)])


def _seated(ages: Mapping[int, range], places: list[int | None]) -> dict[int, int]:
    """Who takes each place, filling as many as can be. A place is a child's age, or None.

    Those who fit the place at their own position are seated first, and keep some place. So in a
    form, whose blocks are in that order, the one left over is the one whose block is wrong.
    """

    def fits(at: int, place: int) -> bool:
        age = places[place]
        return ages[at].start >= YOUNGEST_ADULT_FARE if age is None else age in ages[at]

    def seat(at: int, tried: set[int]) -> bool:
        for place in range(len(places)):
            if place not in tried and fits(at, place):
                tried.add(place)
                if place not in takers or seat(takers[place], tried):
                    takers[place] = at
                    return True
        return False

    takers = {at: at for at in ages if at < len(places) and fits(at, at)}
    for at in sorted(ages.keys() - takers.values()):
        seat(at, set())
    return takers


def _role(age: int | None) -> Reason:
    if age is None:
        return Reason.of("travellers.an_adult")
    return Reason.of("travellers.a_child", age=age)


def _to_birth(at: int, reason: Reason) -> Objection:
    return Objection(field=f"travellers.{at}.born_on", reason=reason)
