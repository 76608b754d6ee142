"""Fills a database with the released print shop's orders. The recorder runs this in the release."""

import asyncio
from datetime import UTC, datetime

from statemachine import Engine, ManualClock, NeedsOperator, migrate, runner_for
from tests.databases import open_database
from tests.upgrade.release.print_shop import PRINT_SHOP, Pay, PlaceOrder, Shop

OPENED = datetime(2027, 1, 15, 12, tzinfo=UTC)
# Each order is stored under an id that says where it was left.
ORDERS = ("waiting", "unpaid", "printed", "refunded", "stuck", "refunding", "charging")


class TroubledShop(Shop):
    def __init__(self):
        self.hangs = asyncio.Event()

    async def _hang(self):
        self.hangs.set()
        await asyncio.Event().wait()

    async def tell(self, text):
        pass

    async def charge(self, cents, key):
        if key.startswith("stuck"):
            raise NeedsOperator("the bank refused our login")
        if key.startswith("charging"):
            await self._hang()
        return f"receipt {key}"

    async def refund(self, receipt):
        if "refunding" in receipt:
            await self._hang()


async def take_orders(database_url):
    database, shop = await open_database(database_url), TroubledShop()
    await migrate(database)
    clock, ids = ManualClock(OPENED), iter(ORDERS)
    engine = Engine(PRINT_SHOP, database, shop, clock=clock, new_id=lambda: next(ids))
    async with runner_for(engine, grace=0) as runner:
        for order in ORDERS:
            await engine.start(PlaceOrder(document="año" if "refund" in order else "one"))
        await runner.settle()
        for order in ("printed", "refunded", "stuck"):
            await engine.signal(order, Pay(cents=12))
        await runner.settle()
        for order in ("refunding", "charging"):
            shop.hangs.clear()
            await engine.signal(order, Pay(cents=12))
            await shop.hangs.wait()
    await database.close()
