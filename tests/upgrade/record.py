"""Records a release with its own code: `.ci/postgres python -m tests.upgrade.record COMMIT`.

It unpacks the commit into a temporary folder, and runs this folder's recording modules there.
They write to `release/`, so that the tests need no git history. No file there is written twice.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests import databases
from tests.upgrade.scripts import restore, script_of, write_once

HERE = Path(__file__).parent
RELEASE = HERE / "release"
RECORDING = ("orders.py", "record.py", "scripts.py", "surface.py", "trips.py")
PROSE = {"description", "examples", "summary", "tags", "title"}


def record(commit):
    RELEASE.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as name:
        tree = Path(name)
        archive = subprocess.check_output(["git", "archive", commit], cwd=HERE.parents[1])
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        there = tree / "tests/upgrade"
        for module in RECORDING:
            shutil.copy(HERE / module, there)
        (there / "release").mkdir()
        shutil.copy(tree / "examples/print_shop.py", there / "release")
        script = "from tests.upgrade.record import record_this_tree; record_this_tree()"
        environment = os.environ | {"PYTHONPATH": name}
        subprocess.run([sys.executable, "-c", script], cwd=tree, env=environment, check=True)
        for recorded in (there / "release").glob("*.*"):
            with (RELEASE / recorded.name).open("xb") as file:
                file.write(recorded.read_bytes())


def _without_prose(value, *, are_names=False):
    if isinstance(value, list):
        return [_without_prose(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: _without_prose(item, are_names=key == "properties" and not are_names)
        for key, item in value.items()
        if are_names or key not in PROSE
    }


@contextmanager
def _empty(kind):
    with tempfile.TemporaryDirectory() as folder:
        if kind == "sqlite":
            yield f"sqlite:///{folder}/trips.db", Path(folder)
        else:
            with databases.scratch_postgres(os.environ["TEST_POSTGRES_URL"]) as url:
                yield url, Path(folder)


def record_this_tree():
    from tests.upgrade import dump, orders, trips

    surface = json.loads(subprocess.check_output([sys.executable, "-m", "tests.upgrade.surface"]))
    lines = [
        f"{json.dumps(name)}: {json.dumps(facts)}" for name, facts in surface["subjects"].items()
    ]
    (RELEASE / "surface.json").write_text("{\n" + ",\n".join(lines) + "\n}\n")
    write_once(RELEASE / "openapi.json.gz", json.dumps(_without_prose(surface["openapi"])))
    for kind in ("sqlite", "postgres"):
        with _empty(kind) as (url, folder):
            restore(dump.DUMPS, "0.1.0", url)
            seen = {"answers": asyncio.run(trips.answers(url, folder))}
            seen["mail"] = asyncio.run(trips.mail_that_leaves(url, folder))
            write_once(RELEASE / f"trips.{kind}.json.gz", json.dumps(seen))
        with _empty(kind) as (url, _):
            asyncio.run(orders.take_orders(url))
            write_once(RELEASE / f"orders.{kind}.sql.gz", script_of(url))


if __name__ == "__main__":
    record(*sys.argv[1:])
