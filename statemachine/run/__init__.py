"""Runs instances: the engine that callers use, and the workers behind it."""
