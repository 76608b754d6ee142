"""The whole process at a glance: a box for each state, and a frame for each phase."""
