"""Runs many trips, each from a seed of its own."""

from collections import Counter

from statemachine import migrate
from tests.simulation.audit import audit
from tests.simulation.workers import MemoryDatabase
from tests.simulation.world import World
from tripagent.suppliers.duffel import Duffel
from tripagent.suppliers.liteapi import LiteApi


class _Blind:
    async def look_up(self, offer, order):
        return None


class BlindDuffel(_Blind, Duffel):
    pass


class BlindLiteApi(_Blind, LiteApi):
    pass


async def simulate(seeds, *, look_up=True, meddle=None):
    """What happened, and every violation with its seed. `meddle(world)` runs before the audit."""
    adapters = (Duffel, LiteApi) if look_up else (BlindDuffel, BlindLiteApi)
    counts, violations = Counter(), []
    database = MemoryDatabase()
    try:
        await migrate(database)
        await migrate(database, "tripagent.records.migrations")
        for seed in seeds:
            await database.empty()
            world = World(seed, database, *adapters)
            await world.run()
            if meddle:
                meddle(world)
            violations += [f"seed {seed}: {violation}" for violation in await audit(world)]
            counts += world.counts
    finally:
        await database.close()
    return counts, violations
