"""Every link, anchor, source path and module that the manual names exists."""

import re
from functools import cache
from pathlib import PurePosixPath

import pytest

from tests.docs.pages import PAGES, ROOT, blocks, prose, spans

FOLDERS = ("api", "diagrams", "docs", "examples", "statemachine", "tests", "tripagent", ".ci")
_FROM_THE_ROOT = re.compile(rf"(?<![\w./-])(?:{'|'.join(map(re.escape, FOLDERS))})/[\w./*-]*")
_FILE_NAME = re.compile(r"[\w/*-]+\.(?:py|toml)")
_MODULE = re.compile(r"python -m ((?:tests|tripagent)(?:\.[a-z_]+)+)")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def dead_links(page):
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page.read_text("utf-8"))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield link


@cache
def sources():
    found = [*ROOT.glob("*.*"), *(path for name in FOLDERS for path in (ROOT / name).rglob("*.*"))]
    return [PurePosixPath(path.relative_to(ROOT).as_posix()) for path in found]


def dead_paths(text):
    for code in (*spans(text), *(code for _, code in blocks(text))):
        for path in _FROM_THE_ROOT.findall(code):
            if not any(ROOT.glob(path.rstrip("./"))):
                yield path
        if _FILE_NAME.fullmatch(code) and not any(path.match(code) for path in sources()):
            yield code
        for module in _MODULE.findall(code):
            path = ROOT / module.replace(".", "/")
            if not (path.is_dir() or path.with_suffix(".py").exists()):
                yield module


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_and_path_leads_somewhere(page):
    assert [*dead_links(page), *dead_paths(page.read_text("utf-8"))] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in readme] == []


def test_dead_links_and_paths_are_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("## It's here\n[a](#its-here) [b](page.md#gone) [c](gone.md) [d](https://x)")
    assert list(dead_links(page)) == ["page.md#gone", "gone.md"]
    text = "`api/app.py` `api/gone/` `wiring.py` `gone.py`\n```sh\npython -m tests.gone\n```"
    assert list(dead_paths(text)) == ["api/gone/", "gone.py", "tests.gone"]
