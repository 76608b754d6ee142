"""Each database has its own runner."""

from typing import Protocol, Self

from statemachine.run.embedded import EmbeddedRunner
from statemachine.run.engine import Engine
from statemachine.store.database import SharedDatabase


class Runner(Protocol):
    """Runs the engine's instances within `async with`."""

    async def __aenter__(self) -> Self: ...

    async def __aexit__(self, *_: object) -> None: ...

    @property
    def healthy(self) -> bool: ...

    async def settle(self) -> None:
        """Return when nothing is running or due. For tests, after moving a `ManualClock`."""


def runner_for(engine: Engine, *, grace: float = 10) -> Runner:
    """On leaving it, steps get `grace` seconds to finish; any that is cut off runs again."""
    if isinstance(engine.database, SharedDatabase):
        from statemachine.run.postgres.runner import ProcrastinateRunner

        return ProcrastinateRunner(engine, engine.database, grace=grace)
    return EmbeddedRunner(engine, grace=grace)
