"""The trip agent's own tables."""
