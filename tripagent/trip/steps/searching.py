"""The work of Started."""

import asyncio
from collections.abc import Sequence
from datetime import datetime, timedelta
from operator import attrgetter

from statemachine import Context, Retry, Work, step
from tripagent import planning
from tripagent.agents import NoAdvice
from tripagent.domain.offers import AccommodationOffers, Dropped, Flight, FlightOffers
from tripagent.domain.options import Advice, Plan, TripOption
from tripagent.domain.reasons import Reason
from tripagent.domain.request import Stay
from tripagent.domain.value import Value
from tripagent.trip.events import ResultsFound
from tripagent.trip.roster import Agents
from tripagent.trip.states import Started

Search = Context[Started, Agents]
SUPPLIER_RETRY = Retry(attempts=5, first_wait=timedelta(seconds=1))


class Consultation(Value):
    advice: Advice | None = None
    model_failure: str | None = None


@step(retry=SUPPLIER_RETRY)
async def find_flights(search: Search) -> FlightOffers:
    trip = search.state.trip
    if not trip.request.journeys:
        return FlightOffers()
    offers = await search.agents.flights(trip).find_flights(trip.request)
    return _still_to_leave(offers, search.clock.now())


def _still_to_leave(offers: FlightOffers, now: datetime) -> FlightOffers:
    def catchable(flights: tuple[Flight, ...]) -> tuple[Flight, ...]:
        return tuple(flight for flight in flights if flight.outbound.departs_at > now)

    gone = [f for f in offers.whole + offers.outward if f.outbound.departs_at <= now]
    return FlightOffers(
        whole=catchable(offers.whole),
        apart=tuple(map(catchable, offers.apart)),
        dropped=(*offers.dropped, *(Dropped(offer=f.id, reason="it has left") for f in gone)),
    )


@step(retry=SUPPLIER_RETRY)
async def find_accommodations(search: Search) -> AccommodationOffers:
    return await _rooms_for(search.state.trip.request.stays, search)


@step(retry=SUPPLIER_RETRY)
async def cover_late_arrivals(search: Search) -> AccommodationOffers:
    """Search the stays that flights landing on another day need."""
    request = search.state.trip.request
    needed = planning.stays_needed(request, search.result_of(find_flights))
    missing = sorted(needed.difference(request.stays), key=attrgetter("check_in"))
    return await _rooms_for(missing, search)


async def _rooms_for(stays: Sequence[Stay], search: Search) -> AccommodationOffers:
    if not stays:
        return AccommodationOffers()
    trip = search.state.trip
    supplier = search.agents.accommodations(trip)
    searches = (supplier.find_accommodations(trip.request, stay) for stay in stays)
    return _joined(*await asyncio.gather(*searches))


def _joined(*found: AccommodationOffers) -> AccommodationOffers:
    return AccommodationOffers(
        stays=tuple(stay for offers in found for stay in offers.stays),
        dropped=tuple(dropped for offers in found for dropped in offers.dropped),
    )


@step()
async def plan_options(search: Search) -> Plan:
    trip = search.state.trip
    return planning.plan(
        trip.request,
        search.result_of(find_flights),
        _joined(search.result_of(find_accommodations), search.result_of(cover_late_arrivals)),
        rates=search.agents.rates,
        lost=trip.lost,
        id_prefix=f"{search.instance_id[-6:]}-{trip.round}-",
    )


@step()
async def advise(search: Search) -> Consultation:
    advisor, request = search.agents.advisor, search.state.trip.request
    options = search.result_of(plan_options).options
    if not (advisor and request.wishes and options):
        return Consultation()
    try:
        advice = await advisor.advise(request, options)
    except NoAdvice as failure:
        return Consultation(model_failure=str(failure))
    if advice.option_id not in {option.id for option in options}:
        return Consultation(model_failure="it named an option that was not found")
    return Consultation(advice=advice)


def results_found(work: Work[Started]) -> ResultsFound:
    plan, advice = work.result_of(plan_options), work.result_of(advise).advice
    options = tuple(_advised(option, advice) for option in plan.options)
    return ResultsFound(options=options, obstacle=plan.obstacle)


def _advised(option: TripOption, advice: Advice | None) -> TripOption:
    if advice is None or advice.option_id != option.id:
        return option
    labels = (*option.labels, "recommended")
    why = Reason.together(option.why, Reason.quoting(advice.why))
    return option.model_copy(update={"labels": labels, "why": why})
