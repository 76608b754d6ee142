"""The console's first page: the box for a request, the process, and the trips."""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Query, Request, Response

from api.http.access import DeskInUse, Overseer, caller_with
from api.http.problems import problem_for
from api.pages.console import console_page, console_router, words
from api.pages.diagram import process_diagram
from api.pages.forms import Form, Posted
from api.pages.rendering import see_other
from statemachine import Overloaded, StartKey
from tripagent.desk import Actor, Desk, Incomplete, TripView
from tripagent.desk.bodies import EXAMPLE_QUESTION, TripBody
from tripagent.desk.commands import FIND
from tripagent.domain.criteria import Criteria
from tripagent.domain.request import Place
from tripagent.locales.phrasebook import show
from tripagent.presenting import Fact, RequestView, present_request

router = console_router()

PAGE_SIZE = 25


@dataclass(frozen=True)
class Listing:
    """Which trips are listed."""

    state: Annotated[str | None, Query(pattern=r"^\w{1,64}$")] = None
    stuck: bool = False
    after: Annotated[str | None, Query(pattern=r"^[0-9a-f]{24}$")] = None

    def address(self, after: str | None) -> str:
        chosen = {"state": self.state, "stuck": int(self.stuck), "after": after}
        return "?" + urlencode({name: value for name, value in chosen.items() if value})


_Listing = Annotated[Listing, Depends()]


@dataclass(frozen=True, slots=True)
class Row:
    view: TripView
    request: RequestView | None = None
    total: str = ""


@router.get("/")
async def overview(
    request: Request, desk: DeskInUse, actor: Overseer, listing: _Listing, example: bool = False
) -> Response:
    return await _show(
        request, desk, actor, listing, Form({"question": EXAMPLE_QUESTION} if example else {})
    )


@router.post("/")
async def ask(
    request: Request, desk: DeskInUse, actor: Annotated[Actor, caller_with(FIND.who)], form: Posted
) -> Response:
    question, status = form.question("en"), 422
    if question == "":
        form.reject("question", "Say where and when, and to which address the options should go.")
    if not question:
        return await _show(request, desk, actor, Listing(), form, status)
    # The box and its text together: sent twice, they make one trip; edited, another.
    box = form.value("box") or secrets.token_hex()
    digest = sha256(f"console {box} {question}".encode()).hexdigest()
    body, understood = TripBody(question=question, today=form.today), None
    try:
        view = await desk.find(actor, body, StartKey(digest, digest))
        return see_other(request, f"console/trips/{view.id}")
    except Incomplete as incomplete:
        form.reject("question", *(each.question for each in incomplete.reading.questions))
        understood = _understood(incomplete.reading.criteria)
    except Overloaded as overloaded:
        problem = problem_for(overloaded)
        form.reject("question", f"{problem.detail.capitalize()}.")
        status = problem.status
    return await _show(request, desk, actor, Listing(), form, status, understood)


def _understood(criteria: Criteria) -> list[Fact]:
    def shown(value: object) -> str:
        if isinstance(value, tuple):
            return ", ".join(map(shown, value))
        if isinstance(value, bool):
            return "yes" if value else "no"
        return f"{value.name} ({value.code})" if isinstance(value, Place) else show(value, "en")

    stated = ((name, value) for name, value in criteria if name != "language")
    return [Fact(words(name), shown(value)) for name, value in stated if value not in (None, ())]


async def _show(
    request: Request,
    desk: Desk,
    actor: Actor,
    listing: Listing,
    form: Form,
    status: int = 200,
    understood: list[Fact] | None = None,
) -> Response:
    engine = desk.engine
    census = await engine.census()
    found = await desk.trips(
        actor,
        state=listing.state,
        with_incident=listing.stuck,
        after=listing.after,
        limit=PAGE_SIZE + 1,
    )
    stuck = []
    if not listing.after and not listing.stuck:
        # No index has both: asked for the stuck ones of a state, SQLite reads the whole state.
        stuck = await desk.trips(actor, with_incident=True, limit=PAGE_SIZE)
        stuck = [each for each in stuck if listing.state in (None, each.state)]
    listed = {instance.id: instance for instance in (*stuck, *found[:PAGE_SIZE])}
    counts = dict.fromkeys(engine.process.states, 0) | census.by_state
    return console_page(
        request,
        "overview",
        status,
        live=listing.address(listing.after),
        form=form,
        box=secrets.token_hex(16),
        example=EXAMPLE_QUESTION,
        understood=understood,
        listing=listing,
        counts=counts,
        incidents=census.incidents,
        diagram=await process_diagram(engine, census),
        rows=[_row(each) for each in sorted(listed.values(), key=lambda i: i.trouble is None)],
        older=listing.address(found[PAGE_SIZE - 1].id) if len(found) > PAGE_SIZE else None,
    )


def _row(view: TripView) -> Row:
    if (trip := view.particulars) is None:
        return Row(view)
    priced = trip.confirmation or (trip.selection.option if trip.selection else None)
    return Row(
        view, present_request(trip.request, "en"), show(priced.total, "en") if priced else ""
    )
