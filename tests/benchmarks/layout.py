"""How long the diagrams take: python -m tests.benchmarks.layout"""

from dataclasses import replace
from statistics import median
from time import process_time

from diagrams import MEDIA_TYPES, draw
from statemachine import Progress
from tests.diagrams.chance import random_process
from tripagent.process import TRIP

RUNS = 20
SEEDS = range(40)


def milliseconds(name, process, **options):
    began = process_time()
    draw(name, process, **options)
    return (process_time() - began) * 1000


def report(what, times):
    print(f"{what:<52} median {median(times):7.1f} ms   slowest {max(times):7.1f} ms")


def main():
    trip = TRIP.describe()
    # A new name makes a new process, which no cache knows.
    copies = [replace(trip, name=f"trip{run}") for run in range(RUNS)]
    for name in MEDIA_TYPES:
        fresh = [replace(copy, name=f"{copy.name} {name}") for copy in copies]
        report(f"trip, first {name}", [milliseconds(name, process) for process in fresh])
    for phase in trip.phases:
        times = [milliseconds("process.svg", copy, phase=phase.name) for copy in copies]
        report(f"trip, first process.svg of {phase.name}", times)
    where = Progress(trip.start.target)
    for name in "overview.svg", "process.svg":
        draw(name, trip)
        times = [milliseconds(name, trip, progress=where) for _ in range(RUNS)]
        report(f"trip, marked {name} from the kept layout", times)
    processes = [random_process(seed) for seed in SEEDS]
    for name in "overview.svg", "process.bpmn":
        times = [milliseconds(name, process) for process in processes]
        report(f"{len(SEEDS)} random processes, first {name}", times)
    times = [
        milliseconds("process.bpmn", p, phase=phase.name) for p in processes for phase in p.phases
    ]
    report(f"their {len(times)} phases, first process.bpmn", times)


if __name__ == "__main__":
    main()
