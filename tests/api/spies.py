"""Agents that pass every call on, unless a test has something to do first."""

from dataclasses import replace

from tripagent.trip.roster import Suppliers

CALLS = {"find_flights", "find_accommodations", "reprice", "purchase", "look_up", "release"}


class Spy:
    """`await before("flights.purchase")` runs ahead of that call, and may raise or wait."""

    def __init__(self, part, supplier, before):
        self._part, self._supplier, self._before = part, supplier, before

    def __getattr__(self, name):
        member = getattr(self._supplier, name)
        if name not in CALLS:
            return member

        async def call(*arguments):
            await self._before(f"{self._part}.{name}")
            return await member(*arguments)

        return call


def spying(before):
    """For `agents=`."""

    def swap_agents(agents):
        which = "demo" if agents.is_demo else "real"
        suppliers = getattr(agents, which)
        spies = Suppliers(
            Spy("flights", suppliers.flights, before),
            Spy("stays", suppliers.accommodations, before),
        )
        return replace(agents, **{which: spies})

    return swap_agents


class Script:
    """Records the calls, and raises the errors that are queued for each."""

    def __init__(self):
        self.calls, self.errors = [], {}

    async def __call__(self, call):
        self.calls.append(call)
        if self.errors.get(call):
            raise self.errors[call].pop(0)
