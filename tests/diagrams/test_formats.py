import html
import os
import re
import subprocess
import sys
from itertools import combinations
from pathlib import Path

import pygraphviz
import pytest
from lxml import etree
from SpiffWorkflow.bpmn.parser.BpmnParser import XSD_PATH

from diagrams import MEDIA_TYPES, draw
from tests.diagrams.chance import random_process
from tests.diagrams.processes import AWKWARD_TEXTS, ORDER, awkward_process
from tests.diagrams.samples import CLAIM
from tripagent.process import TRIP

ROOT = Path(__file__).parents[2]
PRINT_ALL = """
import diagrams
from tests.diagrams.chance import random_process
from tests.diagrams.samples import CLAIM
for process in CLAIM, random_process(9):
    for name in diagrams.MEDIA_TYPES:
        print(diagrams.draw(name, process))
"""


def parsed(name, process, **options):
    return etree.fromstring(draw(name, process, **options).encode())


def texts(svg):
    return [" ".join("".join(text.itertext()).split()) for text in svg.iter("{*}text")]


def corners(bounds):
    x, y, width, height = (int(bounds.get(key)) for key in ("x", "y", "width", "height"))
    return x, y, x + width, y + height


PICTURES = {
    "overview.svg": ("overview.svg", None),
    "process.svg": ("process.svg", None),
    **{f"{p.name.lower()}.svg": ("process.svg", p.name) for p in TRIP.describe().phases},
}


@pytest.mark.parametrize("file", PICTURES)
def test_the_manuals_picture_is_not_stale(file):
    name, phase = PICTURES[file]
    stored = (ROOT / "docs" / file).read_text(encoding="utf-8")

    is_fresh = stored == draw(name, TRIP.describe(), phase=phase)

    assert is_fresh, "run: make pictures"
    command = f"diagram {name}{f' --phase {phase}' if phase else ''} > docs/{file}\n"
    assert command in (ROOT / "Makefile").read_text(encoding="utf-8")


def test_the_manuals_statechart_is_not_stale():
    """Only the words are compared, since Graphviz's coordinates depend on the machine's fonts."""
    stored = etree.parse(ROOT / "docs" / "states.svg")

    is_fresh = sorted(texts(stored)) == sorted(texts(parsed("states.svg", TRIP.describe())))

    assert is_fresh, "run: make pictures"


def test_another_run_with_no_dot_on_the_path_gives_the_same_bytes(tmp_path):
    environment = {**os.environ, "PATH": str(tmp_path), "PYTHONHASHSEED": "7", "PYTHONUTF8": "1"}

    printed = subprocess.check_output([sys.executable, "-c", PRINT_ALL], cwd=ROOT, env=environment)

    here = [draw(name, process) for process in (CLAIM, random_process(9)) for name in MEDIA_TYPES]
    assert printed.decode() == "\n".join(here) + "\n"


def test_an_unknown_name_is_refused_with_the_choices():
    with pytest.raises(
        ValueError, match=r"'process\.png'; choose one of overview\.svg, process\.bpmn, "
    ):
        draw("process.png", ORDER)


@pytest.mark.parametrize("name", [name for name in MEDIA_TYPES if name != "overview.svg"])
def test_every_full_format_shows_states_signals_guards_steps_undo_and_deadlines(name):
    drawn = draw(name, ORDER)
    shown = "".join(texts(parsed(name, ORDER))) if name.endswith(".svg") else drawn

    for word in ("unpaid", "cancel", "istherightsum", "printlabel", "refund", "duedate"):
        assert word in re.sub(r"[\W_]", "", shown).lower()


def test_the_dot_has_one_edge_for_each_move():
    edges = pygraphviz.AGraph(string=draw("states.dot", ORDER)).edges()

    moves = [(state.name, move.target) for state in ORDER.states for move in state.moves]
    assert sorted(map(tuple, edges)) == sorted([("start", "Packing"), *moves])


@pytest.mark.parametrize("seed", range(4))
def test_the_xml_is_valid_and_no_two_shapes_or_labels_of_the_top_level_overlap(seed):
    root = parsed("process.bpmn", random_process(seed))
    top_level = {e.get("id") for e in root.find("{*}process") if not e.get("attachedToRef")}
    drawn = [e for e in root.find(".//{*}BPMNPlane") if e.get("bpmnElement") in top_level]
    boxes = [corners(bounds) for element in drawn for bounds in element.iter("{*}Bounds")]

    etree.XMLSchema(file=XSD_PATH).assertValid(root)
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_the_happy_path_keeps_to_one_row_from_left_to_right():
    root = parsed("process.bpmn", ORDER)
    path = ["start-PlaceOrder", "step-Packing-pick", "state-Unpaid", "end-Delivered-Shipping"]

    boxes = [corners(root.find(f".//*[@bpmnElement='{key}']/{{*}}Bounds")) for key in path]

    assert len({top + bottom for _, top, _, bottom in boxes}) == 1
    assert boxes == sorted(boxes)


def test_the_svg_has_the_xmls_elements_at_the_xmls_coordinates():
    xml, svg = parsed("process.bpmn", ORDER), parsed("process.svg", ORDER)
    drawn = {element.get("bpmnElement"): element for element in xml.find(".//{*}BPMNPlane")}
    groups = {group.get("id"): group for group in svg.findall("{*}g")}

    assert groups.keys() == drawn.keys()
    for key in ("state-Shipping", "step-Shipping-charge"):
        assert corners(groups[key].find("{*}rect")) == corners(drawn[key].find("{*}Bounds"))


def test_the_svg_stands_alone_and_needs_no_inline_style():
    svg = parsed("process.svg", ORDER, counts={"Unpaid": 2})

    assert svg.get("viewBox") == f"0 0 {svg.get('width')} {svg.get('height')}"
    assert svg.findtext("{*}title") == "Order process"
    assert svg.xpath("//@style | //@href | //*[local-name() = 'style']") == []


@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_names_stay_text(text):
    process = awkward_process(text)
    visible = " ".join(re.sub(r"[\x00-\x1f]", " ", text).split())

    etree.XMLSchema(file=XSD_PATH).assertValid(parsed("process.bpmn", process))
    for name, phase in ("process.svg", None), ("process.svg", text), ("overview.svg", None):
        assert parsed(name, process, phase=phase).find(".//{*}script") is None
    chart = parsed("states.svg", process)
    assert visible in texts(chart)
    assert len(chart.xpath("//*[starts-with(@class, 'node')]")) == 4
    mermaid = draw("states.mmd", process)
    assert mermaid.count("-->") == 6
    assert not re.search(r"<|%%|direction LR", mermaid)
    titles = re.findall(r'^ +state "([^"]*)" as \w+$', mermaid, re.MULTILINE)
    assert " ".join(html.unescape(titles[1].replace("#", "&#")).split()) == visible
