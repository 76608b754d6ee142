"""The handler that ticks off the desk's task of arranging assistance."""

from statemachine import Instance
from tripagent.desk.bodies import NoBody
from tripagent.desk.calls import Visit
from tripagent.trip.signals import ArrangeAssistance


async def arrange_assistance(visit: Visit, _: NoBody) -> Instance:
    """Say that the desk has arranged the assistance of which a supplier could not be told."""
    return await visit.engine.signal(visit.trip_id, ArrangeAssistance(), actor=visit.actor.name)
