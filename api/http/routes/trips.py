"""Asking for trips, and looking at them."""

import hashlib
from enum import StrEnum
from typing import Annotated, Any

from fastapi import APIRouter, Header, Query, Response

from api.http import answers
from api.http.access import AnyoneAtTrip, Operator, OperatorAtTrip
from api.http.bodies import TripBody
from api.http.problems import documented
from statemachine import StartKey, Status
from tripagent.desk.desk import language_of
from tripagent.process import TRIP
from tripagent.trip.steps.mailing import mail_in

router = APIRouter(tags=["Trips"], responses=documented(401, 403, 413, 422, 503))

LONGEST_WAIT = 60
LARGEST_PAGE = 200
StateName: Any = StrEnum("StateName", {name: name for name in TRIP.states})  # type: ignore[misc]


@router.post("/trips", status_code=202, responses=documented(400, 410, 429))
async def find_trip(
    runtime: Operator,
    body: TripBody,
    response: Response,
    idempotency_key: Annotated[
        str | None,
        Header(min_length=1, max_length=255, description="The same key gives the same trip."),
    ] = None,
) -> answers.Trip:
    """Start a trip. If the request leaves anything open, the answer is 422 with `questions`."""
    key = None
    if idempotency_key:
        key = StartKey(_digest(idempotency_key), _digest(body.model_dump_json(exclude_none=True)))
    instance = await runtime.desk.find(body.signal(), key)
    response.headers["Location"] = f"/trips/{instance.id}"
    return answers.Trip.of(instance, runtime.desk, for_operator=True)


def _digest(text: str) -> str:
    """Keys outlive an erased trip, and may hold personal data."""
    return hashlib.sha256(text.encode()).hexdigest()


@router.post("/interpret", responses=documented(400))
async def interpret(runtime: Operator, body: TripBody) -> answers.Interpretation:
    """What a request is understood to mean, and what it leaves open. Stores nothing."""
    return answers.Interpretation.model_validate(await runtime.desk.interpret(body.signal()))


@router.get("/trips")
async def list_trips(
    runtime: Operator,
    state: StateName | None = None,
    status: Status | None = None,
    incident: Annotated[bool, Query(description="Only trips with one, finished or not.")] = False,
    limit: Annotated[int, Query(ge=1, description=f"At most {LARGEST_PAGE} are given.")] = 50,
    after: Annotated[str | None, Query(pattern=r"^[0-9a-f]{24}$")] = None,
) -> answers.TripPage:
    """Newest first."""
    limit = min(limit, LARGEST_PAGE)
    found = await runtime.engine.newest(
        state=state and state.value,
        status=status,
        with_incident=incident,
        after=after,
        limit=limit + 1,
    )
    items = [answers.Trip.of(each, runtime.desk, for_operator=True) for each in found[:limit]]
    return answers.TripPage(items=items, next=items[-1].id if len(found) > limit else None)


@router.get("/trips/{id}", responses=documented(404))
async def get_trip(
    visit: AnyoneAtTrip,
    wait: Annotated[
        float,
        Query(
            ge=0,
            allow_inf_nan=False,
            description=f"Seconds to wait while the trip is `working`, up to {LONGEST_WAIT}.",
        ),
    ] = 0,
) -> answers.Trip:
    instance = visit.instance
    if wait and instance.status == "working":
        instance = await visit.runtime.engine.wait(instance.id, min(wait, LONGEST_WAIT))
    return answers.Trip.of(instance, visit.runtime.desk, for_operator=visit.is_operator)


@router.get("/trips/{id}/events", responses=documented(404))
async def list_events(visit: AnyoneAtTrip) -> answers.Events:
    """The trip's journal, oldest first."""
    history, language = (
        await visit.runtime.desk.history(visit.instance),
        language_of(visit.instance),
    )
    items = [answers.Event.of(each, language, for_operator=visit.is_operator) for each in history]
    return answers.Events(items=items)


@router.get("/trips/{id}/mail", responses=documented(404))
async def list_mail(visit: AnyoneAtTrip) -> answers.Mailbox:
    """Every mail written for the trip, whether or not a mail server is set up."""
    written = mail_in(await visit.runtime.engine.history(visit.instance.id))
    items = [mail for mail in written if visit.is_operator or not mail.for_operator]
    return answers.Mailbox.model_validate({"items": items})


@router.delete("/trips/{id}", status_code=204, responses=documented(404, 409))
async def erase_trip(visit: OperatorAtTrip) -> None:
    """Operator only. Erase a finished trip and its personal data. What was sold stays sold."""
    await visit.runtime.engine.erase(visit.instance.id)
