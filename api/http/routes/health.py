"""For load balancers and monitoring."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import BaseModel

from api.http.access import Overseer, runtime_of
from api.http.problems import documented

router = APIRouter(tags=["Operations"], responses=documented(403, 503))


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def health(request: Request) -> Health:
    """Fails when the database or the runner does."""
    runtime = runtime_of(request)
    await runtime.engine.ping()
    if runtime.runner and not runtime.runner.healthy:
        raise HTTPException(503, "the runner has failed: restart the service")
    return Health()


@router.get("/metrics", response_class=PlainTextResponse, responses=documented(401))
async def metrics(_: Overseer, request: Request) -> PlainTextResponse:
    """For Prometheus: trips by state, step times, retries, incidents and overdue work."""
    exposition = await request.app.state.metrics.exposition()
    return PlainTextResponse(exposition, media_type=CONTENT_TYPE_PLAIN_0_0_4)
