import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def node_modules():
    folder = Path(__file__).parent / "node_modules"
    if not (folder.is_dir() and shutil.which("node")):
        pytest.skip("needs `npm install --no-package-lock` in tests/diagrams")
    return folder


@pytest.fixture
def page():
    """Closed after each test, since Playwright's event loop would get in the way of async tests."""
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_page()
        browser.close()
