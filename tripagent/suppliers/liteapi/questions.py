"""What LiteAPI is asked. Its lists are cut short, so the limits go into the question."""

import re
from dataclasses import dataclass, replace
from datetime import date
from math import ceil
from typing import Self, TypeAlias

from tripagent import places
from tripagent.domain.request import Limits, Party, Stay, TripRequest
from tripagent.places.geography import Position
from tripagent.suppliers.liteapi.guests import occupancies
from tripagent.suppliers.liteapi.hotels import JOINING_WORDS, words
from tripagent.suppliers.liteapi.rooms import boards_with_breakfast

Fields: TypeAlias = dict[str, object]

_ASKABLE = ("free_cancellation", "breakfast", "min_stars", "rooms", "near")
_AROUND_THE_CENTRE_KM = 15
_SMALLEST_RADIUS_KM = 1


def basics(request: TripRequest, check_in: date, check_out: date, rooms: int | None) -> Fields:
    return {
        "checkin": check_in.isoformat(),
        "checkout": check_out.isoformat(),
        "currency": request.currency,
        # Nobody is asked for a nationality; where the trip starts is the best guess.
        "guestNationality": (request.origin or request.destination).country,
        "occupancies": occupancies(request.party, rooms),
    }


@dataclass(frozen=True)
class Question:
    request: TripRequest
    stay: Stay
    hotel_name: str | None = None

    @property
    def party(self) -> Party:
        return self.request.party

    @property
    def limits(self) -> Limits:
        return self.request.limits

    @property
    def fields(self) -> Fields:
        """All but the place."""
        limits, least = self.limits, self.limits.min_stars
        fewest = self.party.size // len(occupancies(self.party, limits.rooms))
        filters = {
            "refundableRatesOnly": limits.free_cancellation,
            "boardType": limits.breakfast and ",".join(boards_with_breakfast(fewest)),
            "starRating": least and [halves / 2 for halves in range(2 * least, 11)],
            "hotelName": self.hotel_name,
        }
        asked = basics(self.request, self.stay.check_in, self.stay.check_out, limits.rooms)
        return asked | {name: value for name, value in filters.items() if value}

    @property
    def areas(self) -> list[list[Fields]]:
        """Where to look. Each list is tried only if those before it gave nothing."""
        place, near, spot = self.stay.place, self.limits.near, self.stay.spot
        if near and spot and spot.position:
            return [[_circle(spot.position, near.km)]]
        by_name: Fields = {"cityName": place.name, "countryCode": place.country}
        if region := places.region(place):
            return [[by_name, _circle(region.middle, region.radius_km)]]
        # The map is for a city that LiteAPI spells differently, or takes for its namesake.
        return [[by_name], [_circle(places.centre(place), _AROUND_THE_CENTRE_KM)]]

    def without(self, *limits: str) -> Self:
        return replace(self, request=self.request.with_limits(**dict.fromkeys(limits)))

    def unlimited(self) -> Self:
        return self.without(*self._asked)

    def loosened(self) -> list[Self]:
        """Without each limit in turn, and without any."""
        return [*map(self.without, self._asked), self.unlimited()]

    def for_the_hotel(self) -> list[Self]:
        """By the name as it was given, then by its most telling word.

        LiteAPI may know "the Grand Astoria" as "Astoria Grand Hotel".
        """
        if not (name := self.limits.hotel):
            return []
        common = JOINING_WORDS | {"hotel"} | words(self.stay.place.name)
        telling = (word for word in re.findall(r"\w+", name) if not words(word) <= common)
        names = dict.fromkeys((name, max(telling, key=len, default=name)))
        return [replace(self, hotel_name=each) for each in names]

    @property
    def _asked(self) -> list[str]:
        return [name for name in _ASKABLE if getattr(self.limits, name)]


def _circle(middle: Position, km: float) -> Fields:
    metres = ceil(max(km, _SMALLEST_RADIUS_KM) * 1000)
    return {"latitude": middle[0], "longitude": middle[1], "radius": metres}
