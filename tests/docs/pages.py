"""The manual's pages, and the code and prose in them."""

import re
from pathlib import Path
from textwrap import dedent

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
_FENCED = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def blocks(text):
    """The language and the code of each fenced block."""
    return [(language, dedent(code)) for language, code in _FENCED.findall(text)]


def prose(text):
    return _FENCED.sub("", text)


def spans(text):
    """The code between single backticks."""
    return re.findall(r"`([^`]+)`", prose(text))
