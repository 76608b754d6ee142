import os
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import settings

from tests import databases
from tests.fakes.duffel import FakeDuffel
from tests.fakes.liteapi import FakeLiteApi

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

NO_SHARED = "needs the reference material in ../shared"


@pytest.fixture(scope="session")
def shared():
    """The reference material beside the checkout. Mark a test that uses it as `shared`."""
    folder = Path(__file__).parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(NO_SHARED)
    return folder


@pytest.fixture(scope="session")
def _own_postgres():
    if not (server := os.environ.get("TEST_POSTGRES_URL")):
        pytest.skip("needs PostgreSQL: set TEST_POSTGRES_URL, or run under .ci/postgres")
    with databases.scratch_postgres(server) as url:
        yield url


@pytest.fixture
def postgres_url(_own_postgres):
    """An empty PostgreSQL database. Mark a test that uses it as `postgres`."""
    databases.sql(_own_postgres, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return _own_postgres


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return f"sqlite:///{tmp_path / 'trips.db'}"


@pytest.fixture
def airline(clock):
    with FakeDuffel(clock).serving() as fake:
        yield fake


@pytest.fixture
def hotels(clock):
    with FakeLiteApi(clock).serving() as fake:
        yield fake


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="run the long tests too")
    parser.addoption(
        "--skip-nothing",
        action="store_true",
        help="as --slow, and a skip fails unless it is for want of ../shared",
    )


def pytest_collection_modifyitems(config, items):
    if not (config.getoption("slow") or config.getoption("skip_nothing")):
        for item in items:
            if item.get_closest_marker("slow"):
                item.add_marker(pytest.mark.skip(reason="takes long: pass --slow"))


def _reason(report):
    return report.longrepr[2].removeprefix("Skipped: ")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    # The reference material is not part of the project, so no clone can be blamed for lacking it.
    if report.skipped and item.config.getoption("skip_nothing") and _reason(report) != NO_SHARED:
        report.outcome, report.longrepr = "failed", report.longrepr[2]
    return report


def pytest_terminal_summary(terminalreporter):
    """One line for each reason to skip, where pytest would give one for each test."""
    skipped = terminalreporter.stats.get("skipped", [])
    for reason, count in Counter(map(_reason, skipped)).most_common():
        terminalreporter.write_line(f"{count:4} skipped: {reason}")
    if terminalreporter.config.getoption("skip_nothing"):
        for test, count in sorted(Counter(r.nodeid.partition("[")[0] for r in skipped).items()):
            terminalreporter.write_line(f"{count:8} of {test}")
