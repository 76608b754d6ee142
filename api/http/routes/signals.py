"""Moving a trip on. Each answer comes once the change is on disk."""

from fastapi import APIRouter

from api.http.access import AnyoneAtTrip, OperatorAtTrip, Visit
from api.http.answers import Trip
from api.http.bodies import ApproveBody, BookBody, RefineBody, ResolveBody
from api.http.problems import documented
from statemachine import Instance

router = APIRouter(
    prefix="/trips/{id}",
    tags=["Signals"],
    responses=documented(400, 401, 403, 404, 409, 413, 422, 503),
)


def _answer(visit: Visit, instance: Instance) -> Trip:
    return Trip.of(instance, visit.runtime.desk, for_operator=visit.is_operator)


@router.post("/book", status_code=202)
async def book(visit: AnyoneAtTrip, body: BookBody) -> Trip:
    """Book one of the present options. The same body again is accepted, and books nothing more."""
    desk, trip = visit.runtime.desk, visit.instance
    return _answer(visit, await desk.book(trip, body.option_id, body.travellers, body.phone))


@router.post("/refine", status_code=202)
async def refine(visit: AnyoneAtTrip, body: RefineBody) -> Trip:
    """Search again, with changes laid over the present criteria. The recipient stays."""
    desk, trip = visit.runtime.desk, visit.instance
    return _answer(visit, await desk.refine(trip, body.question, body.criteria, body.today))


@router.post("/cancel", status_code=202)
async def cancel(visit: AnyoneAtTrip) -> Trip:
    """Call the trip off, at any time before Booking."""
    return _answer(visit, await visit.runtime.desk.cancel(visit.instance))


@router.post("/approve", status_code=202)
async def approve(visit: OperatorAtTrip, body: ApproveBody) -> Trip:
    """Operator only. Let the chosen option be booked."""
    return _answer(visit, await visit.runtime.desk.approve(visit.instance, body.option_id))


@router.post("/retry", status_code=202)
async def retry(visit: OperatorAtTrip) -> Trip:
    """Operator only. Try the stuck step or notice again. An order in doubt is only looked up."""
    return _answer(visit, await visit.runtime.desk.retry(visit.instance))


@router.post("/resolve", status_code=202)
async def resolve(visit: OperatorAtTrip, body: ResolveBody) -> Trip:
    """Operator only. Settle an incident in Booking, a late result, or a notice that cannot go."""
    desk, done = visit.runtime.desk, body.outcome == "done"
    return _answer(visit, await desk.resolve(visit.instance, done, body.reference, body.step))
