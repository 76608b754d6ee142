"""Turns LiteAPI's replies into values, or into the fault that they report."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import TypeVar

from pydantic import ValidationError

from statemachine import NeedsOperator, Unavailable
from tripagent.suppliers.link import Link, Reply
from tripagent.suppliers.liteapi.bookings import BAD_ACCOUNT, BAD_INPUT, RATE_LIMITED, error_in
from tripagent.suppliers.wire import Wire, why_unreadable

_Body = TypeVar("_Body", bound=Wire)


def said(link: Link, reply: Reply) -> str:
    error = error_in(reply)
    code = "" if error.code is None else f", code {error.code}: {error.text}"
    return link.redact(f"HTTP {reply.status}{code}")


def raise_if_turned_away(link: Link, reply: Reply) -> None:
    """These replies come before any work is done, whatever the call."""
    code = error_in(reply).code
    if code in BAD_ACCOUNT or (code is None and reply.status in (401, 403)):
        raise NeedsOperator(f"LiteAPI refused the key or the account ({said(link, reply)})")
    if code in RATE_LIMITED or reply.status == 429:
        raise link.rate_limited(reply)


def readable(shape: type[_Body], entries: Iterable[object]) -> Iterator[_Body]:
    for entry in entries:
        with suppress(ValidationError):
            yield shape.model_validate(entry)


def parsed(link: Link, reply: Reply, shape: type[_Body], body: object) -> _Body:
    """The body of a call that is safe to repeat."""
    raise_if_turned_away(link, reply)
    if error_in(reply).code in BAD_INPUT or reply.status in (401, 403, 404):
        raise NeedsOperator(f"LiteAPI refused the request ({said(link, reply)})")
    if reply.status != 200 or reply.body.get("error"):
        raise Unavailable(f"LiteAPI failed ({said(link, reply)})")
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        raise Unavailable(f"LiteAPI's reply is unreadable ({why_unreadable(error)})") from None
