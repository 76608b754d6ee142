"""Exceptions, sorted by what should happen next."""

from datetime import timedelta

from statemachine.declare.model import Event


class InvalidProcess(Exception):
    """The declaration is at fault: mend the code."""


# What a step raises. Anything else is a bug, and becomes an incident at once.


class Unavailable(Exception):
    """A passing fault. The step is retried under its policy, and then becomes an incident."""

    def __init__(self, reason: str, *, retry_after: timedelta | None = None) -> None:
        super().__init__(reason)
        self.retry_after = retry_after


class Unsettled(Exception):
    """The answer is not known yet. The step runs again however often it has run before.

    With `overdue` it is an incident meanwhile, which closes when the step gets its answer.
    With `belated`, this attempt may have done its work just now: if the step has been closed
    meanwhile, that is an incident like a late result.
    """

    def __init__(
        self, reason: str, *, again_in: timedelta, overdue: bool = False, belated: bool = False
    ) -> None:
        super().__init__(reason)
        self.again_in = again_in
        self.overdue = overdue
        self.belated = belated


class NeedsOperator(Exception):
    """Trying again will not help until a person has acted. An incident at once."""


class Failure(Exception):
    """The work cannot succeed: earlier steps are undone, and the state is left by `event`."""

    def __init__(self, event: Event) -> None:
        super().__init__(type(event).__name__)
        self.event = event


# What a caller of the engine gets. None of these has changed anything.


class UnknownInstance(LookupError):
    """No instance has this id."""


class Refused(Exception):
    """The instance cannot take this now. `guards` names those that did not hold."""

    def __init__(self, reason: str, *, state: str, guards: tuple[str, ...] = ()) -> None:
        super().__init__(reason)
        self.state = state
        self.guards = guards


class KeyReused(Exception):
    """This idempotency key started an instance for another request."""


class Erased(Exception):
    """This idempotency key started an instance that has since been erased."""


class Overloaded(Exception):
    """Too many instances are working: try again shortly."""


class StorageUnavailable(Exception):
    """The database is away, locked or full: try again shortly.

    The one case in which a change may have been stored all the same: the link broke mid-commit.
    """
