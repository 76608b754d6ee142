"""What a traveller has typed, kept in a cookie from one page to the next.

It may hold passports, which the trip's link alone must not reveal. So it stays in the browser that
it was typed into, out of reach of scripts, until that browser closes or the trip is over.
"""

from urllib.parse import urlsplit

from fastapi import Request, Response
from itsdangerous import BadData, URLSafeSerializer

from api.pages.rendering import is_secure
from tripagent.desk import Particulars

Draft = dict[str, str]

_COOKIE = "tripagent_draft"
_LARGEST_COOKIE = 3900
"""A browser drops a cookie of more than 4096 bytes, its name and attributes included."""


def read(request: Request, trip: Particulars) -> Draft:
    try:
        draft: Draft = _serializer(trip).loads(request.cookies.get(_COOKIE, ""))
    except BadData:
        return {}
    return draft


def keep(request: Request, response: Response, trip: Particulars, draft: Draft) -> None:
    """If it is too large, the longest texts are left out."""
    fields = sorted(draft.items(), key=lambda field: len(field[1]))
    while len(cookie := _serializer(trip).dumps(dict(fields))) > _LARGEST_COOKIE:
        fields.pop()
    response.set_cookie(
        _COOKIE,
        cookie,
        path=_path(trip),
        secure=is_secure(request) or trip.link.startswith("https:"),
        httponly=True,
        samesite="lax",  # so that it comes along when a link in a mail is opened
    )


def forget(request: Request, response: Response, trip: Particulars) -> None:
    if _COOKIE in request.cookies:
        response.delete_cookie(_COOKIE, path=_path(trip), httponly=True)


def _serializer(trip: Particulars) -> URLSafeSerializer:
    return URLSafeSerializer(trip.secret, salt=_COOKIE)


def _path(trip: Particulars) -> str:
    """Of the page as the browser sees it, with any prefix that a proxy adds."""
    return urlsplit(trip.link).path
