"""Limits that could not be applied to every stay. The traveller is always told."""

from collections.abc import Iterable

from tripagent.domain.reasons import Reason, Several
from tripagent.domain.request import Stay, TripRequest
from tripagent.planning.demands import is_called
from tripagent.planning.pool import Pool
from tripagent.planning.wording import because


def where_near_applies(request: TripRequest) -> Reason | None:
    near = request.limits.near
    without = [stay for stay in request.stays if stay.nights and not stay.spot]
    if not (near and without):
        return None
    if near.latitude is None:
        return because("venue_not_found", name=near.name or "", cities=_cities(without))
    city = _cities(stay for stay in request.stays if stay.spot)
    return because("point_elsewhere", city=city, cities=_cities(without))


def where_hotel_applies(pool: Pool) -> Reason | None:
    hotel = pool.request.limits.hotel
    without = [stay for at, stay in pool.stays.items() if at not in pool.hotels]
    if not hotel:
        return None
    inexact = [
        pool.stays[at]
        for at, names in pool.hotels.items()
        if not any(is_called(name, hotel, pool.stays[at].place.name) for name in names)
    ]
    concerned = {"hotel_not_in": without, "hotel_inexact": inexact}
    said = [because(k, hotel=hotel, cities=_cities(some)) for k, some in concerned.items() if some]
    return Reason.together(*said) if said else None


def _cities(stays: Iterable[Stay]) -> Several:
    return Several.of(*dict.fromkeys(stay.place for stay in stays), joint="or")
