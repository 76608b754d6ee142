"""`statemachine` beside LangGraph and DBOS: `.ci/postgres python -m tests.benchmarks.engines`.

The engines take turns, each on a new database and on uvloop. All sync every commit to disk.
Every trip's result is checked, and so is that each step ran once. Needs the group `bench`.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from importlib.metadata import version
from statistics import median

import uvloop

from tests.benchmarks import service
from tests.databases import scratch_postgres

FIVE, ONE = "tripagent, five options", "tripagent, one option"
CATALOG_ROWS = {FIVE: (40, 20), ONE: (4, 2)}  # flights and stays
PEERS = ("langgraph", "dbos")
ENTRANTS = [
    ("statemachine", "SQLite"),
    ("langgraph", "SQLite"),
    (FIVE, "SQLite"),
    (ONE, "SQLite"),
    ("dbos", "SQLite"),
    ("statemachine", "PostgreSQL"),
    ("dbos", "PostgreSQL"),
    (FIVE, "PostgreSQL"),
]
_PEER_SETTINGS = ("LANGSMITH", "LANGCHAIN", "DBOS", "OTEL")  # these could switch telemetry on


@contextmanager
def new_database(kind):
    if kind == "PostgreSQL":
        with scratch_postgres(os.environ["TEST_POSTGRES_URL"]) as url:
            yield url
    else:
        with tempfile.TemporaryDirectory() as folder:
            yield f"sqlite:///{folder}/workload.db"


def run_heat(engine, kind, seconds):
    if engine in CATALOG_ROWS:
        return uvloop.run(service.heat(kind, seconds, CATALOG_ROWS[engine]))
    quiet = {name: text for name, text in os.environ.items() if not name.startswith(_PEER_SETTINGS)}
    with new_database(kind) as url:
        command = [sys.executable, "-m", f"{__package__}.heat", engine, url, str(seconds)]
        output = subprocess.check_output(command, env=quiet | {"LANGSMITH_TRACING": "false"})
    return json.loads(output.splitlines()[-1])


def report(heats):
    rate = {entrant: median(heat["rate"] for heat in its) for entrant, its in heats.items()}
    print("| Engine | Database | Trips/s (range) | Its process's CPU per trip | Median trip |")
    print("|---|---|---|---|---|")
    for (engine, kind), its in heats.items():
        name = f"{engine} {version(engine)}" if engine in PEERS else engine
        rates = [heat["rate"] for heat in its]
        cpu, took = (median(heat[figure] for heat in its) for figure in ("cpu_ms", "median_ms"))
        spread = f"{rate[engine, kind]:.0f} ({min(rates):.0f} to {max(rates):.0f})"
        print(f"| {name} | {kind} | {spread} | {cpu:.1f} ms | {took:.0f} ms |")
    fastest_peer = max(value for (engine, _), value in rate.items() if engine in PEERS)
    print(f"\nSQLite: {rate['statemachine', 'SQLite'] / fastest_peer:.1f} times the fastest peer")
    for product in CATALOG_ROWS:
        ratio = rate[product, "SQLite"] / rate["langgraph", "SQLite"]
        print(f"{product}: {ratio:.2f} times LangGraph on the workload")
    if ("dbos", "PostgreSQL") in rate:
        ratio = rate["statemachine", "PostgreSQL"] / rate["dbos", "PostgreSQL"]
        print(f"PostgreSQL: {ratio:.1f} times DBOS")
    else:
        print("PostgreSQL was left out: TEST_POSTGRES_URL is not set")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=6, help="the length of a turn")
    options = parser.parse_args()
    has_postgres = bool(os.environ.get("TEST_POSTGRES_URL"))
    heats = {entrant: [] for entrant in ENTRANTS if has_postgres or entrant[1] == "SQLite"}
    for _ in range(options.rounds):
        for (engine, kind), its in heats.items():
            its.append(run_heat(engine, kind, options.seconds))
            print(f"{engine} on {kind}: {its[-1]['rate']:.0f} trips/s", file=sys.stderr)
    report(heats)


if __name__ == "__main__":
    main()
