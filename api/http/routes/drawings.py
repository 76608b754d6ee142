"""The process, and each trip's way through it, as diagrams."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, HTTPException, Path, Query, Response

from api.http.access import AnyoneAtTrip, DeskInUse
from api.http.problems import documented
from api.processes import process_called
from diagrams import MEDIA_TYPES, UnknownDiagram, draw
from statemachine import Census, Progress

router = APIRouter(
    tags=["Diagrams"],
    default_response_class=Response,
    responses={
        200: {"content": {kind.partition(";")[0]: {} for kind in MEDIA_TYPES.values()}},
        **documented(403, 404, 422),
    },
)

_Name = Annotated[str, Path(json_schema_extra={"enum": [*MEDIA_TYPES]})]
_Phase = Annotated[str | None, Query(description="Draw this phase alone, in full.")]
_Process = Annotated[str | None, Query(description="The process to draw; by default `trip`.")]
_ONE_AT_A_TIME = ThreadPoolExecutor(1, "diagrams")  # Graphviz is not thread-safe


async def drawing(
    name: str,
    *,
    process: str | None = None,
    phase: str | None = None,
    progress: Progress | None = None,
    census: Census | None = None,
) -> str:
    """Drawn off the event loop, since the first layout takes a while."""

    def job() -> str:
        counts, stuck = (census.by_state, census.incidents_by_state) if census else ({}, {})
        described = process_called(process)
        return draw(name, described, phase=phase, progress=progress, counts=counts, stuck=stuck)

    try:
        return await asyncio.get_running_loop().run_in_executor(_ONE_AT_A_TIME, job)
    except UnknownDiagram as unknown:
        raise HTTPException(404, str(unknown)) from None


@router.get("/diagrams/{name}")
async def process_diagram(name: _Name, phase: _Phase = None, process: _Process = None) -> Response:
    drawn = await drawing(name, process=process, phase=phase)
    return Response(drawn, media_type=MEDIA_TYPES[name])


@router.get("/trips/{id}/diagrams/{name}", responses=documented(401, 503))
async def trip_diagram(
    desk: DeskInUse,
    visit: AnyoneAtTrip,
    name: _Name,
    phase: _Phase = None,
    process: _Process = None,
) -> Response:
    """With the path taken, the steps running now, and any incident."""
    progress = await desk.progress(visit)
    drawn = await drawing(name, process=process, phase=phase, progress=progress)
    return Response(drawn, media_type=MEDIA_TYPES[name])
