"""The handlers that get past the first five options, with no new search."""

from statemachine import Instance, Refused
from tripagent.desk import refusals
from tripagent.desk.bodies import CombineBody, NoBody
from tripagent.desk.calls import Visit
from tripagent.desk.history import Report, history_of
from tripagent.desk.refusals import Invalid
from tripagent.domain.offers import AccommodationOffers, FlightOffers
from tripagent.domain.options import TripOption
from tripagent.domain.reasons import Reason
from tripagent.domain.travellers import Objection
from tripagent.planning import DoesNotFit, Planner
from tripagent.trip.signals import AddOptions
from tripagent.trip.states import Sent

MOST_OPTIONS = 50
"""In one round. Each is stored with the trip and shown on its page."""


async def more(visit: Visit, _: NoBody) -> Instance:
    """Add up to five options from the same search. The earlier ones stay bookable."""
    sent = _waiting(visit)
    if sent.has_no_more:
        return visit.instance
    deadline = timer.due_at if (timer := visit.instance.timer) else None
    # The deadline stands, so a flight that leaves before it could be chosen too late.
    options = (await _planner(visit, sent)).more(
        sent.options,
        MOST_OPTIONS - len(sent.options),
        sent.trip.option_prefix(visit.trip_id),
        not_before=deadline or visit.agents.clock.now(),
    )
    try:
        return await _add(visit, sent, options)
    except Refused as refusal:
        if not refusal.guards:
            raise
        return await visit.engine.get(visit.trip_id)  # a second click: the first has added them


async def combine(visit: Visit, body: CombineBody) -> Instance:
    """Add the option that has one option's flights and another's stay, if it fits."""
    sent = _waiting(visit)
    flights_of = _option(sent, "flights_of", body.flights_of)
    stay_of = _option(sent, "stay_of", body.stay_of)
    planner, prefix = await _planner(visit, sent), sent.trip.option_prefix(visit.trip_id)
    try:
        option = planner.combine(flights_of, stay_of, sent.options, prefix)
    except DoesNotFit as misfit:
        raise _invalid(sent, "stay_of", misfit.reason) from None
    if option.items == sent.options[-1].items:
        return visit.instance
    if len(sent.options) >= MOST_OPTIONS:
        raise _invalid(sent, "stay_of", Reason.of("desk.most_options", most=MOST_OPTIONS))
    try:
        return await _add(visit, sent, (option,))
    except Refused as refusal:
        if not refusal.guards:
            raise
        return await combine(await visit.afresh(), body)  # other options were added meanwhile


def _waiting(visit: Visit) -> Sent:
    if not isinstance(sent := visit.instance.state, Sent):
        raise refusals.not_taken(visit.instance, "more_options")
    return sent


def _option(sent: Sent, field: str, option_id: str) -> TripOption:
    if option := sent.option(option_id):
        return option
    code = "was_offered" if option_id in sent.trip.earlier_options else "never_offered"
    raise _invalid(sent, field, Reason.of(f"desk.{code}"))


def _invalid(sent: Sent, field: str, reason: Reason) -> Invalid:
    return Invalid(Objection(field=field, reason=reason), language=sent.trip.request.language)


async def _planner(visit: Visit, sent: Sent) -> Planner:
    """With the offers that the last search left in the journal."""
    reports = (each.what for each in await history_of(visit.engine, visit.trip_id))
    last = {each.step: each.result for each in reports if isinstance(each, Report) and each.result}
    flights = [found for found in last.values() if isinstance(found, FlightOffers)]
    rooms = [found for found in last.values() if isinstance(found, AccommodationOffers)]
    stays = AccommodationOffers.together(rooms)
    supplier = visit.agents.suppliers(sent.trip).accommodations
    if supplier and supplier.name == "catalog":
        stays = _as_the_catalog_states(stays, sent)
    offers = FlightOffers.together(flights), stays
    return Planner(sent.trip.request, *offers, visit.agents.rates, sent.trip.lost)


def _as_the_catalog_states(offers: AccommodationOffers, sent: Sent) -> AccommodationOffers:
    """Version 0.1.0 stored them all as free to cancel, but told so only of those on offer."""
    promised = {item.offer.id for option in sent.options for item in option.stays}
    stays = (
        stay.model_copy(update={"free_cancellation": None})
        if stay.free_cancellation and not (stay.free_cancellation_until or stay.id in promised)
        else stay
        for stay in offers.stays
    )
    return offers.model_copy(update={"stays": tuple(stays)})


async def _add(visit: Visit, sent: Sent, options: tuple[TripOption, ...]) -> Instance:
    signal = AddOptions(options=options, after=len(sent.options))
    return await visit.engine.signal(
        visit.trip_id, signal, if_entered=visit.instance.entered, actor=visit.actor.name
    )
