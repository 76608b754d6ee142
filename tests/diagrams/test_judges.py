"""The exports before outside judges: the reference checker, bpmnlint and bpmn-js."""

import json
import runpy
import subprocess
from dataclasses import replace

import pytest

from diagrams import draw
from statemachine import Progress
from tests.diagrams.chance import random_process
from tests.diagrams.processes import AWKWARD_TEXTS, ORDER, awkward_process
from tests.diagrams.samples import CLAIM, EXAMPLES, levels, with_refunds
from tripagent.process import TRIP

SEEDS = [
    seed if seed in (1, 3, 7) else pytest.param(seed, marks=pytest.mark.slow) for seed in range(24)
]
OTHERS = [CLAIM, *(example.describe() for example in EXAMPLES.values())]
STUCK = Progress("Started", stuck=frozenset({("Started", "find_flights")}), has_incident=True)

IMPORT = """async xml => {
    const viewer = new BpmnJS({container: document.body});
    return (await viewer.importXML(xml)).warnings.map(warning => warning.message);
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
    for xml in levels("process.bpmn", TRIP.describe(), progress=progress):
        assert findings(xml) == []


@pytest.mark.shared
@pytest.mark.parametrize("process", OTHERS, ids=lambda process: process.name)
def test_the_examples_have_no_finding_and_no_crossing(findings, process):
    for xml in levels("process.bpmn", process):
        assert findings(xml) == []


@pytest.mark.shared
def test_a_trip_with_refunds_has_no_finding(findings):
    for xml in levels("process.bpmn", with_refunds(TRIP.describe())):
        assert findings(xml, but="crossing") == []


@pytest.mark.shared
@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_process_has_no_finding(findings, seed):
    for xml in levels("process.bpmn", random_process(seed)):
        assert findings(xml, but="crossing") == []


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
def test_bpmnlint_has_neither_error_nor_warning_for_the_trip_and_the_examples(lint):
    verdict = lint(*(xml for p in (TRIP.describe(), *OTHERS) for xml in levels("process.bpmn", p)))

    assert (verdict.returncode, verdict.stdout.strip()) == (0, "")


@pytest.mark.npm
def test_bpmnlint_has_no_error_for_other_processes(lint):
    verdict = lint(*(draw("process.bpmn", p) for p in (ORDER, *map(random_process, (1, 3, 7, 9)))))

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

    for process in TRIP.describe(), CLAIM:
        for level in levels("process.bpmn", process):
            assert page.evaluate(IMPORT, level) == []
    assert page.evaluate(IMPORT, draw("process.bpmn", TRIP.describe(), progress=STUCK)) == []
    assert page.evaluate(IMPORT, draw("process.bpmn", awkward_process(AWKWARD_TEXTS[0]))) == []
    assert page.evaluate(IMPORT, xml.replace('targetRef="', 'targetRef="lost', 1)) != []
