"""Asks LiteAPI for rates, and sorts what comes back into stays and dropped offers."""

from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import Any

from statemachine import Clock, Unavailable
from tripagent import places
from tripagent.domain.offers import Accommodation, AccommodationOffers, Dropped
from tripagent.domain.request import Party, Stay, TripRequest
from tripagent.suppliers.link import Call, Link
from tripagent.suppliers.liteapi import rates, replies
from tripagent.suppliers.liteapi.bookings import NO_AVAILABILITY, error_in
from tripagent.suppliers.liteapi.guests import occupancies
from tripagent.suppliers.liteapi.rates import CamelWire, Hotel, RoomOffer
from tripagent.suppliers.wire import Id, Wire, why_unreadable

_HOTELS_SECONDS = 10
_SEARCH_SECONDS = 25
_PAGE_SIZE = 200
_PAGES = 3
_RATES_A_HOTEL = 4
_AROUND_THE_CENTRE_METRES = 15_000


class _Availability(CamelWire):
    hotel_id: Id
    room_types: list[Any]


class _Page(Wire):
    data: list[Any]
    hotels: list[Any] | None = None


@dataclass
class _Findings:
    stays: dict[str, Accommodation] = field(default_factory=dict)
    dropped: list[Dropped] = field(default_factory=list)
    unreadable: int = 0

    def keep(self, stay: Accommodation) -> None:
        rival = self.stays.setdefault(stay.id, stay)
        if _cost(stay) < _cost(rival):
            self.stays[stay.id] = stay

    def drop(self, offer: str, reason: str | ValueError) -> None:
        if isinstance(reason, ValueError):
            self.unreadable += 1
            reason = why_unreadable(reason)
        self.dropped.append(Dropped(offer=offer, reason=reason))


class RateSearch:
    def __init__(self, link: Link, url: str, clock: Clock) -> None:
        self._link = link
        self._url = url
        self._clock = clock

    async def find(self, request: TripRequest, stay: Stay) -> AccommodationOffers:
        place = stay.place
        latitude, longitude = places.centre(place)
        by_name = {"cityName": place.name, "countryCode": place.country}
        # For a city that LiteAPI spells differently, or takes for its namesake.
        by_map = {"latitude": latitude, "longitude": longitude, "radius": _AROUND_THE_CENTRE_METRES}
        found = _Findings()
        for where in (by_name, by_map):
            question = {**_question(request, stay.check_in, stay.check_out), **where}
            async for entry, details in self._hotels(question):
                self._sort(entry, details, request.party, stay, found)
            if found.stays:
                break
        if found.dropped and found.unreadable == len(found.dropped) and not found.stays:
            reason = found.dropped[0].reason
            raise Unavailable(f"none of LiteAPI's offers could be read ({reason})")
        dropped = tuple(dict.fromkeys(found.dropped))
        return AccommodationOffers(stays=tuple(found.stays.values()), dropped=dropped)

    async def again(self, stay: Accommodation, request: TripRequest) -> list[RoomOffer]:
        """Today's offers of the same rooms on the same terms, from the cheapest up."""
        question = _question(request, stay.check_in, stay.check_out)
        page = await self.page({**question, "hotelIds": [stay.property_id]})
        hotel = Hotel(id=stay.property_id, name=stay.name)
        matches = []
        for offer in _readable_offers(page, stay.property_id):
            now = self._clock.now()
            today = rates.accommodation(hotel, offer, stay.check_in, stay.check_out, now)
            if today.id == stay.id and rates.holds_party(offer.rates, request.party):
                matches.append((_cost(today), offer))
        return [offer for _, offer in sorted(matches, key=lambda match: match[0])]

    async def page(self, question: Mapping[str, object]) -> _Page:
        body = {**question, "timeout": _HOTELS_SECONDS}
        call = Call("POST", f"{self._url}/hotels/rates", _SEARCH_SECONDS, body=body)
        reply = await self._link.search(call)
        error = error_in(reply)
        knows_no_hotels = error.code == 4000 and "not found" in error.text
        if reply.status == 204 or error.code == NO_AVAILABILITY or knows_no_hotels:
            return _Page(data=[])
        return replies.parsed(self._link, reply, _Page, reply.body)

    async def _hotels(self, question: Mapping[str, object]) -> AsyncIterator[tuple[object, object]]:
        """Rates and details. Pages count the hotels tried, so a short one need not be the last."""
        seen: set[str] = set()
        for offset in range(0, _PAGES * _PAGE_SIZE, _PAGE_SIZE):
            paging = {"limit": _PAGE_SIZE, "offset": offset, "maxRatesPerHotel": _RATES_A_HOTEL}
            page = await self.page({**question, **paging, "includeHotelData": True})
            details = {_text(hotel, "id"): hotel for hotel in page.hotels or ()}
            new = [entry for entry in page.data if _text(entry, "hotelId") not in seen]
            if not new:
                return
            for entry in new:
                seen.add(_text(entry, "hotelId"))
                yield entry, details.get(_text(entry, "hotelId"))

    def _sort(
        self,
        entry: object,
        details: object,
        party: Party,
        stay: Stay,
        found: _Findings,
    ) -> None:
        name = self._link.redact(_text(details, "name") or f"hotel {_text(entry, 'hotelId')}")
        try:
            room_types = _Availability.model_validate(entry).room_types
            if details is None:
                raise ValueError("the hotel's details are missing")
            hotel = Hotel.model_validate(details)
        except ValueError as error:
            found.drop(name, error)
            return
        if reason := hotel.misplaced(stay.place):
            found.drop(name, reason)
            return
        for room_type in room_types:
            try:
                offer = RoomOffer.model_validate(room_type)
            except ValueError as error:
                found.drop(name, error)
                continue
            if rates.holds_party(offer.rates, party):
                nights = stay.check_in, stay.check_out
                found.keep(rates.accommodation(hotel, offer, *nights, self._clock.now()))
            else:
                found.drop(name, "its rooms do not hold the party")


def _question(request: TripRequest, check_in: date, check_out: date) -> dict[str, object]:
    return {
        "checkin": check_in.isoformat(),
        "checkout": check_out.isoformat(),
        "currency": request.currency,
        # Nobody is asked for a nationality; where the trip starts is the best guess.
        "guestNationality": (request.origin or request.destination).country,
        "occupancies": occupancies(request.party),
    }


def _readable_offers(page: _Page, hotel_id: str) -> Iterator[RoomOffer]:
    for entry in page.data:
        if _text(entry, "hotelId") == hotel_id and isinstance(entry.get("roomTypes"), list):
            for room_type in entry["roomTypes"]:
                with suppress(ValueError):
                    yield RoomOffer.model_validate(room_type)


def _text(entry: object, key: str) -> str:
    return str(entry.get(key) or "") if isinstance(entry, dict) else ""


def _cost(stay: Accommodation) -> Decimal:
    due = (money.amount for money in stay.due_at_property if money.currency == stay.charge.currency)
    return sum(due, stay.charge.amount)
