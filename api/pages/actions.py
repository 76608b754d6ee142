"""From a trip's forms to the desk's commands. A form is named after its command.

A browser may send a form twice, or long after it was shown. A repeat does nothing and is no error;
a form that was made for an earlier round or incident is refused.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fastapi import HTTPException
from pydantic import BaseModel

from api.pages.booking_form import choice_in
from api.pages.forms import Form
from statemachine import Refused
from tripagent.desk import (
    AlreadyDone,
    Desk,
    Incomplete,
    Invalid,
    TripView,
    Visit,
    commands,
)
from tripagent.desk.bodies import (
    ApproveBody,
    NameSupplierBody,
    NoBody,
    RefineBody,
    ResolveBody,
)
from tripagent.domain.language import Language
from tripagent.presenting import in_words


async def submit(desk: Desk, visit: Visit, form: Form, language: Language) -> None:
    """Changes the trip, rejects the form, or raises `Refused`."""
    command = next((each for each in _READERS if each.name == form.value("do")), None)
    if command is None or not command.who.is_held_by(visit.actor):
        raise HTTPException(400, "this page has no such form")
    try:
        body = _READERS[command](form, desk.view(visit), language)
        if isinstance(body, dict):
            body = desk.read_booking(visit, body)
        if body is not None:
            with suppress(AlreadyDone):
                await desk.run(command, visit, body)
    except Incomplete as incomplete:
        form.reject("question", *(each.question for each in incomplete.reading.questions))
    except Invalid as invalid:
        for objection in invalid.objections:
            form.reject(objection.field, in_words(objection.reason, language))


def _moved_on(view: TripView) -> Refused:
    return Refused("the trip has moved on since that form was shown", state=view.state)


def _choice(form: Form, view: TripView, _: Language) -> dict[str, Any]:
    trip, option_id = view.particulars, form.value("option_id")
    if trip is None or not trip.options or option_id in trip.earlier_options:
        raise _moved_on(view)
    option = next((each for each in trip.options if each.id == option_id), None)
    return choice_in(form, trip.request, option)


def _refinement(form: Form, view: TripView, language: Language) -> RefineBody | None:
    if (question := form.question(language)) is None:
        return None
    try:  # without its round, "a day later" sent twice would be two days
        return RefineBody(question=question, today=form.today, round=int(form.value("round")))
    except ValueError:
        raise _moved_on(view) from None


def _approval(form: Form, view: TripView, _: Language) -> ApproveBody:
    try:
        return ApproveBody(option_id=form.value("option_id"))
    except ValueError:
        raise _moved_on(view) from None


def _resolution(form: Form, view: TripView, _: Language) -> ResolveBody | None:
    if view.trouble is None or view.trouble.to_resolve != form.value("task"):
        form.typed.clear()  # an answer about one incident must not be given for the next
        raise _moved_on(view)
    if form.value("outcome") not in ("done", "not_done"):
        form.reject("outcome", "Say whether it was done.")
        return None
    word = {"outcome": form.value("outcome"), "reference": form.value("reference") or None}
    try:
        incident = view.trouble.incident
        return ResolveBody.model_validate(word | {"step": incident.step, "item": incident.item})
    except ValueError:
        form.reject("reference", "A reference is one line of at most 200 characters.")
        return None


def _naming(form: Form, *_: object) -> NameSupplierBody | None:
    try:
        return NameSupplierBody(part=form.value("part"), supplier=form.value("supplier"))
    except ValueError:
        form.reject("supplier", "Give the supplier’s name, in one line of at most 100 characters.")
        return None


def _confirmation(form: Form, _: TripView, language: Language) -> NoBody | None:
    return NoBody() if form.is_confirmed(language) else None


_Reader = Callable[[Form, TripView, Language], BaseModel | dict[str, Any] | None]
"""Gives the command's body, or None once it has rejected the form."""

_READERS: dict[commands.OnATrip, _Reader] = {
    commands.BOOK: _choice,
    commands.REFINE: _refinement,
    commands.APPROVE: _approval,
    commands.CANCEL: _confirmation,
    commands.NAME_SUPPLIER: _naming,
    commands.ARRANGE_ASSISTANCE: lambda *_: NoBody(),
    commands.RETRY: lambda *_: NoBody(),
    commands.RESOLVE: _resolution,
    commands.ERASE: _confirmation,
}
