import re
from pathlib import Path

import pytest

from examples import print_run, print_shop

ROOT = Path(__file__).parents[2]


async def test_the_example_runs(tmp_path, capsys):
    await print_shop.main(tmp_path / "shop.db")
    assert capsys.readouterr().out.splitlines() == [
        "That comes to 24 cents.",
        "Printed(receipt='receipt for 24 cents')",
    ]


async def test_the_larger_example_runs(tmp_path, capsys):
    await print_run.main(tmp_path / "works.db")
    assert "['Almanac', 'Atlas', 'Diary']" in capsys.readouterr().out.splitlines()


@pytest.mark.parametrize("page", ["engine.md", "larger-processes.md"])
def test_the_manual_quotes_the_examples_as_they_are(page):
    manual = (ROOT / "docs" / page).read_text("utf-8")
    excerpts = re.findall(r"```python\n(.*?)\n```", manual, re.DOTALL)
    examples = [path.read_text("utf-8") for path in (ROOT / "examples").glob("*.py")]
    assert excerpts
    for excerpt in excerpts:
        assert any(excerpt in example for example in examples), excerpt
