from datetime import timedelta

import pytest

from examples.print_shop import Dropped, Pay, Printed
from statemachine import Incident, NeedsOperator, Refused, Retry, Unavailable, Unsettled

MINUTE = timedelta(minutes=1)


def test_waits_double_up_to_a_limit_and_are_jittered_by_key():
    retry = Retry(100, timedelta(seconds=1), timedelta(seconds=10))
    for attempt, ceiling in [(1, 1), (2, 2), (4, 8), (5, 10), (99, 10)]:
        assert 0.75 * ceiling <= retry.wait_after(attempt, "a").total_seconds() <= ceiling
    assert retry.wait_after(1, "a") != retry.wait_after(1, "b")


async def test_retries_run_out_into_an_incident_that_the_operator_can_retry(run, shop):
    shop.fail("count_pages", *[Unavailable("jammed")] * 3)
    order = await run.quoted()
    assert (order.status, order.incident) == ("working", None)
    await run.after(MINUTE, order)

    order = await run.after(MINUTE, order)

    assert (order.state_name, order.status) == ("Quoting", "stuck")
    assert order.incident == Incident("count_pages", "jammed", 3, "step")
    assert shop.told == ["count_pages is stuck: jammed"]
    assert [each.id for each in await run.engine.newest(with_incident=True)] == [order.id]

    order = await run.settled(await run.engine.retry(order.id))

    assert (order.state_name, order.incident) == ("Quoted", None)
    assert shop.calls.count("cents_per_page") == 1


async def test_a_retry_waits_as_long_as_the_other_side_asks(run, shop):
    shop.fail("count_pages", Unavailable("slow down", retry_after=2 * MINUTE))
    order = await run.quoted()
    assert (await run.after(MINUTE, order)).state_name == "Quoting"
    assert (await run.after(MINUTE, order)).state_name == "Quoted"


@pytest.mark.parametrize(
    ("error", "text"),
    [(KeyError("x"), "KeyError: 'x'"), (NeedsOperator("out of\x00paper"), "out of paper")],
)
async def test_a_bug_or_a_call_for_the_operator_is_an_incident_at_once(run, shop, error, text):
    shop.fail("count_pages", error)
    assert (await run.quoted()).incident == Incident("count_pages", text, 1, "step")


async def test_a_result_that_breaks_the_next_move_is_an_incident(run, shop):
    async def a_word():
        return "twelve"

    shop.cents_per_page = a_word
    order = await run.quoted()
    assert (order.state_name, order.status) == ("Quoting", "stuck")
    assert "ValidationError" in order.incident.error


async def test_an_unsettled_step_keeps_trying_through_its_incident(run, shop):
    overdue = Unsettled("no word from the bank", again_in=MINUTE, overdue=True)
    shop.fail("charge", *[Unsettled("no word yet", again_in=MINUTE)] * 4, overdue, overdue)
    order = await run.paid()
    statuses = [(await run.after(MINUTE, order)).status for _ in range(6)]
    assert statuses == ["working"] * 3 + ["stuck"] * 2 + ["finished"]
    assert sum("stuck" in text for text in shop.told) == 1


async def test_an_alert_that_cannot_be_sent_is_dropped_rather_than_stuck(run, shop):
    shop.fail("count_pages", NeedsOperator("jammed"))
    shop.fail("tell", Unavailable("down"), Unavailable("down"))
    order = await run.after(MINUTE, await run.quoted())
    assert [task.step for task in order.tasks.values()] == ["count_pages"]
    assert (await run.names(order))[-1] == "AlertDropped"


async def test_an_alert_is_not_sent_once_its_incident_is_over(run, shop):
    shop.fail("count_pages", NeedsOperator("jammed"))
    shop.fail("tell", Unavailable("down"))
    order = await run.quoted()
    await run.engine.retry(order.id)
    await run.after(MINUTE, order)
    assert shop.told == ["That comes to 24 cents."]


async def test_a_stuck_notice_blocks_erasure_until_it_is_resolved(run, shop):
    shop.fail("tell", NeedsOperator("no such address"))
    order = await run.paid()
    assert (order.status, order.incident.step) == ("finished", "send_quote")
    with pytest.raises(Refused, match="notice send_quote"):
        await run.engine.erase(order.id)

    assert (await run.engine.resolve(order.id, done=True)).tasks == {}


async def test_there_must_be_something_to_retry_or_resolve(run, shop):
    healthy = await run.quoted()
    with pytest.raises(Refused, match="no step or notice is stuck"):
        await run.engine.retry(healthy.id)
    with pytest.raises(Refused, match="no incident"):
        await run.engine.resolve(healthy.id, done=True)
    shop.fail("count_pages", NeedsOperator("jammed"))
    with pytest.raises(Refused, match="only retried"):
        await run.engine.resolve((await run.quoted()).id, done=True)


async def test_done_goes_on_with_the_operators_reference(run, shop):
    shop.fail("charge", NeedsOperator("ask the bank"))
    order = await run.paid()
    order = await run.settled(await run.engine.resolve(order.id, done=True, reference="by phone"))
    assert order.state == Printed(receipt="by phone")


async def test_after_not_done_the_watch_turns_a_find_into_an_incident(run, shop):
    shop.fail("charge", NeedsOperator("ask the bank"))
    shop.fail("find_charge", Unsettled("nothing yet", again_in=MINUTE))
    order = await run.paid()
    [key] = [task.note["key"] for task in order.tasks.values()]
    order = await run.settled(await run.engine.resolve(order.id, done=False))
    assert (order.state, order.incident) == (Dropped(reason="not charged"), None)

    shop.charges[key] = "receipt 7"
    order = await run.after(MINUTE, order)

    assert (order.status, order.incident.step) == ("finished", "charge_card")
    assert "receipt 7" in order.incident.error
    assert (await run.engine.resolve(order.id, done=True)).tasks == {}


async def held_in_a_second_attempt(run, shop):
    """An order whose charge is an incident, and at the same time in the middle of a call."""
    shop.fail("charge", Unsettled("no word", again_in=MINUTE, overdue=True))
    hold = shop.hold("charge")
    order = await run.paid()
    await run.engine.retry(order.id)
    await hold.reached.wait()
    return order, hold


async def test_a_lasting_result_that_comes_late_is_journalled_and_an_incident(run, shop):
    order, hold = await held_in_a_second_attempt(run, shop)
    await run.engine.resolve(order.id, done=False)
    hold.released.set()

    order = await run.settled(order)

    assert (order.state_name, order.incident.kind) == ("Dropped", "review")
    assert (await run.names(order)).count("LateResult") == 1
    assert "receipt 1" in shop.told[-1]


async def test_a_late_result_that_was_already_counted_is_a_duplicate(run, shop):
    order, hold = await held_in_a_second_attempt(run, shop)
    await run.engine.resolve(order.id, done=True, reference="receipt 1")
    hold.released.set()
    order = await run.settled(order)
    assert (order.state_name, order.incident) == ("Printed", None)
    assert shop.calls.count("print_out") == 1


async def test_a_worker_whose_step_was_closed_cannot_record_that_it_begins(run, shop):
    shop.fail("charge", Unsettled("no word", again_in=MINUTE, overdue=True))
    hold = shop.hold("find_charge")
    order = await run.quoted()
    await run.settled(await run.engine.signal(order.id, Pay(cents=24)))
    await run.engine.retry(order.id)
    await hold.reached.wait()
    await run.engine.resolve(order.id, done=False)
    hold.released.set()

    assert (await run.settled(order)).state_name == "Dropped"
    assert shop.calls.count("charge") == 1
