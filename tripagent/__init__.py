"""The trip: its values, its one process, and the agents that the process calls."""
