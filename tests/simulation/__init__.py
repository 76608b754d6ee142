"""Trips through the real engine, process and adapters, while everything that can fail does."""
