from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from lxml import etree

from diagrams import draw
from diagrams.overview.layout import lay_out
from diagrams.overview.parts import overview_of
from diagrams.shared.geometry import Box
from diagrams.shared.marks import COLOURS
from statemachine import Progress
from tests.diagrams.chance import random_process
from tests.diagrams.processes import ORDER
from tests.diagrams.samples import (
    ACCEPT,
    CHECKED,
    CLAIM,
    EXAMPLES,
    WITHDRAW,
    with_parking,
    with_refunds,
)
from tripagent.process import TRIP

REFUNDS = with_refunds(TRIP.describe())
KNOWN = [TRIP.describe(), REFUNDS, CLAIM, ORDER, *(e.describe() for e in EXAMPLES.values())]


def groups(process, **options):
    svg = etree.fromstring(draw("overview.svg", process, **options))
    return {group.get("id"): group for group in svg.findall("{*}g")}


def box_of(group):
    x, y, width, height = (int(group.find("{*}rect").get(k)) for k in ("x", "y", "width", "height"))
    return Box(x, y, x + width, y + height)


def words(group):
    return " ".join(line.text for line in group.iter("{*}tspan"))


def having(name, drawn):
    return {key for key, group in drawn.items() if name in group.get("class").split()}


@pytest.mark.parametrize("process", [TRIP.describe(), replace(TRIP.describe(), phases=())])
def test_the_trips_main_way_is_one_row_from_left_to_right(process):
    way = [f"state-{name}" for name in ("Started", "Found", "Sent", "Booking", "Booked")]
    drawn = groups(process)

    centres = [box_of(drawn[key]).centre for key in way]

    assert centres == sorted(centres)
    assert len({y for _, y in centres}) == 1
    assert having("main", drawn) == {f"{a}--{b}" for a, b in pairwise(["start", *way])}


def test_a_longer_main_way_turns_straight_down_and_runs_back():
    drawn = groups(REFUNDS)
    names = ("Booked", "QuotingRefund", "RefundQuoted", "Refunding", "Refunded")

    booked, *after = (box_of(drawn[f"state-{name}"]) for name in names)

    assert booked.left < after[0].centre[0] < booked.right
    assert after == sorted(after, reverse=True)
    assert len({box.centre[1] for box in after}) == 1


def test_shared_exits_are_drawn_once_from_the_frame():
    into = {
        k: words(g) for k, g in groups(CLAIM).items() if k and k.endswith(("Withdrawn", "Lapsed"))
    }

    assert into == {
        "phase-Assessing--state-Withdrawn": "Withdraw",
        "phase-Assessing--state-Lapsed": "Closing day",
        "state-Withdrawn": "Withdrawn",
        "state-Lapsed": "Lapsed",
    }


def test_a_later_move_of_an_event_names_the_guards_that_set_it_apart():
    drawn = groups(TRIP.describe())

    assert words(drawn["state-Sent--state-Booking"]) == "Book trip"
    assert words(drawn["state-Sent--state-AwaitingApproval"]) == "Book trip, needs approval"
    assert words(drawn["state-Started--state-NoMatch"]) == "Nothing fits"


@pytest.mark.parametrize(
    "process", [*KNOWN, *map(random_process, (1, 3, 7, 9, 13))], ids=lambda process: process.name
)
def test_a_frame_holds_its_own_states_only_and_no_line_runs_through_a_box_or_a_label(process):
    drawing = lay_out(overview_of(process)).drawing
    boxes = {state.name: drawing.shapes[f"state-{state.name}"] for state in process.states}

    for phase in process.phases:
        frame = drawing.shapes[f"phase-{phase.name}"]
        assert all(frame.holds(boxes[name]) for name in phase.states)
        assert not frame.meets_any(box for name, box in boxes.items() if name not in phase.states)
    solids = [*boxes.values(), *drawing.labels.values()]
    assert not any(one.meets_any([other]) for one, other in combinations(solids, 2))
    assert not any(solid.meets_any(drawing.segments()) for solid in solids)


@pytest.mark.parametrize("process", KNOWN, ids=lambda process: process.name)
def test_every_arrow_has_its_label(process):
    drawn = groups(process)

    assert all(words(drawn[key]) for key in having("flow", drawn))


@pytest.mark.parametrize("process", [TRIP.describe(), REFUNDS, with_parking(TRIP.describe())])
def test_no_two_of_the_trips_arrows_cross(process):
    paths = lay_out(overview_of(process)).drawing.paths.values()
    lines = [[Box.spanning(*ends).grown(1) for ends in pairwise(path)] for path in paths]

    assert not any(part.meets_any(other) for one, other in combinations(lines, 2) for part in one)


def test_progress_marks_the_states_and_arrows_passed():
    moves = frozenset({("Checking", CHECKED), ("Offered", ACCEPT)})
    stuck = groups(CLAIM, progress=Progress("Paying", moves, has_incident=True))
    withdrawn = groups(CLAIM, progress=Progress("Withdrawn", frozenset({("Checking", WITHDRAW)})))

    assert having("stuck", stuck) == {"state-Paying"}
    assert having("visited", stuck) == {
        *("start", "start--state-Checking", "state-Checking", "state-Checking--state-Offered"),
        *("state-Offered", "state-Offered--state-Paying"),
    }
    assert having("current", withdrawn) == {"state-Withdrawn"}
    assert "phase-Assessing--state-Withdrawn" in having("visited", withdrawn)


def test_counts_lie_in_their_box_and_the_stuck_are_red():
    counts, stuck = {"Paying": 4, "Closed": 123_456}, {"Paying": 1, "Closed": 2_345, "Lapsed": 0}
    drawn = groups(CLAIM, counts=counts, stuck=stuck)

    assert {key: words(drawn[key]) for key in having("count", drawn)} == {
        "count-Paying": "4",
        "stuck-Paying": "1 stuck",
        "count-Closed": "123k",
        "stuck-Closed": "2k",
    }
    assert drawn["count-Closed"].findtext("{*}title") == "Closed: 123,456"
    for key in having("count", drawn):
        role, state = key.split("-")
        assert box_of(drawn[f"state-{state}"]).holds(box_of(drawn[key]))
        is_red = drawn[key].find("{*}rect").get("fill") == COLOURS["stuck"].stroke
        assert is_red == (role == "stuck")


def test_it_has_its_own_white_paper_for_a_dark_page():
    svg = etree.fromstring(draw("overview.svg", ORDER))
    paper = svg.find("{*}rect")

    assert svg.get("viewBox") == f"0 0 {paper.get('width')} {paper.get('height')}"
    assert paper.get("fill") == "#ffffff"
    assert svg.xpath("//@style | //@href | //*[local-name() = 'style']") == []
