"""The console's first page: the box for a request, the process, and the trips."""

import secrets
from dataclasses import dataclass
from hashlib import sha256
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, Query, Request, Response

from api.http.access import Operator, service_of
from api.http.bodies import EXAMPLE_QUESTION
from api.http.problems import problem_for
from api.pages.console import console_page, console_router, words
from api.pages.diagram import process_diagram
from api.pages.forms import Form, Posted
from api.pages.rendering import see_other
from statemachine import Instance, Overloaded, StartKey
from tripagent.domain.criteria import Criteria
from tripagent.domain.request import Place
from tripagent.locales.phrasebook import show
from tripagent.presenting import Fact, RequestView, present_request
from tripagent.trip.signals import FindTrip
from tripagent.trip.states import Trip, TripState, WithSelection
from tripagent.trip.steps.reading import Incomplete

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
    instance: Instance
    trip: Trip | None = None
    request: RequestView | None = None
    total: str = ""


@router.get("/")
async def overview(
    request: Request, _: Operator, listing: _Listing, example: bool = False
) -> Response:
    return await _show(request, listing, Form({"question": EXAMPLE_QUESTION} if example else {}))


@router.post("/")
async def ask(request: Request, runtime: Operator, form: Posted) -> Response:
    question, status = form.question("en"), 422
    if question == "":
        form.reject("question", "Say where and when, and to which address the options should go.")
    if not question:
        return await _show(request, Listing(), form, status)
    # The box and its text together: sent twice, they make one trip; edited, another.
    box = form.value("box") or secrets.token_hex()
    digest = sha256(f"console {box} {question}".encode()).hexdigest()
    signal, understood = FindTrip(question=question, today=form.today), None
    try:
        instance = await runtime.desk.find(signal, StartKey(digest, digest))
        return see_other(request, f"console/trips/{instance.id}")
    except Incomplete as incomplete:
        form.reject("question", *(each.question for each in incomplete.reading.questions))
        understood = _understood(incomplete.reading.criteria)
    except Overloaded as overloaded:
        problem = problem_for(overloaded)
        form.reject("question", f"{problem.detail.capitalize()}.")
        status = problem.status
    return await _show(request, Listing(), form, status, understood)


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
    listing: Listing,
    form: Form,
    status: int = 200,
    understood: list[Fact] | None = None,
) -> Response:
    engine = service_of(request).engine
    census = await engine.census()
    found = await engine.newest(
        state=listing.state, with_incident=listing.stuck, after=listing.after, limit=PAGE_SIZE + 1
    )
    stuck = []
    if not listing.after and not listing.stuck:
        # No index has both: asked for the stuck ones of a state, SQLite reads the whole state.
        stuck = await engine.newest(with_incident=True, limit=PAGE_SIZE)
        stuck = [each for each in stuck if listing.state in (None, each.state_name)]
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
        rows=[_row(each) for each in sorted(listed.values(), key=lambda i: i.incident is None)],
        older=listing.address(found[PAGE_SIZE - 1].id) if len(found) > PAGE_SIZE else None,
    )


def _row(instance: Instance) -> Row:
    state = instance.state
    if not isinstance(state, TripState):
        return Row(instance)
    total = None
    if isinstance(state, WithSelection):
        total = getattr(state, "confirmation", state.selection.option).total
    request = present_request(state.trip.request, "en")
    return Row(instance, state.trip, request, show(total, "en") if total else "")
