"""Prometheus metrics. Counts of trips come from the database; those of steps, from this process."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from statemachine import AttemptReport, Engine

_SECONDS = (0.005, 0.025, 0.1, 0.5, 1, 2.5, 5, 10, 30, 60, 150)


class Metrics:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self.of_steps = steps = CollectorRegistry()
        ProcessCollector(registry=steps)
        self._seconds = Histogram(
            "tripagent_step_seconds",
            "Time of one attempt",
            ["step"],
            registry=steps,
            buckets=_SECONDS,
        )
        self._retries = Counter(
            "tripagent_step_retries", "Attempts that will be repeated", ["step"], registry=steps
        )
        self._incidents = Counter(
            "tripagent_incidents", "Incidents raised", ["step"], registry=steps
        )
        for name in engine.process.steps:  # a series that starts at 1 shows no increase
            self._retries.labels(name)
            self._incidents.labels(name)
        engine.observers.append(self._observe)

    def _observe(self, report: AttemptReport) -> None:
        self._seconds.labels(report.step).observe(report.seconds)
        if report.outcome == "retry":
            self._retries.labels(report.step).inc()
        elif report.outcome == "incident":
            self._incidents.labels(report.step).inc()

    async def exposition(self) -> bytes:
        census, stored = await self._engine.census(), CollectorRegistry()
        trips = Gauge("tripagent_trips", "Trips by state", ["state"], registry=stored)
        for state, count in (
            dict.fromkeys(self._engine.process.states, 0) | census.by_state
        ).items():
            trips.labels(state).set(count)
        for name, meaning, count in (
            ("tripagent_open_incidents", "Trips that wait for the operator", census.incidents),
            ("tripagent_overdue_tasks", "Steps and deadlines that are late", census.overdue),
        ):
            Gauge(name, meaning, registry=stored).set(count)
        return generate_latest(stored) + generate_latest(self.of_steps)
