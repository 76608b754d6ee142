import argparse
import asyncio
import shutil
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

from tests.crash.cluster import own_cluster
from tests.crash.ordeal import Ordeal, Plan

parser = argparse.ArgumentParser(prog="python -m tests.crash")
parser.add_argument("--only", choices=["sqlite", "postgres"])
parser.add_argument("--trips", type=int, default=1000)
parser.add_argument("--kills", type=int, default=24)
parser.add_argument("--frozen-seconds", type=float, default=40)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()
plan = Plan(options.trips, options.kills, options.frozen_seconds, options.seed)

failed = False
for kind in [options.only] if options.only else ["sqlite", "postgres"]:
    folder = Path(tempfile.mkdtemp(prefix="crash-"))
    print(f"{kind} (logs stay in {folder} if it fails)", flush=True)
    with own_cluster() if kind == "postgres" else nullcontext() as cluster:
        outcome = asyncio.run(Ordeal(plan, folder, cluster).run())
    for name, figure in outcome.figures.items():
        print(f"  {name}: {figure}")
    for fault in outcome.faults:
        print(f"  FAULT: {fault}")
    failed |= bool(outcome.faults)
    if not outcome.faults:
        shutil.rmtree(folder)
sys.exit(failed)
