"""python -m tests.simulation --trips 2000"""

import argparse
import asyncio
import logging
import sys

from tests.simulation.run import simulate

parser = argparse.ArgumentParser(description="Book trips while everything that can fail does.")
parser.add_argument("--trips", type=int, default=2000)
parser.add_argument("--seed", type=int, default=0, help="the first trip's; each next adds one")
parser.add_argument("--no-look-up", action="store_true", help="show that the audit can fail")
arguments = parser.parse_args()

logging.disable()
seeds = range(arguments.seed, arguments.seed + arguments.trips)
counts, violations = asyncio.run(simulate(seeds, look_up=not arguments.no_look_up))
print(f"{len(seeds):7} trips")
for name, count in sorted(counts.items()):
    print(f"{count:7} {name}")
print(f"{len(violations):7} violations", *violations, sep="\n")
sys.exit(bool(violations))
