"""A print shop on `statemachine`: quote, wait for payment, charge, print. See docs/engine.md."""

import asyncio
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

from pydantic import BaseModel

from statemachine import (
    Attempt,
    Context,
    EmbeddedRunner,
    Engine,
    Event,
    Failure,
    Process,
    Resolution,
    Retry,
    Signal,
    State,
    Work,
    final,
    migrate,
    open_sqlite,
    parallel,
    start,
    state,
    step,
)


class Shop:
    """The agents: whatever the steps need from the world."""

    async def count_pages(self, document: str) -> int:
        return len(document.split("\f"))

    async def cents_per_page(self) -> int:
        return 12

    async def tell(self, text: str) -> None:
        print(text)

    async def charge(self, cents: int, key: str) -> str:
        return f"receipt for {cents} cents"

    async def find_charge(self, key: str) -> str | None:
        return None

    async def refund(self, receipt: str) -> None:
        print(f"refunded: {receipt}")

    async def print_out(self, document: str) -> bool:
        return document.isascii()


class Quoting(State):
    document: str


class Quoted(State):
    document: str
    cents: int


class Printing(State):
    document: str
    cents: int


class Printed(State):
    receipt: str


class Dropped(State):
    reason: str


class PlaceOrder(Signal):
    document: str


class OrderPlaced(Event):
    document: str


class PriceFound(Event):
    cents: int


class Pay(Signal):
    cents: int


class Withdraw(Signal):
    pass


class PagesPrinted(Event):
    receipt: str


class PrintFailed(Event):
    reason: str


class Charging(BaseModel):
    """The note that a charge leaves before it calls the bank."""

    key: str


async def take_order(signal: PlaceOrder, shop: Shop) -> OrderPlaced:
    if not signal.document:
        raise ValueError("there is nothing to print")
    return OrderPlaced(document=signal.document)


@step(retry=Retry(attempts=3))
async def count_pages(job: Context[Quoting, Shop]) -> int:
    return await job.agents.count_pages(job.state.document)


@step(retry=Retry(attempts=3))
async def look_up_price(job: Context[Quoting, Shop]) -> int:
    return await job.agents.cents_per_page()


def price_found(work: Work[Quoting]) -> PriceFound:
    return PriceFound(cents=work.result_of(count_pages) * work.result_of(look_up_price))


@step(retry=Retry(attempts=3), sends=True)
async def send_quote(job: Context[Quoted, Shop]) -> None:
    await job.agents.tell(f"That comes to {job.state.cents} cents.")


def covers_the_price(quoted: Quoted, pay: Pay) -> bool:
    return pay.cents >= quoted.cents


def after_a_day(_: Quoted, entered_at: datetime) -> datetime:
    return entered_at + timedelta(days=1)


def settle_charge(_: Attempt[Printing], resolution: Resolution) -> str:
    if resolution.done and resolution.reference:
        return resolution.reference
    raise Failure(PrintFailed(reason="not charged"))


async def find_charge(job: Context[Printing, Shop]) -> str | None:
    return await job.agents.find_charge(job.key)


@step(retry=Retry(attempts=3), can_fail=True, lasting=True, settle=settle_charge, watch=find_charge)
async def charge_card(job: Context[Printing, Shop]) -> str:
    if job.note(Charging) and (receipt := await find_charge(job)):
        return receipt
    await job.record(Charging(key=job.key))
    return await job.agents.charge(job.state.cents, job.key)


@step(retry=Retry(attempts=3))
async def refund_card(job: Context[Printing, Shop]) -> None:
    await job.agents.refund(job.result_of(charge_card))


@step(can_fail=True)
async def print_pages(job: Context[Printing, Shop]) -> None:
    if not await job.agents.print_out(job.state.document):
        raise Failure(PrintFailed(reason="the printer lacks a font"))


def pages_printed(work: Work[Printing]) -> PagesPrinted:
    return PagesPrinted(receipt=work.result_of(charge_card))


@step(retry=Retry(attempts=2), sends=True)
async def call_the_owner(job: Context[State, Shop]) -> None:
    if job.incident:
        await job.agents.tell(f"{job.incident.step} is stuck: {job.incident.error}")


PRINT_SHOP = Process(
    "print shop",
    start(PlaceOrder, take_order, OrderPlaced, Quoting, lambda e: Quoting(document=e.document)),

    state(Quoting)
    .runs(parallel(count_pages, look_up_price))
    .then(PriceFound, price_found)
    .on(PriceFound, Quoted, lambda s, e: Quoted(document=s.document, cents=e.cents))
    .on(Withdraw, Dropped, lambda s, e: Dropped(reason="withdrawn")),

    state(Quoted)
    .notifies(send_quote)
    .on(Pay, Printing, lambda s, e: Printing(document=s.document, cents=s.cents), covers_the_price)
    .expires(after_a_day, Dropped, lambda s, e: Dropped(reason="not paid")),

    state(Printing)
    .runs(charge_card.undone_by(refund_card), print_pages)
    .then(PagesPrinted, pages_printed)
    .on(PagesPrinted, Printed, lambda s, e: Printed(receipt=e.receipt))
    .on(PrintFailed, Dropped, lambda s, e: Dropped(reason=e.reason)),

    final(Printed),
    final(Dropped),
    alerts=[call_the_owner],
)  # fmt: skip


async def main(path: Path) -> None:
    database = await open_sqlite(path)
    await migrate(database)
    engine = Engine(PRINT_SHOP, database, Shop())
    async with EmbeddedRunner(engine):
        order = await engine.start(PlaceOrder(document="one\ftwo"))
        await engine.wait(order.id, timeout=5)
        await engine.signal(order.id, Pay(cents=24))
        order = await engine.wait(order.id, timeout=5)
    await database.close()
    print(repr(order.state))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "shop.db"))
