import runpy
from collections import Counter

import pytest

from tests.tripagent.reading.scoring import CORPUS, answer, cases, verdict


@pytest.mark.parametrize("path", CORPUS, ids=lambda path: path.stem)
def test_each_request_is_read_as_labelled_or_is_a_known_miss(path):
    labelled = cases(path)
    verdicts = {case["text"]: verdict(case, answer(case)) for case in labelled}
    assert verdicts == {case["text"]: case.get("known", "right") for case in labelled}


def test_the_language_of_each_request_is_detected():
    misjudged = [it["text"] for it in cases(*CORPUS) if answer(it).criteria.language != it["lang"]]
    assert misjudged == []


@pytest.mark.shared
@pytest.mark.parametrize("name", ["public", "written"])
def test_the_reference_requests_score_95_percent_right_and_1_percent_wrong(shared, name):
    faults = runpy.run_path(str(shared / "checks" / "score_requests.py"))["faults"]
    scores = Counter(
        max(
            (kind for kind, _ in faults(case, answer(case).model_dump(mode="json"))),
            default="right",
        )
        for case in cases(shared / "requests" / f"{name}.jsonl")
    )
    assert scores["right"] >= 0.95 * scores.total()
    assert scores["wrong"] <= 0.01 * scores.total()
