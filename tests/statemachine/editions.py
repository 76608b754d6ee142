"""Two editions of a small shop. Each value is stored in a state, an event, a result and a note."""

from datetime import timedelta
from decimal import Decimal
from types import SimpleNamespace
from typing import ClassVar

from statemachine import (
    Event,
    Process,
    Signal,
    State,
    Stored,
    final,
    no_late_result,
    start,
    state,
    step,
)


def first_receipt():
    class Receipt(Stored):
        no: str
        cents: int

    return Receipt


def second_receipt():
    """One field is renamed, one retyped and one added."""

    class Receipt(Stored):
        version: ClassVar[int] = 2
        number: str
        cents: Decimal
        currency: str = "EUR"

        @classmethod
        def upgrade(cls, data, version):
            return {"number": data["no"], "cents": f"{data['cents']}.0"}

    return Receipt


def edition(receipt, **options):
    """The shop around that class of receipt. `options` are those of `Process`."""

    class Charged(Stored):
        receipts: tuple[receipt, ...]

    class Waiting(State):
        deposit: receipt

    class Paying(Waiting):
        pass

    class Paid(State):
        receipts: dict[str, receipt | None]

    class Order(Signal):
        deposit: receipt

    class Pay(Signal):
        pass

    class Withdraw(Signal):
        pass

    class Done(Event):
        paid: receipt

    async def take(order, _):
        return order

    @step(lasting=True, notes=Charged, identity=lambda paid: next(iter(dict(paid).values())))
    async def charge(job) -> receipt:
        if not job.note(Charged):
            await job.record(Charged(receipts=(job.state.deposit,)))
        return await job.agents.charge(job.note(Charged).receipts[0])

    @step()
    async def wrap(job) -> None:
        await job.agents.wrap()

    @step()
    async def greet(job) -> None:
        await job.agents.greet(job.state.deposit)

    process = Process(
        "shop",
        start(Order, take, Order, Waiting, lambda e: Waiting(deposit=e.deposit)),
        state(Waiting)
        .notifies(greet)
        .on(Pay, Paying, lambda s, e: Paying(deposit=s.deposit), no_late_result)
        .expires(in_a_week, Paid, lambda s, e: Paid(receipts={"rest": None})),
        state(Paying)
        .runs(charge, wrap)
        .then(Done, lambda work: Done(paid=work.result_of(charge)))
        .on(Done, Paid, lambda s, e: Paid(receipts={"deposit": s.deposit, "rest": e.paid}))
        .on(Withdraw, Waiting, lambda s, e: Waiting(deposit=s.deposit)),
        final(Paid),
        **options,
    )
    return SimpleNamespace(
        process=process, Receipt=receipt, Order=Order, Pay=Pay, Withdraw=Withdraw
    )


def in_a_week(_, since):
    return since + timedelta(days=7)
