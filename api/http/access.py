"""Who is calling, by their key, token or sign-in. What they may do is the desk's to say."""

import hmac
import re
from datetime import timedelta
from typing import Annotated, Any

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from api.http.gate import comes_from_another_site
from api.wiring import Runtime
from statemachine import UnknownInstance
from tripagent.desk import OPERATOR, Actor, Desk, Visit
from tripagent.desk.commands import OVERSEE, SEE_A_TRIP, Right

SIGN_IN_COOKIE = "tripagent_sign_in"
SIGN_IN_LASTS = timedelta(hours=12)

_TRIP_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_BEARER = HTTPBearer(auto_error=False, description="The API key, or a trip's `token`.")


def runtime_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


async def _desk(request: Request) -> Desk:
    return runtime_of(request).desk


def same_secret(given: str, kept: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), kept.encode())


def sign_in_cookie(runtime: Runtime, key: str) -> str:
    """An expiry signed with the API key: every process accepts it, and a new key voids it."""
    expiry = str(int((runtime.engine.clock.now() + SIGN_IN_LASTS).timestamp()))
    return f"{expiry}.{_signature(expiry, key)}"


def _signature(expiry: str, key: str) -> str:
    return hmac.new(key.encode(), f"signed in until {expiry}".encode(), "sha256").hexdigest()


def is_signed_in(request: Request) -> bool:
    runtime = runtime_of(request)
    key = runtime.settings.api_key
    expiry, _, signature = request.cookies.get(SIGN_IN_COOKIE, "").partition(".")
    if key is None or not same_secret(signature, _signature(expiry, key.get_secret_value())):
        return False
    return runtime.engine.clock.now().timestamp() < int(expiry)


def refuse_cross_site_write(request: Request) -> None:
    """A browser adds the cookie by itself, and SameSite lets sibling hosts and ports through."""
    headers = request.headers
    foreign = headers.get("sec-fetch-site") in ("same-site", "cross-site")
    if request.method != "GET" and (foreign or comes_from_another_site(headers)):
        raise HTTPException(403, "a page of another site may not use the console's sign-in")


async def visit_by_id(desk: Desk, actor: Actor, trip_id: str) -> Visit:
    if not _TRIP_ID.fullmatch(trip_id):
        raise UnknownInstance(trip_id)
    return await desk.visit(actor, trip_id)


async def visit_by_token(desk: Desk, token: str) -> Visit | None:
    trip_id, _, secret = token.partition(".")
    return await desk.admit(trip_id, secret) if secret and _TRIP_ID.fullmatch(trip_id) else None


async def _traveller(request: Request, bearer: HTTPAuthorizationCredentials | None) -> Visit | None:
    """The traveller whose token was shown, at their trip, or None for the operator."""
    runtime = runtime_of(request)
    key = runtime.settings.api_key
    if bearer and key and same_secret(bearer.credentials, key.get_secret_value()):
        return None
    if bearer is None and is_signed_in(request):
        refuse_cross_site_write(request)
        return None
    own = await visit_by_token(runtime.desk, bearer.credentials) if bearer else None
    if own is None and key is not None:
        detail = "that is neither the API key nor a trip's token" if bearer else "no key was given"
        challenge = {"WWW-Authenticate": "Bearer"}
        raise HTTPException(401, f"{detail}: send Authorization: Bearer KEY", challenge)
    return own


_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
_TripId = Annotated[str, Path(alias="id", description="The trip's `id`.")]


def caller_with(right: Right) -> Any:
    """A dependency: the caller, if they have this right over all trips."""

    async def actor(request: Request, bearer: _Bearer) -> Actor:
        own = await _traveller(request, bearer)
        caller = own.actor if own else OPERATOR
        runtime_of(request).desk.permit(caller, right)
        return caller

    return Depends(actor)


def visitor_with(right: Right) -> Any:
    """A dependency: the caller at the trip in the path, if they have this right there."""

    async def visit(request: Request, bearer: _Bearer, trip_id: _TripId) -> Visit:
        desk, own = runtime_of(request).desk, await _traveller(request, bearer)
        desk.permit(own.actor if own else OPERATOR, right, trip_id)
        return own or await visit_by_id(desk, OPERATOR, trip_id)

    return Depends(visit)


DeskInUse = Annotated[Desk, Depends(_desk)]
Overseer = Annotated[Actor, caller_with(OVERSEE)]
OverseerAtTrip = Annotated[Visit, visitor_with(OVERSEE)]
AnyoneAtTrip = Annotated[Visit, visitor_with(SEE_A_TRIP)]
