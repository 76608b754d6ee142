"""How long the diagrams take: python -m tests.benchmarks.layout"""

from dataclasses import replace
from statistics import median
from time import perf_counter

from diagrams import MEDIA_TYPES, draw
from statemachine import Progress
from tests.diagrams.chance import random_process
from tripagent.process import TRIP

RUNS = 20
SEEDS = range(40)


def milliseconds(name, process, **options):
    began = perf_counter()
    draw(name, process, **options)
    return (perf_counter() - began) * 1000


def report(what, times):
    print(f"{what:<52} median {median(times):7.1f} ms   slowest {max(times):7.1f} ms")


def main():
    trip = TRIP.describe()
    # A new name makes a new process, which no cache knows.
    copies = [replace(trip, name=f"trip{run}") for run in range(RUNS)]
    for name in MEDIA_TYPES:
        fresh = [replace(copy, name=f"{copy.name} {name}") for copy in copies]
        report(f"trip, first {name}", [milliseconds(name, process) for process in fresh])
    draw("process.svg", trip)
    where = Progress(trip.start.target)
    times = [milliseconds("process.svg", trip, progress=where) for _ in range(RUNS)]
    report("trip, marked process.svg from the kept layout", times)
    times = [milliseconds("process.bpmn", random_process(seed)) for seed in SEEDS]
    report(f"{len(SEEDS)} random processes, first process.bpmn", times)


if __name__ == "__main__":
    main()
