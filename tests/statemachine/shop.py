"""The examples' print shop, with agents that a test can watch, break and hold up."""

import asyncio
from collections import defaultdict, deque
from dataclasses import dataclass

from sqlmodel import Session, select

from examples.print_run import Approve, OpenRun, OrderedTitle, Submit, Works
from examples.print_shop import Pay, PlaceOrder, Shop
from statemachine import Engine, ManualClock, verify


class Hold:
    """Keeps a call waiting until it is released."""

    def __init__(self):
        self.reached, self.released = asyncio.Event(), asyncio.Event()

    async def __call__(self):
        self.reached.set()
        await self.released.wait()


class Scripted:
    def __init__(self):
        self.calls = []
        self.told = []
        self._scripts = defaultdict(deque)

    def fail(self, call, *errors):
        self._scripts[call].extend(errors)

    def hold(self, call):
        self._scripts[call].append(hold := Hold())
        return hold

    async def _called(self, call):
        self.calls.append(call)
        if self._scripts[call]:
            scripted = self._scripts[call].popleft()
            if isinstance(scripted, Exception):
                raise scripted
            await scripted()

    async def tell(self, text):
        await self._called("tell")
        self.told.append(text)


class ScriptedWorks(Scripted, Works):
    """A title's calls are named `print TITLE`."""

    def __init__(self):
        super().__init__()
        self.keys, self.pulped = [], []
        self.arrived = False

    async def print_title(self, title, key):
        self.keys.append(key)
        await self._called(f"print {title}")
        return await super().print_title(title, key)

    async def pulp(self, pallet):
        await self._called("pulp")
        self.pulped.append(pallet)

    async def has_arrived(self, order):
        await self._called("has_arrived")
        return self.arrived


class ScriptedShop(Scripted, Shop):
    def __init__(self):
        super().__init__()
        self.charges = {}

    async def count_pages(self, document):
        await self._called("count_pages")
        return await super().count_pages(document)

    async def cents_per_page(self):
        await self._called("cents_per_page")
        return await super().cents_per_page()

    async def charge(self, cents, key):
        await self._called("charge")
        return self.charges.setdefault(key, f"receipt {len(self.charges) + 1}")

    async def find_charge(self, key):
        await self._called("find_charge")
        return self.charges.get(key)

    async def refund(self, receipt):
        await self._called("refund")

    async def print_out(self, document):
        await self._called("print_out")
        return await super().print_out(document)


@dataclass
class Running:
    engine: Engine
    runner: object
    clock: ManualClock

    async def settled(self, order):
        await self.runner.settle()
        return await self.engine.get(order.id)

    async def place(self, document="one\ftwo", **options):
        return await self.engine.start(PlaceOrder(document=document), **options)

    async def quoted(self, document="one\ftwo"):
        return await self.settled(await self.place(document))

    async def paid(self, document="one\ftwo"):
        order = await self.quoted(document)
        return await self.settled(await self.engine.signal(order.id, Pay(cents=100)))

    async def after(self, wait, order):
        self.clock.advance(wait)
        return await self.settled(order)

    async def names(self, order):
        return [entry.name for entry in await self.engine.history(order.id)]

    async def differences(self):
        return (await verify(self.engine.process, self.engine.database))[1]

    async def sql(self, statement):
        await self.engine.database.write(lambda connection: connection.exec_driver_sql(statement))

    async def proofing(self, *titles):
        order = await self.engine.start(OpenRun(titles=titles))
        return await self.settled(await self.engine.signal(order.id, Submit()))

    async def approved(self, *titles):
        """It does not wait for the press."""
        order = await self.engine.start(OpenRun(titles=titles))
        await self.engine.signal(order.id, Submit())
        return await self.engine.signal(order.id, Approve())

    async def shipped(self, *titles):
        return await self.settled(await self.approved(*titles))

    async def rows(self, table=OrderedTitle):
        def read(connection):
            return sorted(
                tuple(getattr(row, name) for name in table.model_fields)
                for row in Session(connection).exec(select(table))
            )

        return await self.engine.database.read(read)
