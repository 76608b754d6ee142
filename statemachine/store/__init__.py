"""Instances as rows, on SQLite or PostgreSQL."""
