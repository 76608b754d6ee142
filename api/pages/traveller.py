"""The traveller's page: the link in the mail."""

from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from api.http.access import Visit, service_of, trip_by_id, trip_by_token
from api.http.problems import Problem
from api.links import PageLinks
from api.pages import actions, booking_form
from api.pages.forms import Form, Posted
from api.pages.rendering import (
    LONGEST_POLL,
    PRIVATE,
    as_in_mail,
    no_news,
    page,
    routes_that_show,
    say,
    see_other,
)
from api.pages.trip_view import present_trip
from statemachine import Instance, Refused, UnknownInstance
from tripagent.domain.language import Language
from tripagent.domain.letters import Letterhead
from tripagent.locales.phrasebook import LOCALES
from tripagent.presenting import moment
from tripagent.trip.states import (
    AwaitingApproval,
    Booked,
    Booking,
    Canceled,
    Expired,
    Found,
    NoMatch,
    Sent,
    Started,
    TripState,
    WithOptions,
)

_ACTIONS = {"book": actions.book, "refine": actions.refine, "cancel": actions.cancel}


def _trouble(request: Request, problem: Problem) -> Response:
    """No trip says which language to speak, so the browser does."""
    wanted = [tag.strip()[:2] for tag in request.headers.get("accept-language", "").split(",")]
    language: Language = next((known for tag in wanted for known in LOCALES if known == tag), "en")
    kind = {404: "bad_link", 503: "unavailable"}.get(problem.status, "bad_request")
    return page(request, "trouble.html", problem.status, language, kind=kind)


router = APIRouter(prefix="/trip/{trip_id}", route_class=routes_that_show(_trouble))


async def _visit(request: Request, trip_id: str, token: str = "") -> Visit:
    runtime = service_of(request)
    instance = await trip_by_token(runtime, token)
    if instance is None or instance.id != trip_id:
        _readable(await trip_by_id(runtime, trip_id))  # if not, the token may well be right
        raise UnknownInstance(trip_id)
    return Visit(runtime, instance, is_operator=False)


_LinkHolder = Annotated[Visit, Depends(_visit)]


def _readable(instance: Instance) -> TripState:
    if not isinstance(instance.state, TripState):
        raise HTTPException(503, "the trip's stored data cannot be read")
    return instance.state


def _address(instance: Instance) -> str:
    link = PageLinks("").for_traveller(instance.id, _readable(instance).trip.token)
    return link.removeprefix("/")


@router.get("")
async def traveller_page(
    request: Request, visit: _LinkHolder, option: str = "", after: int | None = None
) -> Response:
    engine, instance = visit.runtime.engine, visit.instance
    if after is not None:
        instance = await engine.wait(instance.id, LONGEST_POLL, after=after)
        if instance.seq <= after:
            return no_news()
    form = Form()
    if isinstance(instance.state, Sent) and instance.state.trip.round > 1:
        form = booking_form.names_given_before(await engine.history(instance.id))
    form.typed["option_id"] = option
    return _show(request, instance, form)


@router.post("")
async def traveller_form(request: Request, visit: _LinkHolder, form: Posted) -> Response:
    desk, instance = visit.runtime.desk, visit.instance
    language = _readable(instance).trip.request.language
    try:
        await actions.named(_ACTIONS, form)(desk, instance, form, language)
    except Refused:
        return _show(request, await desk.engine.get(instance.id), form, refused=True)
    if form.errors:
        return _show(request, instance, form)
    return see_other(request, _address(instance))


@router.get("/calendar.ics")
async def traveller_calendar(visit: _LinkHolder) -> Response:
    instance, booked = visit.instance, visit.instance.state
    if not isinstance(booked, Booked):
        raise HTTPException(404, "the trip is not booked")
    head = Letterhead(
        key=instance.id,
        trip_id=instance.id,
        to=booked.trip.email,
        link="",
        demo=booked.trip.demo,
        written_at=instance.updated_at,
        request=booked.trip.request,
    )
    mail = visit.runtime.desk.agents.mail_writer.booked(head, booked.selection, booked.confirmation)
    headers = PRIVATE | {"Content-Disposition": 'attachment; filename="trip.ics"'}
    return Response(mail.calendar, headers=headers, media_type="text/calendar")


def _show(request: Request, instance: Instance, form: Form, *, refused: bool = False) -> Response:
    state, address, option_id = _readable(instance), _address(instance), form.value("option_id")
    trip, language = state.trip, state.trip.request.language
    view = present_trip(service_of(request).desk, instance, state, language)
    options = state.options if isinstance(state, WithOptions) else ()
    heading, body = _headline(instance, language)
    is_old_choice = option_id in trip.earlier_options and bool(view.options)
    news = f"{address}&{urlencode({'option': option_id, 'after': instance.seq})}"
    return page(
        request,
        "traveller.html",
        409 if refused else 422 if form.errors else 200,
        language,
        demo=trip.demo,
        live=None if instance.is_final else news,
        working=instance.status == "working",
        refusal=say(language, "moved_on") if refused and not is_old_choice else None,
        trip_id=instance.id,
        trip=view,
        form=form,
        address=address,
        calendar=address.replace("?", "/calendar.ics?"),
        heading=heading,
        body=body,
        is_old_choice=is_old_choice,
        is_held_up=instance.status == "stuck" and not isinstance(state, Started | Found | Booking),
        need_passports=[each.id for each in options if each.flight and each.flight.needs_passports],
        roles=booking_form.roles(trip.request),
        countries=booking_form.countries(language),
        earliest_birth=booking_form.EARLIEST_BIRTH,
    )


_AS_IN_MAIL = {
    NoMatch: "no_match",
    AwaitingApproval: "awaiting_approval",
    Canceled: "canceled",
    Expired: "expired",
}
_WHEN_STUCK = {Started: "search_delayed", Found: "search_delayed", Booking: "booking_delayed"}
_OWN = {Started: "searching", Found: "found", Booking: "booking", Booked: "booked"}


def _headline(instance: Instance, language: Language) -> tuple[str, str]:
    """Where the trip stands, in the words of its mail wherever there is one."""
    state, timer = instance.state, instance.timer
    deadline = moment(timer.due_at, language) if timer and timer.due_at else "…"
    values: dict[str, object] = {"deadline": deadline}
    if isinstance(state, Sent):
        words, kind = as_in_mail, "option" if len(state.options) == 1 else "options"
        values["count"] = len(state.options)
    elif instance.status == "stuck" and type(state) in _WHEN_STUCK:
        words, kind = as_in_mail, _WHEN_STUCK[type(state)]
    elif type(state) in _AS_IN_MAIL:
        words, kind = as_in_mail, _AS_IN_MAIL[type(state)]
    else:
        words, kind = say, _OWN.get(type(state), "under_way")
    return words(language, f"{kind}_heading", **values), words(language, f"{kind}_body", **values)
