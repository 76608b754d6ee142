"""The base of the trip's values."""

from statemachine import Stored


class Value(Stored):
    """Any of them may end up in a journal, so a change of shape needs a version and an upgrade."""
