"""From offers to options, exactly and with no I/O. See docs/options.md."""

from tripagent.planning.planner import plan
from tripagent.planning.screening import stays_needed

__all__ = ["plan", "stays_needed"]
