"""From offers to options, exactly and with no I/O. See docs/options.md."""

from tripagent.planning.planner import DoesNotFit, Planner
from tripagent.planning.screening import stays_needed

__all__ = ["DoesNotFit", "Planner", "stays_needed"]
