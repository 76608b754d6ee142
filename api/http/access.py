"""Who is calling: the operator, who may do anything, or one trip's traveller."""

import hmac
import re
from dataclasses import dataclass
from datetime import timedelta
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from api.http.gate import comes_from_another_site
from api.wiring import Runtime
from statemachine import Instance, UnknownInstance
from tripagent.trip.states import TripState

SIGN_IN_COOKIE = "tripagent_sign_in"
SIGN_IN_LASTS = timedelta(hours=12)

_TRIP_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_BEARER = HTTPBearer(auto_error=False, description="The API key, or a trip's `token`.")


@dataclass(frozen=True)
class Visit:
    """A caller at a trip that they may see."""

    runtime: Runtime
    instance: Instance
    is_operator: bool


def service_of(request: Request) -> Runtime:
    runtime: Runtime = request.app.state.runtime
    return runtime


def same_secret(given: str, kept: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), kept.encode())


def sign_in_cookie(runtime: Runtime, key: str) -> str:
    """An expiry signed with the API key: every process accepts it, and a new key voids it."""
    expiry = str(int((runtime.engine.clock.now() + SIGN_IN_LASTS).timestamp()))
    return f"{expiry}.{_signature(expiry, key)}"


def _signature(expiry: str, key: str) -> str:
    return hmac.new(key.encode(), f"signed in until {expiry}".encode(), "sha256").hexdigest()


def is_signed_in(request: Request) -> bool:
    runtime = service_of(request)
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


async def trip_by_id(runtime: Runtime, trip_id: str) -> Instance:
    if not _TRIP_ID.fullmatch(trip_id):
        raise UnknownInstance(trip_id)
    return await runtime.engine.get(trip_id)


async def trip_by_token(runtime: Runtime, token: str) -> Instance | None:
    trip_id, _, secret = token.partition(".")
    try:
        instance = await trip_by_id(runtime, trip_id) if secret else None
    except UnknownInstance:
        return None
    if instance is None or not isinstance(instance.state, TripState):
        return None
    return instance if same_secret(secret, instance.state.trip.token) else None


async def _traveller(
    request: Request, bearer: HTTPAuthorizationCredentials | None
) -> Instance | None:
    """The trip whose token was shown, or None for the operator."""
    runtime = service_of(request)
    key = runtime.settings.api_key
    if bearer and key and same_secret(bearer.credentials, key.get_secret_value()):
        return None
    if bearer is None and is_signed_in(request):
        refuse_cross_site_write(request)
        return None
    own = await trip_by_token(runtime, bearer.credentials) if bearer else None
    if own is None and key is not None:
        detail = "that is neither the API key nor a trip's token" if bearer else "no key was given"
        challenge = {"WWW-Authenticate": "Bearer"}
        raise HTTPException(401, f"{detail}: send Authorization: Bearer KEY", challenge)
    return own


_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]
_TripId = Annotated[str, Path(alias="id", description="The trip's `id`.")]


async def _operator(request: Request, bearer: _Bearer) -> Runtime:
    if await _traveller(request, bearer):
        raise HTTPException(403, "only the operator may do this; a trip's token may not")
    return service_of(request)


async def _operator_visit(request: Request, bearer: _Bearer, trip_id: _TripId) -> Visit:
    runtime = await _operator(request, bearer)
    return Visit(runtime, await trip_by_id(runtime, trip_id), is_operator=True)


async def _visit(request: Request, bearer: _Bearer, trip_id: _TripId) -> Visit:
    runtime, own = service_of(request), await _traveller(request, bearer)
    if own and own.id != trip_id:
        raise HTTPException(403, "this token is for another trip")
    return Visit(runtime, own or await trip_by_id(runtime, trip_id), is_operator=own is None)


Operator = Annotated[Runtime, Depends(_operator)]
OperatorAtTrip = Annotated[Visit, Depends(_operator_visit)]
AnyoneAtTrip = Annotated[Visit, Depends(_visit)]
