"""What the forms of a trip do. Each either changes the trip, rejects its form or raises `Refused`.

A browser may send a form twice, or long after it was shown. A repeat does nothing and is no error;
a form that was made for an earlier round or incident is refused.
"""

from collections.abc import Awaitable, Callable, Mapping

from fastapi import HTTPException

from api.http.bodies import ResolveBody
from api.pages.booking_form import read_choice
from api.pages.forms import Form
from api.pages.rendering import say
from statemachine import Instance, Refused
from tripagent.desk.desk import Desk, Invalid
from tripagent.domain.language import Language
from tripagent.trip.events import OfferLost
from tripagent.trip.guards import MAX_ROUNDS
from tripagent.trip.signals import RefineTrip
from tripagent.trip.states import Booked, Booking, Canceled, TripState, WithOptions
from tripagent.trip.steps.reading import Incomplete

Action = Callable[[Desk, Instance, Form, Language], Awaitable[None]]


def named(actions: Mapping[str, Action], form: Form) -> Action:
    if form.value("do") not in actions:
        raise HTTPException(400, "this page has no such form")
    return actions[form.value("do")]


def _moved_on(instance: Instance) -> Refused:
    return Refused("the trip has moved on since that form was shown", state=instance.state_name)


async def book(desk: Desk, instance: Instance, form: Form, language: Language) -> None:
    state, option_id = instance.state, form.value("option_id")
    if not isinstance(state, WithOptions) or option_id in state.trip.earlier_options:
        raise _moved_on(instance)
    if choice := read_choice(form, state.trip.request, state.option(option_id)):
        try:
            await desk.book(instance, choice.option_id, choice.travellers, choice.phone)
        except Invalid as invalid:
            for fault in invalid.faults:
                form.reject(fault.field, fault.reason)


async def refine(desk: Desk, instance: Instance, form: Form, language: Language) -> None:
    state, question = instance.state, form.question(language)
    if question is None:
        return
    try:
        if not isinstance(state, TripState) or form.value("round") != str(state.trip.round):
            raise _moved_on(instance)  # or "a day later", sent twice, would be two days
        await desk.refine(instance, question, None, form.today)
    except Incomplete as incomplete:
        form.reject("question", *(each.question for each in incomplete.reading.questions))
    except Invalid:
        form.reject("question", say(language, "no_rounds_left", most=MAX_ROUNDS))
    except Refused:
        if (form.value("round"), question) not in await _refinements(desk, instance):
            raise


async def _refinements(desk: Desk, instance: Instance) -> list[tuple[str, str | None]]:
    """Each round that is over, and the words that ended it."""
    entries = await desk.engine.history(instance.id)
    ends = [e for e in entries if e.name in (RefineTrip.__name__, OfferLost.__name__)]
    return [(str(number), end.data.get("question")) for number, end in enumerate(ends, 1)]


async def cancel(desk: Desk, instance: Instance, form: Form, language: Language) -> None:
    try:
        if form.is_confirmed(language):
            await desk.cancel(instance)
    except Refused as refusal:
        if refusal.state != Canceled.__name__:
            raise


async def approve(desk: Desk, instance: Instance, form: Form, _: Language) -> None:
    try:
        await desk.approve(instance, form.value("option_id"))
    except Refused:
        state = (await desk.engine.get(instance.id)).state
        approved = state.selection.option.id if isinstance(state, Booking | Booked) else None
        if approved != form.value("option_id"):
            raise


async def retry(desk: Desk, instance: Instance, form: Form, _: Language) -> None:
    await desk.retry(instance)


async def resolve(desk: Desk, instance: Instance, form: Form, _: Language) -> None:
    if [task.name for task in instance.stuck_tasks[:1]] != [form.value("task")]:
        form.typed.clear()  # an answer about one incident must not be given for the next
        raise _moved_on(instance)
    if form.value("outcome") not in ("done", "not_done"):
        form.reject("outcome", "Say whether it was done.")
        return
    try:
        word = ResolveBody.model_validate(
            {"outcome": form.value("outcome"), "reference": form.value("reference") or None}
        )
    except ValueError:
        form.reject("reference", "A reference is one line of at most 200 characters.")
        return
    try:
        step = instance.stuck_tasks[0].step
        await desk.resolve(instance, word.outcome == "done", word.reference, step)
    except Invalid:
        form.reject("reference", "A purchase that is done needs the supplier’s reference.")


async def erase(desk: Desk, instance: Instance, form: Form, language: Language) -> None:
    if form.is_confirmed(language):
        await desk.engine.erase(instance.id)
