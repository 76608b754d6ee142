"""SpiffWorkflow, given the XML, does what the engine does with the declaration."""

import pytest

from diagrams import draw
from tests.diagrams.machine import Machine, declare
from tests.diagrams.processes import ORDER, random_process
from tests.diagrams.spiff import Spiff, parse
from tripagent.process import TRIP


def first_difference(process, xml):
    machine, specs = Machine(process), parse(xml)
    for walk in machine.walks():
        spiff = Spiff(specs, process.describe().start)
        if spiff.first_view != machine.first_view:
            return "start", spiff.first_view, machine.first_view
        for turn in walk:
            if (view := spiff.act(turn.action)) != turn.view:
                return turn.action, view, turn.view
    return None


def test_the_trip_runs_alike_in_both():
    assert first_difference(TRIP, draw("process.bpmn", TRIP.describe())) is None


def test_the_walks_cover_every_move_step_and_refusal_of_the_trip():
    turns = [turn for walk in Machine(TRIP).walks() for turn in walk]
    states = TRIP.describe().states

    assert {turn.move for turn in turns} - {None} == {(s.name, m) for s in states for m in s.moves}
    assert {turn.action.step for turn in turns} - {None} == {
        name for state in TRIP.states.values() for name in state.work
    }
    assert any(
        turn.action.verdicts and turn.action.kind == "signal" and not turn.move for turn in turns
    )


@pytest.mark.parametrize(
    "description", [ORDER, *map(random_process, (1, 3, 7, 13))], ids=lambda process: process.name
)
def test_other_processes_run_alike_in_both(description):
    process = declare(description)

    assert process.describe() == description
    assert first_difference(process, draw("process.bpmn", description)) is None


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        pytest.param(">has_stock<", ">not has_stock<", id="a guard reversed"),
        pytest.param(">is_the_right_sum<", ">True<", id="a refusal lost"),
        pytest.param(">should_retry<", ">False<", id="no retries"),
        pytest.param("step-Shipping-refund", "step-Shipping-shrug", id="another undo step"),
        pytest.param('name="Cancel" />', 'name="Abort" />', id="another signal"),
        pytest.param('name="tell_accounts"', 'name="tell_nobody"', id="another notice"),
        pytest.param("end-Delivered-", "end-Canceled-", id="another end"),
        pytest.param(
            "attachedToRef=", 'cancelActivity="false" attachedToRef=', id="no interruption"
        ),
    ],
)
def test_a_wrong_export_is_found_out(right, wrong):
    xml = draw("process.bpmn", ORDER)

    assert right in xml
    assert first_difference(declare(ORDER), xml.replace(right, wrong)) is not None
