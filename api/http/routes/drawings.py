"""The process, and each trip's way through it, as diagrams."""

import asyncio
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Response

from api.http.access import AnyoneAtTrip
from api.http.problems import documented
from diagrams import MEDIA_TYPES, draw
from statemachine import Progress
from tripagent.desk import PROCESS

router = APIRouter(
    tags=["Diagrams"],
    default_response_class=Response,
    responses={
        200: {"content": {kind.partition(";")[0]: {} for kind in MEDIA_TYPES.values()}},
        **documented(403, 404, 422),
    },
)

_Name = Annotated[str, Path(json_schema_extra={"enum": [*MEDIA_TYPES]})]
_ONE_AT_A_TIME = ThreadPoolExecutor(1, "diagrams")  # Graphviz is not thread-safe


async def drawing(
    name: str, *, progress: Progress | None = None, counts: Mapping[str, int] | None = None
) -> str:
    """Drawn off the event loop, since the first layout takes a while."""
    if name not in MEDIA_TYPES:
        raise HTTPException(404, f"there is no such diagram; there are {', '.join(MEDIA_TYPES)}")
    job = partial(draw, name, PROCESS, progress=progress, counts=counts)
    return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, job)


@router.get("/diagrams/{name}")
async def process_diagram(name: _Name) -> Response:
    return Response(await drawing(name), media_type=MEDIA_TYPES[name])


@router.get("/trips/{id}/diagrams/{name}", responses=documented(401, 503))
async def trip_diagram(visit: AnyoneAtTrip, name: _Name) -> Response:
    """With the path taken, the steps running now, and any incident."""
    progress = await visit.engine.progress(visit.trip_id)
    return Response(await drawing(name, progress=progress), media_type=MEDIA_TYPES[name])
