"""Draws any process from its description."""
