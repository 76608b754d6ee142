from dataclasses import replace

import pytest
from lxml import etree

from diagrams import MEDIA_TYPES, draw
from statemachine import Progress
from tests.diagrams.processes import CANCEL, ORDER, PACKED, PAY, SHIPPED, TRY_AGAIN

PACKING = {("Packing", name) for name in ("pick", "print_label", "send_invoice")}


def progress(state, has_incident=False, **parts):
    sets = {name: frozenset(part) for name, part in parts.items()}
    return Progress(state, has_incident=has_incident, **sets)


UNDOING = progress(
    "Shipping",
    moves={("Packing", PACKED), ("Unpaid", PAY)},
    finished={*PACKING, ("Unpaid", "ask_for_payment"), ("Shipping", "charge")},
    failed={("Shipping", "insure")},
    running={("Shipping", "refund")},
)
STUCK = replace(UNDOING, running=frozenset(), stuck=UNDOING.running, has_incident=True)


def marked(mark, where):
    svg = etree.fromstring(draw("process.svg", ORDER, progress=where))
    return {group.get("id") for group in svg.findall("{*}g") if mark in group.get("class").split()}


def badges(counts):
    svg = etree.fromstring(draw("process.svg", ORDER, counts=counts))
    return [(g.get("id"), g.findtext(".//{*}tspan")) for g in svg.findall("{*}g[@class='count']")]


def test_nothing_is_marked_without_progress_even_after_a_marked_drawing():
    assert marked("stuck", STUCK)
    assert marked("visited", None) == marked("current", None) == marked("stuck", None) == set()


def test_one_finished_branch_does_not_pass_the_join():
    where = progress(
        "Packing", finished={("Packing", "pick")}, running={("Packing", "print_label")}
    )

    visited = marked("visited", where)

    assert marked("current", where) == {"state-Packing", "step-Packing-print_label"}
    assert {"step-Packing-pick", "step-Packing-pick--join-Packing-pick"} <= visited
    assert not {"join-Packing-pick", "step-Packing-print_label--join-Packing-pick"} & visited


def test_a_waiting_instance_has_taken_none_of_the_ways_out():
    where = progress("Unpaid", moves={("Packing", PACKED)}, finished=PACKING)

    assert marked("current", where) == {"state-Unpaid"}
    assert {"state-Packing", "resume-Unpaid--state-Unpaid"} <= marked("visited", where)
    assert not [key for key in marked("visited", where) if "on-" in key or "Shipping" in key]


def test_only_the_undo_chain_of_the_step_that_failed_is_marked():
    visited = marked("visited", UNDOING)

    assert marked("current", UNDOING) == {"state-Shipping", "step-Shipping-refund"}
    assert {"step-Shipping-insure", "fails-Shipping-insure--step-Shipping-refund"} <= visited
    assert not [key for key in visited if "hand_over" in key or "failed-" in key]


def test_an_incident_marks_its_step_and_its_state():
    assert marked("stuck", STUCK) == {"state-Shipping", "step-Shipping-refund"}
    assert marked("current", STUCK) == set()


def test_a_step_that_runs_again_is_current_and_the_loop_is_visited():
    moves = UNDOING.moves | {("Shipping", TRY_AGAIN)}
    where = progress("Packing", moves=moves, finished=PACKING, running={("Packing", "pick")})

    assert marked("current", where) == {"state-Packing", "step-Packing-pick"}
    assert "choice-Shipping-NotShipped--enter-Packing" in marked("visited", where)


def test_of_a_final_states_end_events_only_the_one_reached_is_marked():
    where = progress("Canceled", moves={("Packing", CANCEL)})

    assert marked("current", where) == {"end-Canceled-Packing"}
    assert not [key for key in marked("visited", where) if key.startswith("end-")]


def test_a_stuck_notice_of_a_final_state_shows():
    moves = UNDOING.moves | {("Shipping", SHIPPED)}
    where = progress("Delivered", True, moves=moves, stuck={("Delivered", "thank_customer")})

    assert marked("stuck", where) == {"notice-Delivered-thank_customer", "end-Delivered-Shipping"}


def test_the_xml_colours_what_the_svg_marks():
    root = etree.fromstring(draw("process.bpmn", ORDER, progress=STUCK).encode())

    coloured = root.xpath("//*[@color:border-color]/@bpmnElement", namespaces=root.nsmap)

    assert set(coloured) == marked("visited", STUCK) | marked("stuck", STUCK)


def test_the_statecharts_mark_states_steps_and_moves():
    chart = etree.fromstring(draw("states.svg", ORDER, progress=STUCK).encode())
    mermaid = draw("states.mmd", ORDER, progress=STUCK)

    def titles(mark):
        return {g.findtext("{*}title") for g in chart.xpath(f"//*[contains(@class, '{mark}')]")}

    assert titles("stuck") == {"Shipping"}
    assert titles("visited") == {
        *("Packing", "Unpaid"),
        *("start->Packing", "Packing->Unpaid", "Unpaid->Shipping"),
    }
    assert "class Shipping stuck\n" in mermaid
    assert "class Packing,Unpaid visited\n" in mermaid
    assert "Shipping : ⚠ undo by refund (2 tries)\n" in mermaid
    assert "Shipping : ✗ insure (can fail)\n" in mermaid
    assert "Unpaid --> Shipping : ✓ Pay [is_the_right_sum]\n" in mermaid
    assert "Unpaid --> Canceled : Cancel\n" in mermaid


def test_each_occupied_state_gets_one_badge():
    counts = {"Packing": 3, "Unpaid": 0, "Canceled": 12345, "Retired": 1}

    assert badges(counts) == [("count-Canceled", "12,345 in all"), ("count-Packing", "3")]


@pytest.mark.parametrize("name", MEDIA_TYPES)
def test_a_state_that_is_no_longer_declared_is_ignored(name):
    gone = progress("Retired", True, stuck={("Retired", "rest")})

    assert draw(name, ORDER, progress=gone, counts={"Retired": 1}) == draw(
        name, ORDER, progress=progress("")
    )
