"""Phases, and all else that a declaration can have, in every format."""

import re
from dataclasses import replace

import pygraphviz
import pytest
from lxml import etree

from diagrams import MEDIA_TYPES, UnknownDiagram, draw
from statemachine import Progress
from tests.diagrams.chance import random_process
from tests.diagrams.processes import ORDER
from tests.diagrams.samples import ACCEPT, ADD_NOTE, CHECKED, CLAIM, PAID, WITHDRAW, with_refunds
from tripagent.process import TRIP

FULL = [name for name in MEDIA_TYPES if name != "overview.svg"]
AT_A_GLANCE = {
    "phase": "assessing",
    "staying": "addnote",
    "timer": "warnmanager",
    "items": "payees",
    "lane": "bank",
    "the lane's share": "2workers",
    "projection": "payouts",
}
IN_FULL = {
    "settled state": "settled",
    "the timer's time": "nextmorning",
    "the timer's event": "ratechanged",
    "notice on a move": "sendreceipt",
    "notice on a shared move": "confirmwithdrawal",
    "notice on a move that stays": "thankfornote",
    "cap": "3atonce",
    "undo of items": "recall",
}


def letters(name, process=CLAIM, **options):
    """All that a reader sees, run together."""
    drawn = draw(name, process, **options)
    if name.endswith(".svg"):
        drawn = "".join(etree.fromstring(drawn.encode()).xpath("//*[local-name()='text']//text()"))
    return re.sub(r"[\W_]", "", drawn).lower()


def marks(process, progress=None, **options):
    svg = etree.fromstring(draw("process.svg", process, progress=progress, **options))
    return {g.get("id"): set(g.get("class", "").split()) for g in svg.iterfind(".//{*}g[@id]")}


@pytest.mark.parametrize("name", MEDIA_TYPES)
def test_every_format_shows_every_concept(name):
    wanted, shown = AT_A_GLANCE | (IN_FULL if name in FULL else {}), letters(name)

    assert [concept for concept, word in wanted.items() if word not in shown] == []


@pytest.mark.parametrize("name", FULL)
def test_a_phase_has_its_own_steps_and_shared_moves_and_only_names_its_neighbours(name):
    assessing, settling = (letters(name, phase=phase.name) for phase in CLAIM.phases)

    assert [word in assessing for word in ("readform", "withdraw", "paying")] == [True] * 3
    assert [word in assessing for word in ("recall", "bank")] == [False] * 2
    assert [word in settling for word in ("recall", "bank", "offered")] == [True] * 3
    assert [word in settling for word in ("readform", "withdraw")] == [False] * 2


def test_the_overview_of_a_phase_is_its_bpmn():
    assert draw("overview.svg", CLAIM, phase="Settling") == draw(
        "process.svg", CLAIM, phase="Settling"
    )


def test_only_the_whole_is_executable():
    assert 'isExecutable="true"' in draw("process.bpmn", CLAIM)
    assert 'isExecutable="false"' in draw("process.bpmn", CLAIM, phase="Settling")


def test_an_unknown_phase_is_refused_with_the_choices():
    with pytest.raises(
        UnknownDiagram, match="no phase 'Paying'; choose one of Assessing, Settling"
    ):
        draw("process.svg", CLAIM, phase="Paying")
    with pytest.raises(UnknownDiagram, match="it has none"):
        draw("states.dot", ORDER, phase="")


def test_a_shared_move_is_drawn_once():
    edges = pygraphviz.AGraph(string=draw("states.dot", CLAIM)).in_edges("Withdrawn")

    assert len(edges) == 1
    assert draw("states.mmd", CLAIM).count("--> Withdrawn") == 1
    for phase in None, "Assessing":
        assert draw("process.bpmn", CLAIM, phase=phase).count('messageRef="message-Withdraw"') == 1


def test_one_that_can_be_refused_is_drawn_at_each_state_of_the_bpmn():
    def guarded(part):
        moves = (replace(m, guards=("may",)) if m == WITHDRAW else m for m in part.moves)
        return replace(part, moves=tuple(moves))

    states, phases = (tuple(map(guarded, parts)) for parts in (CLAIM.states, CLAIM.phases))

    xml = draw("process.bpmn", replace(CLAIM, states=states, phases=phases))

    assert xml.count('messageRef="message-Withdraw"') == 2


@pytest.mark.parametrize("process", [TRIP.describe(), with_refunds(TRIP.describe())])
def test_grouping_states_into_phases_loses_no_id_of_a_state_step_event_or_end(process):
    ungrouped = marks(replace(process, phases=()))

    kept = {key for key in ungrouped if re.fullmatch(r"(state|step|on|end|notice)(-\w+)+", key)}

    assert {"on-Sent-CancelTrip", "end-Expired-NoMatch", "end-Booked-Booking"} <= kept
    assert kept - marks(process).keys() == set()


def test_of_a_shared_moves_ids_that_of_the_state_left_is_marked():
    marked = marks(CLAIM, Progress("Withdrawn", frozenset({("Checking", WITHDRAW)})))

    assert marked["on-Assessing-Withdraw"] == {"event", "visited"}
    assert (marked["on-Checking-Withdraw"], marked["on-Offered-Withdraw"]) == ({"visited"}, set())
    assert (marked["end-Withdrawn-Checking"], marked["end-Withdrawn-Offered"]) == (
        {"current"},
        set(),
    )


def test_timers_staying_and_the_notices_of_moves_are_marked():
    where = Progress(
        "Closed",
        frozenset(
            {("Checking", CHECKED), ("Offered", ADD_NOTE), ("Offered", ACCEPT), ("Paying", PAID)}
        ),
        finished=frozenset({("Offered", "look_up_rate"), ("Offered", "thank_for_note")}),
        stuck=frozenset({("Closed", "send_receipt")}),
        has_incident=True,
    )

    marked = marks(CLAIM, where)

    for key in "due-Offered-look_up_rate", "on-Offered-AddNote", "notice-Offered-thank_for_note":
        assert "visited" in marked[key]
    assert "visited" not in marked["due-Checking-warn_manager"] | marked["on-Checking-Hurry"]
    assert "stuck" in marked["notice-Closed-send_receipt"] & marked["state-Closed"]
    assert "Offered : ✓ stays on AddNote" in draw("states.mmd", CLAIM, progress=where)


def test_the_random_processes_use_every_concept():
    processes = [random_process(seed) for seed in range(24)]
    states = [state for process in processes for state in process.states]
    steps = [step for state in states for stage in state.stages for step in stage if step.for_each]
    phases = [phase for process in processes for phase in process.phases]

    assert any(process.lanes and process.projections for process in processes)
    assert any(phase.deadline and len(phase.moves) > 1 for phase in phases)
    assert any(state.settled and state.moves for state in states)
    assert {timer.repeats for state in states for timer in state.timers} == {True, False}
    assert {m.stays for state in states for m in state.moves if m.notices} == {True, False}
    assert {step.at_once for step in steps if step.can_fail and step.undo} == {1, 3}
