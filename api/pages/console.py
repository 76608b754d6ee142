"""What the console's pages share: their frame, and how they show a refusal."""

import re
from typing import Any

from fastapi import APIRouter, Request, Response

from api.http.access import is_signed_in
from api.http.problems import Problem
from api.pages.forms import Form
from api.pages.rendering import own_address, page, routes_that_show


def console_page(request: Request, name: str, status: int = 200, **context: Any) -> Response:
    context |= {"signed_in": is_signed_in(request), "words": words}
    response = page(request, f"console/{name}.html", status, **context)
    # Under no-referrer a form's Origin is "null", which cannot be told from another site's.
    response.headers["Referrer-Policy"] = "same-origin"
    return response


def sign_in_page(request: Request, form: Form) -> Response:
    response = console_page(request, "sign_in", 401, form=form)
    response.headers["WWW-Authenticate"] = "Bearer"
    return response


def words(name: str) -> str:
    """`AwaitingApproval` or `find_flights`, as the diagram writes it."""
    return re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", name).capitalize()


def _trouble(request: Request, problem: Problem) -> Response:
    if problem.status == 401:
        return sign_in_page(request, Form({"next": own_address(request)}))
    return console_page(request, "trouble", problem.status, problem=problem)


def console_router(prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, route_class=routes_that_show(_trouble))
