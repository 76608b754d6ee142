"""Text is large enough where it is shown, and nothing covers it."""

import pytest
from lxml import etree

from diagrams import draw
from tests.diagrams.chance import random_process
from tests.diagrams.processes import AWKWARD_TEXTS, ORDER, awkward_process
from tests.diagrams.samples import CLAIM, EXAMPLES, levels, with_refunds
from tripagent.process import TRIP

KNOWN = {
    "trip": TRIP.describe(),
    "trip with refunds": with_refunds(TRIP.describe()),
    "claim": CLAIM,
    "order": ORDER,
    **{name: example.describe() for name, example in EXAMPLES.items()},
}
QUICK_SEEDS = (1, 3, 7, 9)
RANDOM = [
    pytest.param(random_process(seed), marks=() if seed in QUICK_SEEDS else pytest.mark.slow)
    for seed in range(24)
]

COVERED = """() => {
    const all = selector => [...document.querySelectorAll(selector)];
    const meet = (a, b) =>
        Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
        Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const page = document.querySelector("svg").getBoundingClientRect();
    const isOff = box =>
        box.left < page.left || box.right > page.right ||
        box.top < page.top || box.bottom > page.bottom;
    const boxes = all("text:not(.count text), .count rect")
        .map(one => [one, one.getBoundingClientRect()]);
    const covered = boxes.filter(
        ([one, box]) => isOff(box) || boxes.some(([other, its]) => other !== one && meet(box, its))
    );
    const spilling = all(".state text").filter(text => {
        const [box, own] = [text, text.parentNode.querySelector(".outline")].map(e => e.getBBox());
        return box.x < own.x || box.x + box.width > own.x + own.width;
    });
    return [...covered.map(([one]) => one), ...spilling].map(one => one.parentNode.id);
}"""


def smallest_text(svg, shown_width):
    """In pixels, with the picture scaled to that width."""
    root = etree.fromstring(svg)
    assert root.xpath("//@transform[contains(., 'scale')]") == []
    scale = shown_width / int(root.get("viewBox").split()[2])
    return scale * min(int(text.get("font-size")) for text in root.iter("{*}text"))


def crowded(process, number):
    everywhere = {state.name: number for state in process.states}
    return {"counts": everywhere, "stuck": everywhere}


@pytest.mark.parametrize("process", [*KNOWN.values(), *RANDOM], ids=lambda process: process.name)
def test_text_has_11_px_in_the_overview_at_830_and_in_a_phase_at_1300(process):
    overview, *phases = levels("overview.svg", process, **crowded(process, 7))

    assert smallest_text(overview, 830) >= 11
    for phase in phases:
        assert smallest_text(phase, 1300) >= 11


def test_the_whole_process_would_be_too_small_at_that_width():
    assert smallest_text(draw("process.svg", TRIP.describe()), 1300) < 11


@pytest.mark.browser
def test_no_text_or_count_covers_another_or_leaves_the_picture(page):
    for name, process in KNOWN.items():
        for number in 3, 123_456:
            options = crowded(process, number)
            whole = draw("process.svg", process, **options)
            for svg in whole, *levels("overview.svg", process, **options):
                page.set_content(svg)

                assert page.locator(".stuck-count").count() > 0
                assert page.evaluate(COVERED) == [], name


@pytest.mark.browser
def test_nor_in_the_overview_of_random_processes_and_awkward_names(page):
    for process in *map(random_process, QUICK_SEEDS), *map(awkward_process, AWKWARD_TEXTS):
        page.set_content(draw("overview.svg", process, **crowded(process, 1234)))

        assert page.evaluate(COVERED) == [], process.name


@pytest.mark.browser
def test_a_count_on_a_label_is_found_out(page):
    page.set_content(draw("overview.svg", ORDER, counts={"Unpaid": 3}))
    page.evaluate("document.querySelector('.count').setAttribute('transform', 'translate(0 -16)')")

    assert page.evaluate(COVERED) == ["state-Unpaid", "count-Unpaid"]
