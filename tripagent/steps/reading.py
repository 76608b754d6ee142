"""From what someone typed to a request that can be searched for."""

import secrets
from datetime import date, datetime
from functools import partial

from tripagent import places
from tripagent.criteria import Question, StatedCriteria
from tripagent.events import FindTrip, RefineTrip, SearchStarted
from tripagent.guards import end_of_departure_day
from tripagent.phrases import Phrasebook
from tripagent.reading import Interpretation
from tripagent.request import Place, TripRequest
from tripagent.staff import Staff
from tripagent.states import Trip

_PHRASES = Phrasebook(__package__)


class Incomplete(Exception):
    """The request leaves questions open."""

    def __init__(self, reading: Interpretation) -> None:
        super().__init__(" ".join(question.question for question in reading.questions))
        self.reading = reading


async def interpret(signal: FindTrip, staff: Staff) -> Interpretation:
    return await staff.reader.interpret(
        question=signal.question,
        stated=signal.criteria,
        email=signal.email,
        today=signal.today or partial(_local_date, staff.clock.now()),
    )


def _local_date(now: datetime, place: Place | None) -> date:
    return (now.astimezone(places.zone(place)) if place else now).date()


async def start_search(signal: FindTrip, staff: Staff) -> SearchStarted:
    reading = await interpret(signal, staff)
    request = _complete(reading, staff)
    assert reading.email is not None, "a missing address is one of the questions"
    trip = Trip(
        request=request,
        email=reading.email,
        token=secrets.token_urlsafe(24),
        demo=staff.is_demo,
        offer_ttl=staff.rules.offer_ttl,
        site=staff.site,
    )
    return SearchStarted(trip=trip, question=signal.question, model_note=reading.model_note)


async def refinement(
    trip: Trip,
    question: str | None,
    criteria: StatedCriteria | None,
    today: date | None,
    staff: Staff,
) -> RefineTrip:
    reading = await staff.reader.refine(
        trip.request,
        question=question,
        stated=criteria,
        today=today or partial(_local_date, staff.clock.now()),
    )
    request = _complete(reading, staff)
    return RefineTrip(request=request, question=question, model_note=reading.model_note)


def _complete(reading: Interpretation, staff: Staff) -> TripRequest:
    if reading.questions:
        raise Incomplete(reading)
    request = reading.request(staff.rules.currency)
    # The traveller's `today` explains their words, but cannot bring back a day that is over.
    if end_of_departure_day(request) <= staff.clock.now():
        text = _PHRASES.say(request.language, "departure_past", day=request.depart_on)
        questions = (Question(field="depart_on", question=text),)
        raise Incomplete(reading.model_copy(update={"questions": questions}))
    return request
