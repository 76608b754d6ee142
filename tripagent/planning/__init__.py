"""From offers to options, exactly and with no I/O. See docs/options.md."""

from tripagent.planning.planner import plan
from tripagent.planning.screening import stay_dates

__all__ = ["plan", "stay_dates"]
