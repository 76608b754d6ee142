"""What docs/development.md says of `--skip-nothing`, with which .ci/run calls pytest."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.docs.pages import ROOT

SAMPLE = """
import pytest

def test_against_the_reference(shared): pass
def test_of_something_else(): pytest.skip("needs a program")
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("has_shared", "outcome"), [(True, "1 failed, 1 passed"), (False, "1 failed, 1 skipped")]
)
def test_only_a_skip_for_want_of_shared_is_allowed_and_it_is_named(tmp_path, has_shared, outcome):
    folder = tmp_path / "clone" / "checks"
    folder.mkdir(parents=True)
    shutil.copy(ROOT / "tests/conftest.py", folder)
    (folder / "test_sample.py").write_text(SAMPLE)
    if has_shared:
        (tmp_path / "shared").mkdir()
    report = subprocess.run(
        [sys.executable, "-m", "pytest", "--skip-nothing"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
        timeout=120,
    ).stdout
    assert outcome in report
    assert "FAILED test_sample.py::test_of_something_else" in report
    assert ("1 of test_sample.py::test_against_the_reference" in report) != has_shared
