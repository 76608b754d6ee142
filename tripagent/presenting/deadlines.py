"""Deadlines, by the traveller's own clock."""

from datetime import UTC, datetime

from tripagent.domain.language import Language
from tripagent.domain.request import TripRequest
from tripagent.places import zone
from tripagent.presenting.formats import clock, long_day, moment, say, town


def deadline(at: datetime, request: TripRequest, language: Language) -> str:
    """In the time of the place the trip leaves from. With no flight, in that of the stay."""
    place = request.origin or request.destination
    try:
        local = at.astimezone(UTC).astimezone(zone(place))
    except (LookupError, OverflowError):  # A place with no known airport, or the year 9999.
        return moment(at, language)
    day = long_day(local.date(), language)
    return say(language, "deadline", day=day, time=clock(local), town=town(place, language))
