from datetime import UTC, datetime
from decimal import Decimal
from typing import ClassVar, Literal

import pytest
from pydantic import computed_field

from statemachine import (
    DeadlinePassed,
    Event,
    NeedsOperator,
    Refused,
    Stored,
    schemas,
    unversioned_changes,
)
from statemachine.core import decisions
from statemachine.declare.shapes import Shape, shape_of
from tests.statemachine.editions import edition, first_receipt, second_receipt
from tests.statemachine.shop import Scripted
from tests.statemachine.variants import changed


class Till(Scripted):
    def __init__(self):
        super().__init__()
        self.greeted = []

    async def charge(self, receipt):
        await self._called("charge")
        return receipt

    async def wrap(self):
        await self._called("wrap")

    async def greet(self, deposit):
        await self._called("greet")
        self.greeted.append(deposit)


@pytest.fixture
def till():
    return Till()


async def place(run, shop, *signals):
    order = await run.engine.start(shop.Order(deposit=shop.Receipt(no="R1", cents=5)))
    for signal in signals:
        await run.runner.settle()
        await run.engine.signal(order.id, signal)
    return await run.settled(order)


async def test_a_field_is_added_renamed_and_retyped_wherever_its_value_stands(boot, till):
    old, new = edition(first_receipt()), edition(second_receipt())
    async with boot(old.process, till) as run:
        paid = await place(run, old, old.Pay())
        for call in ("greet", "charge", "wrap"):
            till.fail(call, NeedsOperator("closed"))
        in_subject = await place(run, old)
        in_note, in_result = await place(run, old, old.Pay()), await place(run, old, old.Pay())

    upgraded = new.Receipt(number="R1", cents=Decimal("5.0"), currency="EUR")
    for _ in range(2):  # the second time, old and new entries share each journal
        async with boot(new.process, till) as run:
            assert await run.differences() == {}
            for order in await run.engine.newest(with_incident=True):
                await run.settled(await run.engine.retry(order.id))
            for order in (paid, in_note, in_result):
                receipts = (await run.engine.get(order.id)).state.receipts
                assert receipts == {"deposit": upgraded, "rest": upgraded}
            assert (await run.engine.get(in_subject.id)).incident is None
            assert till.greeted[-1] == upgraded


async def test_a_field_renamed_without_a_version_is_an_incident_and_never_a_default(boot, till):
    class Receipt(Stored):
        number: str = ""
        cents: int

    old = edition(first_receipt())
    async with boot(old.process, till) as run:
        order = await place(run, old)
    async with boot(edition(Receipt).process, till) as run:
        assert "deposit.no" in (await run.engine.get(order.id)).incident.error


async def test_a_value_from_a_later_release_is_an_incident(boot, till):
    new = edition(second_receipt())
    async with boot(new.process, till) as run:
        order = await run.settled(
            await run.engine.start(new.Order(deposit=new.Receipt(number="R1", cents=5)))
        )
    async with boot(edition(first_receipt()).process, till) as run:
        assert (
            "Receipt version 2 is from a later" in (await run.engine.get(order.id)).incident.error
        )


async def test_a_late_result_holds_a_guard_back_and_verifies_after_its_type_has_changed(boot, till):
    old = edition(first_receipt())
    async with boot(old.process, till) as run:
        held, order = till.hold("charge"), await place(run, old)
        await run.engine.signal(order.id, old.Pay())
        await held.reached.wait()
        await run.engine.signal(order.id, old.Withdraw())
        held.released.set()
        assert '"no":"R1"' in (await run.settled(order)).incident.error
        with pytest.raises(Refused) as refusal:
            await run.engine.signal(order.id, old.Pay())
        assert refusal.value.guards == ("no_late_result",)
    new = edition(second_receipt())
    async with boot(new.process, till) as run:
        assert await run.differences() == {}
        await run.engine.resolve(order.id, done=True)
        assert (await run.engine.signal(order.id, new.Pay())).state_name == "Paying"


@pytest.mark.parametrize(("number", "is_late"), [("R1", False), ("R2", True)])
def test_a_second_result_is_the_same_thing_if_it_has_the_same_identity(number, is_late):
    shop, now = edition(first_receipt()), datetime(2027, 1, 1, tzinfo=UTC)
    receipt = shop.Receipt(no="R1", cents=5)
    [begun] = decisions.begin(shop.process, "id", shop.Order(deposit=receipt), now, None)
    change = decisions.PendingChange(shop.process, begun.after, now)
    change.move(shop.Pay())
    charging = change.instance.tasks["charge@2"]
    decisions.succeed(change, charging, receipt)
    decisions.succeed(change, charging, shop.Receipt(no=number, cents=6))
    assert change.instance.has_late_result is is_late


class Inches(Stored):
    version: ClassVar[int] = 3
    inches: int

    @classmethod
    def upgrade(cls, data, version):
        return {"feet": data["yards"] * 3} if version == 1 else {"inches": data["feet"] * 12}


class Label(Stored):
    text: str
    inner: "Label | Inches | None" = None

    @computed_field
    def shouted(self) -> str:
        return self.text.upper()


@pytest.mark.parametrize(
    ("annotation", "stored", "versions", "value"),
    [
        (Inches, {"yards": 1}, {}, Inches(inches=36)),
        (Inches, {"feet": 1}, {"Inches": 2}, Inches(inches=12)),
        (tuple[str, Inches], ["a", {"yards": 1}], {}, ("a", Inches(inches=36))),
        (
            list[Label | Inches],
            [{"yards": 1}, {"text": "a"}],
            {},
            [Inches(inches=36), Label(text="a")],
        ),
        (
            Label,
            {"text": "a", "shouted": "A", "inner": {"text": "b", "inner": {"yards": 1}}},
            {},
            Label(text="a", inner=Label(text="b", inner=Inches(inches=36))),
        ),
    ],
)
def test_values_are_upgraded_inside_tuples_unions_and_themselves(
    annotation, stored, versions, value
):
    assert shape_of(annotation).read(stored, versions) == value


def test_a_committed_snapshot_names_every_change_that_needs_a_version():
    class Receipt(Stored):
        number: str
        cents: Decimal
        currency: str = "EUR"

    old = edition(first_receipt()).process
    committed = schemas(old)
    assert "Charged" in committed  # a note
    assert unversioned_changes(edition(second_receipt()).process, committed) == []
    assert unversioned_changes(edition(Receipt).process, committed) == [
        "Receipt: cents was int, and is Decimal",
        "Receipt: no was str, and is absent",
        "Receipt: number was absent, and is str",
    ]
    timed = {"Waiting": lambda state: state.timer(old.steps["wrap"], state.deadline)}
    [fault] = unversioned_changes(changed(old, **timed), committed)
    assert fault.startswith("process shop: Waiting was")
    assert unversioned_changes(changed(old, version=2, **timed), committed) == []


class Old(Stored):
    no: str


class Renamed(Stored):
    version: ClassVar[int] = 2
    kind: Literal["renamed"] = "renamed"
    number: str

    @classmethod
    def upgrade(cls, data, version):
        return {"number": data.get("no") or data["value"]}


class Tagged(Old):
    kind: Literal["tagged"] = "tagged"


def test_old_data_that_fits_two_members_of_a_union_is_an_error_unless_a_tag_tells():
    with pytest.raises(ValueError, match="fits several members"):
        shape_of(Renamed | Old).read({"no": "7"}, {})
    assert shape_of(Renamed | Tagged).read({"no": "7", "kind": "tagged"}, {}) == Tagged(no="7")


def test_a_text_can_become_a_model():
    assert shape_of(Renamed | None).read("7", {}) == Renamed(number="7")


def test_a_model_that_allows_any_key_does_not_excuse_those_around_it():
    class Anything(Stored, extra="allow"):
        pass

    class Bill(Stored):
        cents: int = 0
        details: Anything

    assert shape_of(Bill).read({"details": {"a": 1}}, {}).details.a == 1
    with pytest.raises(ValueError, match="Bill has no field paid"):
        shape_of(Bill).parse('{"paid":500,"details":{}}', {})


def test_a_result_may_be_of_a_subclass():
    assert Shape(Old, of_result=True).read({"no": "7", "kind": "tagged"}, {}) == Old(no="7")


def test_an_event_inside_another_value_is_upgraded_only_if_its_version_was_stored():
    class Sum(Event):
        version: ClassVar[int] = 2
        cents: int

        @classmethod
        def upgrade(cls, data, version):
            return {"cents": data["cents"] * 100}

    assert shape_of(list[Sum]).read([{"cents": 5}], {}) == [Sum(cents=5)]
    assert shape_of(list[Sum]).read([{"cents": 5}], {"Sum": 1}) == [Sum(cents=500)]
    assert shape_of(list[DeadlinePassed]).versions == {"DeadlinePassed": 1}
