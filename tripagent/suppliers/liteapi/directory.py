"""Looks up where things are in LiteAPI's data: venues, districts and hotels."""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from tripagent import places
from tripagent.domain.request import Place, Spot
from tripagent.places.geography import Position
from tripagent.suppliers.link import Call, Link, Reply
from tripagent.suppliers.liteapi import replies
from tripagent.suppliers.liteapi.hotels import FURTHEST_KM, JOINING_WORDS, Located, words
from tripagent.suppliers.liteapi.rates import CamelWire
from tripagent.suppliers.wire import Id, Wire

_SECONDS = 15
_CANDIDATES = 3
"""LiteAPI charges for each call about a place."""
_KINDS_OF_PLACE = words(
    "office offices headquarters hq building tower towers centre center conference convention"
    " exhibition hall venue campus station oficina oficinas sede edificio torre centro palacio"
    " congresos convenciones recinto estacion"
)


class _Listing(Wire):
    data: list[Any] | None


class _Candidate(CamelWire):
    place_id: Id
    display_name: Id


class _Details(Wire):
    location: Located = Located()


class _ListedHotel(Located):
    id: Id


class Directory:
    def __init__(self, link: Link, url: str) -> None:
        self._link = link
        self._url = url

    async def locate(self, name: str, place: Place) -> Spot | None:
        """LiteAPI suggests something for any text, so a match must have the telling words."""
        city = words(f"{place.name} {places.name_in(place, 'es')}")
        named = words(name) - JOINING_WORDS
        telling = named - city - _KINDS_OF_PLACE or named
        listed = await self._listed("places", textQuery=f"{name}, {place.name}")
        candidates = replies.readable(_Candidate, listed)
        alike = [each for each in candidates if telling and telling <= words(each.display_name)]
        for candidate in alike[:_CANDIDATES]:
            position = await self._position_of(candidate)
            if position and _is_at(position, place):
                return Spot(name=self._link.redact(candidate.display_name), position=position)
        return None

    async def positions(self, hotel_ids: Sequence[str]) -> dict[str, Position]:
        """Of the hotels whose position is known."""
        listed = await self._listed("hotels", hotelIds=",".join(hotel_ids))
        hotels = replies.readable(_ListedHotel, listed)
        return {hotel.id: hotel.position for hotel in hotels if hotel.position}

    async def _position_of(self, candidate: _Candidate) -> Position | None:
        reply = await self._get(f"places/{quote(candidate.place_id, safe='')}")
        if reply.status in (204, 404):
            return None
        return replies.parsed(self._link, reply, _Details, reply.body.get("data")).location.position

    async def _listed(self, path: str, **query: str) -> list[Any]:
        reply = await self._get(path, **query)
        if reply.status == 204:
            return []
        return replies.parsed(self._link, reply, _Listing, reply.body).data or []

    async def _get(self, path: str, **query: str) -> Reply:
        return await self._link.search(Call("GET", f"{self._url}/data/{path}", _SECONDS, query))


def _is_at(position: Position, place: Place) -> bool:
    if (region := places.region(place)) and position in region:
        return True
    return places.distance_km(places.centre(place), position) <= FURTHEST_KM
