"""Limits that could not be applied to every stay. The traveller is always told."""

from collections.abc import Iterable

from tripagent.domain.reasons import Reason, Several
from tripagent.domain.request import Stay, TripRequest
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
    if hotel and without:
        return because("hotel_not_in", hotel=hotel, cities=_cities(without))
    return None


def _cities(stays: Iterable[Stay]) -> Several:
    return Several.of(*dict.fromkeys(stay.place for stay in stays), joint="or")
