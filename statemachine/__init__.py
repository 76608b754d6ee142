"""Declare, check, persist and run a process."""

from statemachine.database import Database
from statemachine.description import (
    MoveDescription,
    ProcessDescription,
    Progress,
    StartDescription,
    StateDescription,
    StepDescription,
)
from statemachine.errors import NeedsOperator, StorageUnavailable, Unavailable

__all__ = [
    "Database",
    "MoveDescription",
    "NeedsOperator",
    "ProcessDescription",
    "Progress",
    "StartDescription",
    "StateDescription",
    "StepDescription",
    "StorageUnavailable",
    "Unavailable",
]
