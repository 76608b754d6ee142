"""For load balancers and monitoring."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Request
from pydantic import BaseModel

from api.access import service_of
from api.problems import documented

router = APIRouter(tags=["Operations"], responses=documented(403, 503))


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def health(request: Request) -> Health:
    """Fails when the database or the runner does."""
    service = service_of(request)
    await service.engine.ping()
    if service.runner and not service.runner.healthy:
        raise HTTPException(503, "the runner has failed: restart the service")
    return Health()
