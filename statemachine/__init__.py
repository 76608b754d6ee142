"""Declare, check, persist and run a process. docs/engine.md is the manual."""

from statemachine.batch import StartKey
from statemachine.clock import Clock, ManualClock, SystemClock
from statemachine.database import Database
from statemachine.declaration import final, parallel, start, state
from statemachine.description import (
    MoveDescription,
    ProcessDescription,
    Progress,
    StartDescription,
    StateDescription,
    StepDescription,
)
from statemachine.driver import AttemptReport
from statemachine.embedded import EmbeddedRunner
from statemachine.engine import Engine
from statemachine.errors import (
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
from statemachine.instance import Incident, Instance, Status
from statemachine.journal import Entry
from statemachine.migrations import migrate
from statemachine.model import DeadlinePassed, Event, Signal, State, Unreadable
from statemachine.postgres import open_postgres
from statemachine.process import Process
from statemachine.queries import Census
from statemachine.replay import verify
from statemachine.runners import Runner, runner_for
from statemachine.sqlite import open_sqlite
from statemachine.steps import Attempt, Context, Resolution, Retry, Step, Work, step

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
    "ManualClock",
    "MoveDescription",
    "NeedsOperator",
    "Overloaded",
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
    "SystemClock",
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
