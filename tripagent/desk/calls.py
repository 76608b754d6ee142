"""What a command's handler is given besides its body."""

from dataclasses import dataclass, replace
from typing import Self

from statemachine import Engine, Instance, StartKey
from tripagent.desk.actors import Actor
from tripagent.trip.roster import Agents


@dataclass(frozen=True)
class Caller:
    engine: Engine
    agents: Agents
    actor: Actor


@dataclass(frozen=True)
class Opening(Caller):
    """One who starts a trip."""

    key: StartKey | None


@dataclass(frozen=True)
class Visit(Caller):
    """An actor at a trip that they may see, as it stood when they came."""

    instance: Instance

    @property
    def trip_id(self) -> str:
        return self.instance.id

    def at(self, instance: Instance) -> Self:
        return replace(self, instance=instance)

    async def afresh(self) -> Self:
        return self.at(await self.engine.get(self.trip_id))
