"""SpiffWorkflow, given the XML, does what the engine does with the declaration."""

from dataclasses import replace

import pytest

from diagrams import draw
from tests.diagrams.chance import random_process
from tests.diagrams.declaring import declare
from tests.diagrams.machine import Action, Machine
from tests.diagrams.processes import ORDER
from tests.diagrams.samples import CLAIM, EXAMPLES, with_refunds
from tests.diagrams.spiff import Spiff, parse
from tripagent.process import TRIP


def first_difference(process, xml=None, items=2):
    description = process.describe()
    machine, specs = Machine(process, items), parse(xml or draw("process.bpmn", description))
    for walk in machine.walks():
        spiff = Spiff(specs, description.start, machine.guards, items)
        if spiff.first_view != machine.first_view:
            return "start", spiff.first_view, machine.first_view
        for turn in walk:
            if (view := spiff.act(turn.action)) != turn.view:
                return turn.action, view, turn.view
    return None


def test_the_trip_runs_alike_in_both():
    assert first_difference(TRIP) is None


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_runs_alike_in_both(name):
    assert first_difference(EXAMPLES[name]) is None


@pytest.mark.parametrize(
    "process", [TRIP, declare(CLAIM), *EXAMPLES.values()], ids=lambda p: p.name
)
def test_the_walks_cover_every_move_and_step_and_some_refusal(process):
    turns = [turn for walk in Machine(process).walks() for turn in walk]
    states = process.describe().states

    assert {move for turn in turns for move in turn.moves} == {
        (state.name, move) for state in states for move in state.moves
    }
    assert {turn.action.step for turn in turns} - {None} == {
        *(name for state in process.states.values() for name in state.work),
        *(timer.step.name for state in states for timer in state.timers),
    }
    assert any(turn.action.event in turn.view.signals and not turn.moves for turn in turns)


@pytest.mark.parametrize(
    "description",
    [
        ORDER,
        CLAIM,
        pytest.param(with_refunds(TRIP.describe()), marks=pytest.mark.slow),
        *(pytest.param(random_process(seed), marks=pytest.mark.slow) for seed in (1, 3, 7, 13)),
    ],
    ids=lambda process: process.name,
)
def test_other_processes_run_alike_in_both(description):
    process = declare(description)

    assert process.describe() == replace(description, lanes=(), projections=())
    assert first_difference(process, draw("process.bpmn", description)) is None


def test_a_step_for_no_items_is_skipped_in_both():
    assert first_difference(declare(CLAIM), items=0) is None


def test_a_settled_run_ends_when_it_is_erased():
    spiff = Spiff(parse(draw("process.bpmn", CLAIM)), CLAIM.start, {}, items=0)
    spiff.act(Action("succeed", "read_form"))

    view = spiff.act(Action("signal", event="Accept", verdicts=(("is_signed", True),)))

    assert (view.state, view.is_final, view.signals) == ("Closed", True, {"Rate", "Appeal"})
    assert spiff.erase()


WRONG_EXPORTS = {
    "a guard reversed": (ORDER, ">has_stock<", ">not has_stock<"),
    "a refusal lost": (ORDER, ">is_the_right_sum<", ">True<"),
    "no retries": (ORDER, ">should_retry<", ">False<"),
    "another undo step": (ORDER, "step-Shipping-refund", "step-Shipping-shrug"),
    "another signal": (ORDER, 'name="Cancel" />', 'name="Abort" />'),
    "another notice": (ORDER, 'name="tell_accounts"', 'name="tell_nobody"'),
    "another end": (ORDER, "end-Delivered-", "end-Canceled-"),
    "no interruption": (ORDER, "attachedToRef=", 'cancelActivity="false" attachedToRef='),
    "a stay that interrupts": (CLAIM, ' cancelActivity="false"', ""),
    "a timer that does not repeat": (CLAIM, "timeCycle", "timeDate"),
    "a timer that outlasts its state": (CLAIM, "<bpmn:terminateEventDefinition />", ""),
    "items at once, not in turn": (CLAIM, 'isSequential="true"', 'isSequential="false"'),
    "every item undone": (CLAIM, "times_finished('pay')", "len(payees)"),
    "a failed item overlooked": (CLAIM, "an_item_failed('pay')", "False"),
    "another notice on a move": (CLAIM, 'name="send_receipt"', 'name="send_flowers"'),
    "a phase entered elsewhere": (CLAIM, "next_state = 'Offered'", "next_state = 'Checking'"),
    "a shared deadline that never comes": (CLAIM, "has_passed(closing_day)", "False"),
}


@pytest.mark.parametrize(("process", "right", "wrong"), WRONG_EXPORTS.values(), ids=WRONG_EXPORTS)
def test_a_wrong_export_is_found_out(process, right, wrong):
    xml = draw("process.bpmn", process)

    assert right in xml
    assert first_difference(declare(process), xml.replace(right, wrong)) is not None
