"""One trip in the console: its diagram, timeline and mail, and what the operator can do."""

from typing import Any

from fastapi import HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from api.http.access import OperatorAtTrip, service_of
from api.links import PageLinks
from api.pages import actions
from api.pages.console import console_page, console_router
from api.pages.diagram import trip_diagram
from api.pages.forms import Form, Posted
from api.pages.history import timeline
from api.pages.rendering import LONGEST_POLL, PRIVATE, no_news, see_other
from api.pages.trip_view import present_trip
from statemachine import Engine, Instance, Refused
from tripagent.domain.letters import Mail
from tripagent.trip.states import TripState, WithSelection
from tripagent.trip.steps.mailing import mail_in

router = console_router("/console/trips/{id}")

_ACTIONS = {
    "refine": actions.refine,
    "cancel": actions.cancel,
    "approve": actions.approve,
    "retry": actions.retry,
    "resolve": actions.resolve,
    "erase": actions.erase,
}
# A mail is styled inline. In return it runs no script, loads nothing and has no origin.
_MAIL_POLICY = (
    "sandbox allow-popups allow-popups-to-escape-sandbox; default-src 'none';"
    " style-src 'unsafe-inline'; form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)


@router.get("")
async def console_trip(
    request: Request, visit: OperatorAtTrip, after: int | None = None
) -> Response:
    instance = visit.instance
    if after is not None:
        instance = await visit.runtime.engine.wait(instance.id, LONGEST_POLL, after=after)
        if instance.seq <= after:
            return no_news()
    return await _show(request, instance, Form())


@router.post("")
async def console_form(request: Request, visit: OperatorAtTrip, form: Posted) -> Response:
    desk, instance = visit.runtime.desk, visit.instance
    action = actions.named(_ACTIONS, form)
    try:
        await action(desk, instance, form, "en")
    except Refused as refusal:
        instance = await desk.engine.get(instance.id)
        return await _show(request, instance, form, f"Nothing was changed: {refusal}.")
    if form.errors:
        return await _show(request, instance, form)
    return see_other(request, "" if action is actions.erase else f"console/trips/{instance.id}")


@router.get("/mail/{number}")
async def console_mail(visit: OperatorAtTrip, number: int) -> Response:
    written = mail_in(await visit.runtime.engine.history(visit.instance.id))
    if not 1 <= number <= len(written):
        raise HTTPException(404, "there is no such mail")
    html = written[number - 1].html + '<base target="_blank">'  # its links leave the frame
    return HTMLResponse(html, headers=PRIVATE | {"Content-Security-Policy": _MAIL_POLICY})


async def _show(
    request: Request, instance: Instance, form: Form, refusal: str | None = None
) -> Response:
    desk, state = service_of(request).desk, instance.state
    address, stuck = f"console/trips/{instance.id}", instance.stuck_tasks
    known: dict[str, Any] = {"trip": None}
    if isinstance(state, TripState):
        known = {
            "trip": present_trip(desk, instance, state, "en"),
            "demo": state.trip.demo,
            "email": state.trip.email,
            "phone": state.selection.phone if isinstance(state, WithSelection) else None,
            "link": PageLinks("").for_traveller(instance.id, state.trip.token).removeprefix("/"),
        }
    return console_page(
        request,
        "trip",
        409 if refusal else 422 if form.errors else 200,
        live=f"{address}?after={instance.seq}",
        working=instance.status == "working",
        refusal=refusal,
        instance=instance,
        address=address,
        form=form,
        can_retry=any(task.kind != "review" for task in stuck),
        to_resolve=stuck[0] if _can_resolve(desk.engine, instance) else None,
        can_erase=instance.is_final and not instance.tasks,
        **known,
        lines=timeline(await desk.history(instance)),
        mails=await _mail(desk.engine, instance),
        diagram=await trip_diagram(desk.engine, instance.id, instance.state_name),
    )


def _can_resolve(engine: Engine, instance: Instance) -> bool:
    """A search, say, has no outcome that the operator could vouch for."""
    if not instance.stuck_tasks:
        return False
    task = instance.stuck_tasks[0]
    if not task.is_work:
        return task.kind not in ("timer", "reread")
    step = engine.process.steps.get(task.step)
    return bool(step and step.settle) and isinstance(instance.state, TripState)


async def _mail(engine: Engine, instance: Instance) -> list[Mail]:
    try:
        return mail_in(await engine.history(instance.id))
    except (ValueError, KeyError):  # damaged rows must not hide the page that tells of them
        return []
