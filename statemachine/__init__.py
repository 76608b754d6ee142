"""Declare, check, persist and run a process. docs/engine.md is the manual."""

from statemachine.core.instance import Instance, Status
from statemachine.core.journal import Entry
from statemachine.declare.clock import Clock
from statemachine.declare.declaration import final, parallel, start, state
from statemachine.declare.description import (
    LaneDescription,
    MoveDescription,
    PhaseDescription,
    ProcessDescription,
    Progress,
    StartDescription,
    StateDescription,
    StepDescription,
    TimerDescription,
)
from statemachine.declare.errors import (
    Erased,
    Failure,
    InvalidProcess,
    KeyReused,
    NeedsOperator,
    Overloaded,
    Refused,
    StorageUnavailable,
    Unavailable,
    UnknownInstance,
    Unsettled,
)
from statemachine.declare.model import DeadlinePassed, Event, Signal, State, Stored, Unreadable
from statemachine.declare.process import Process
from statemachine.declare.steps import Attempt, Context, Resolution, Retry, Step, Work, step
from statemachine.declare.tasks import Incident
from statemachine.run.clocks import ManualClock, SystemClock
from statemachine.run.driver import AttemptReport
from statemachine.run.embedded import EmbeddedRunner
from statemachine.run.engine import Engine
from statemachine.run.replay import verify
from statemachine.run.runners import Runner, runner_for
from statemachine.store.batch import StartKey
from statemachine.store.database import Database
from statemachine.store.migrations import migrate
from statemachine.store.postgres import open_postgres
from statemachine.store.queries import Census
from statemachine.store.sqlite import open_sqlite

__all__ = [
    "Attempt",
    "AttemptReport",
    "Census",
    "Clock",
    "Context",
    "Database",
    "DeadlinePassed",
    "EmbeddedRunner",
    "Engine",
    "Entry",
    "Erased",
    "Event",
    "Failure",
    "Incident",
    "Instance",
    "InvalidProcess",
    "KeyReused",
    "LaneDescription",
    "ManualClock",
    "MoveDescription",
    "NeedsOperator",
    "Overloaded",
    "PhaseDescription",
    "Process",
    "ProcessDescription",
    "Progress",
    "Refused",
    "Resolution",
    "Retry",
    "Runner",
    "Signal",
    "StartDescription",
    "StartKey",
    "State",
    "StateDescription",
    "Status",
    "Step",
    "StepDescription",
    "StorageUnavailable",
    "Stored",
    "SystemClock",
    "TimerDescription",
    "Unavailable",
    "UnknownInstance",
    "Unreadable",
    "Unsettled",
    "Work",
    "final",
    "migrate",
    "open_postgres",
    "open_sqlite",
    "parallel",
    "runner_for",
    "start",
    "state",
    "step",
    "verify",
]
