"""Moving a trip on: a route for each command. Each answer comes once the change is on disk."""

from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import APIRouter

from api.http.access import DeskInUse, visitor_with
from api.http.answers import Trip
from api.http.problems import documented
from tripagent.desk import Visit, commands
from tripagent.desk.bodies import NoBody

router = APIRouter(
    prefix="/trips/{id}",
    tags=["Signals"],
    responses=documented(400, 401, 403, 404, 409, 413, 422, 503),
)


def _endpoint(command: commands.OnATrip) -> Callable[..., Awaitable[Trip]]:
    """FastAPI learns who may call, and with what, from the annotations."""
    Caller: Any = Annotated[Visit, visitor_with(command.who)]
    Body: Any = command.body

    async def with_body(desk: DeskInUse, visit: Caller, body: Body) -> Trip:
        return Trip.of(await desk.run(command, visit, body))

    async def without_body(desk: DeskInUse, visit: Caller) -> Trip:
        return await with_body(desk, visit, NoBody())

    return without_body if command.body is NoBody else with_body


for command in commands.ON_A_TRIP:
    if command is not commands.ERASE:  # that is `DELETE /trips/{id}`
        post = router.post(
            f"/{command.name}", status_code=202, name=command.name, description=command.summary
        )
        post(_endpoint(command))
