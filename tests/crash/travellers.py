"""Clients who repeat a request until it is acknowledged, and never after that."""

import asyncio
import json
from datetime import UTC, datetime, timedelta

import httpx

from tests.api.harness import choice

_DEPARTURE = (datetime.now(UTC) + timedelta(days=60)).date()
_DAYS = [_DEPARTURE + timedelta(days=days) for days in (0, 3, 5, 6)]
_TOUR = [("ICN", "HND"), ("HND", "KIX"), ("KIX", "TPE"), ("TPE", "ICN")]
_LEGS = [
    {"origin": origin, "destination": destination, "depart_on": str(day)}
    for (origin, destination), day in zip(_TOUR, _DAYS, strict=True)
]
_THERE_AND_BACK = _LEGS[0] | {"return_on": str(_DAYS[1])}


def write_catalog(folder, places):
    def flight(origin, destination, day):
        times = {"departure": f"{day} 08:00", "arrival": f"{day} 10:30"}
        route = {"from": origin, "to": destination}
        return {"id": origin + destination, "price": 100, "seats": places} | route | times

    def stay(name, city, price, stars):
        span = {"available_from": str(_DAYS[0]), "available_until": str(_DAYS[-1])}
        rooms = {"price_per_night": price, "stars": stars, "rooms": places}
        return {"id": name, "name": name, "city": city} | span | rooms

    flights = [flight(*leg.values()) for leg in _LEGS] + [flight("HND", "ICN", _DAYS[1])]
    stays = [stay("inn", "Tokyo", 50, 2), stay("palace", "Tokyo", 60, 5)]
    stays += [stay("lodge", "Osaka", 40, 3), stay("tower", "Taipei", 70, 4)]
    folder.mkdir()
    (folder / "flights.json").write_text(json.dumps(flights))
    (folder / "accommodations.json").write_text(json.dumps(stays))
    return folder


class Travellers:
    def __init__(self, fleet, http):
        self._fleet, self._http = fleet, http
        self.repeated_requests = 0

    async def book(self, number):
        """The booked trip. Raises if anything that was acknowledged is lost."""
        criteria = {"legs": _LEGS} if number % 3 == 2 else _THERE_AND_BACK
        request = {"criteria": criteria, "email": f"traveller{number}@example.com"}
        key = {"Idempotency-Key": f"trip-{number}"}
        trip = await self._insist("POST", "/trips", json=request, headers=key)
        trip = await self._until(trip, "Sent")
        chosen = choice(trip, number % len(trip["options"]))
        await self._insist("POST", f"/trips/{trip['id']}/book", json=chosen)
        trip = await self._until(trip, "Booked")
        assert trip["booking"]["option_id"] == chosen["option_id"], f"{trip['id']}: another option"
        return trip

    async def _until(self, trip, state):
        while True:
            trip = await self._insist("GET", f"/trips/{trip['id']}?wait=50")
            if trip["status"] != "working":
                assert trip["state"] == state, (
                    f"{trip['id']} is {trip['status']} in {trip['state']}"
                )
                return trip

    async def _insist(self, method, path, **options):
        while True:
            if address := self._fleet.address:
                try:
                    response = await self._http.request(method, address + path, **options)
                    if response.status_code != 503:
                        assert response.is_success, f"{method} {path}: {response.text}"
                        return response.json()
                except httpx.TransportError:
                    pass
                self.repeated_requests += 1
            await asyncio.sleep(0.3)
