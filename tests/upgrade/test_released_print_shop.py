"""The release's example runs unchanged, and finishes the orders that the release stored for it."""

import hashlib
import re
import runpy
from datetime import timedelta

import pytest

from statemachine import Engine, ManualClock, migrate, runner_for, verify
from tests.databases import open_database
from tests.upgrade.orders import OPENED, ORDERS
from tests.upgrade.record import RELEASE
from tests.upgrade.release.print_shop import PRINT_SHOP, Dropped, Pay, Printed, Shop
from tests.upgrade.scripts import restore

PROGRAM = RELEASE / "print_shop.py"


class Books(Shop):
    """Writes down what the shop does. `taken` has the charges that the bank already holds."""

    def __init__(self, taken):
        self.taken, self.charged, self.refunded, self.told = taken, [], [], []

    async def tell(self, text):
        self.told.append(text)

    async def charge(self, cents, key):
        self.charged.append(key)
        return f"receipt {key}"

    async def find_charge(self, key):
        return f"receipt {key}" if key in self.taken else None

    async def refund(self, receipt):
        self.refunded.append(receipt)


def test_the_program_is_the_released_one():
    assert hashlib.sha256(PROGRAM.read_bytes()).hexdigest() == (
        "56924a98159960372a0ce65c29e794b4fcf8cef060d9d335f807691d066977b9"
    )


def test_the_program_runs(capsys):
    runpy.run_path(str(PROGRAM), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "That comes to 24 cents.",
        "Printed(receipt='receipt for 24 cents')",
    ]


@pytest.mark.parametrize("bank_took_it", [True, False])
async def test_its_stored_orders_open_verify_and_finish(database_url, bank_took_it):
    script = restore(RELEASE, "orders", database_url)
    key = {order: key for key, order in re.findall(r'"key":"((\w+)-\d+-charge_card)"', script)}
    shop = Books(taken=[key["charging"]] if bank_took_it else [])
    clock = ManualClock(OPENED + timedelta(hours=1))
    database = await open_database(database_url)
    try:
        await migrate(database)
        engine = Engine(PRINT_SHOP, database, shop, clock=clock)
        assert await verify(PRINT_SHOP, database) == (len(ORDERS), {})
        assert {order: (await engine.get(order)).status for order in ORDERS} == {
            "waiting": "waiting",
            "unpaid": "waiting",
            "printed": "finished",
            "refunded": "finished",
            "stuck": "stuck",
            "refunding": "working",
            "charging": "working",
        }

        async with runner_for(engine) as runner:
            await runner.settle()
            assert shop.charged == ([] if bank_took_it else [key["charging"]])
            await engine.retry("stuck")
            await engine.signal("waiting", Pay(cents=12))
            await runner.settle()
            clock.advance(timedelta(days=1))
            await runner.settle()

        ends = {order: (await engine.get(order)).state for order in ORDERS}
        assert isinstance(ends.pop("waiting"), Printed)
        assert ends == {
            "unpaid": Dropped(reason="not paid"),
            "printed": Printed(receipt=f"receipt {key['printed']}"),
            "refunded": Dropped(reason="the printer lacks a font"),
            "stuck": Printed(receipt=f"receipt {key['stuck']}"),
            "refunding": Dropped(reason="the printer lacks a font"),
            "charging": Printed(receipt=f"receipt {key['charging']}"),
        }
        assert (shop.refunded, shop.told) == ([f"receipt {key['refunding']}"], [])
        assert await verify(PRINT_SHOP, database) == (len(ORDERS), {})
    finally:
        await database.close()
