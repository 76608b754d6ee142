"""The exports before outside judges: the reference checker, bpmnlint, bpmn-js and a browser."""

import json
import runpy
import subprocess
from dataclasses import replace

import pytest

from diagrams import draw
from statemachine import Progress
from tests.diagrams.processes import AWKWARD_TEXTS, ORDER, awkward_process, random_process
from tripagent.process import TRIP

SEEDS = [seed if seed < 4 else pytest.param(seed, marks=pytest.mark.slow) for seed in range(24)]
STUCK = Progress("Started", stuck=frozenset({("Started", "find_flights")}), has_incident=True)

IMPORT = """async xml => {
    const viewer = new BpmnJS({container: document.body});
    return (await viewer.importXML(xml)).warnings.map(warning => warning.message);
}"""
TEXTS_THAT_COLLIDE = """() => {
    const boxes = [...document.querySelectorAll("text")].map(t => [t, t.getBoundingClientRect()]);
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes
        .filter(([text, box]) => boxes.some(([other, its]) => other !== text && meet(box, its)))
        .map(([text]) => text.textContent);
}"""


@pytest.fixture
def findings(shared, tmp_path):
    check = runpy.run_path(shared / "checks" / "check_bpmn.py")["check"]

    def findings(xml, *, but=None):
        (tmp_path / "process.bpmn").write_text(xml, encoding="utf-8")
        return [found for found in check(str(tmp_path / "process.bpmn")) if found[0] != but]

    return findings


@pytest.fixture
def lint(node_modules, tmp_path):
    (tmp_path / ".bpmnlintrc").write_text(json.dumps({"extends": "bpmnlint:recommended"}))

    def lint(*documents):
        names = [f"{index}.bpmn" for index in range(len(documents))]
        for name, xml in zip(names, documents, strict=True):
            (tmp_path / name).write_text(xml, encoding="utf-8")
        command = ["node", node_modules / "bpmnlint" / "bin" / "bpmnlint.js", *names]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return lint


@pytest.mark.shared
@pytest.mark.parametrize("progress", [None, STUCK])
def test_the_trip_has_no_finding_and_no_crossing(findings, progress):
    assert findings(draw("process.bpmn", TRIP.describe(), progress=progress)) == []


@pytest.mark.shared
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_process_has_no_finding(findings, seed):
    assert findings(draw("process.bpmn", random_process(seed)), but="crossing") == []


@pytest.mark.shared
@pytest.mark.parametrize("text", AWKWARD_TEXTS)
def test_awkward_names_cause_no_finding(findings, text):
    assert findings(draw("process.bpmn", awkward_process(text)), but="crossing") == []


@pytest.mark.shared
def test_a_process_that_ends_at_once_has_no_finding(findings):
    start = replace(ORDER.start, target="Delivered")
    process = replace(ORDER, start=start, states=ORDER.states[3:4])

    assert findings(draw("process.bpmn", process)) == []


@pytest.mark.npm
def test_bpmnlint_has_neither_error_nor_warning_for_the_trip(lint):
    verdict = lint(draw("process.bpmn", TRIP.describe()))

    assert (verdict.returncode, verdict.stdout.strip()) == (0, "")


@pytest.mark.npm
def test_bpmnlint_has_no_error_for_other_processes(lint):
    verdict = lint(*(draw("process.bpmn", p) for p in (ORDER, *map(random_process, range(4)))))

    assert verdict.returncode == 0, verdict.stdout


@pytest.mark.npm
def test_bpmnlint_objects_to_a_task_without_a_name(lint):
    verdict = lint(draw("process.bpmn", ORDER).replace(' name="Pick"', ""))

    assert "label-required" in verdict.stdout


@pytest.mark.npm
@pytest.mark.browser
def test_bpmn_js_imports_the_trip_without_warnings(node_modules, page):
    page.add_script_tag(path=node_modules / "bpmn-js" / "dist" / "bpmn-viewer.production.min.js")
    xml = draw("process.bpmn", TRIP.describe())

    assert page.evaluate(IMPORT, xml) == []
    assert page.evaluate(IMPORT, draw("process.bpmn", TRIP.describe(), progress=STUCK)) == []
    assert page.evaluate(IMPORT, draw("process.bpmn", awkward_process(AWKWARD_TEXTS[0]))) == []
    assert page.evaluate(IMPORT, xml.replace('targetRef="', 'targetRef="lost', 1)) != []


@pytest.mark.browser
def test_no_two_texts_meet_in_a_browser(page):
    counts = {state.name: 100_000 for state in TRIP.describe().states}
    page.set_content(draw("process.svg", TRIP.describe(), counts=counts))

    assert page.locator("text").count() > 50
    assert page.evaluate(TEXTS_THAT_COLLIDE) == []
