"""Draws any process from its description."""

from diagrams.formats import MEDIA_TYPES, UnknownDiagram, draw

__all__ = ["MEDIA_TYPES", "UnknownDiagram", "draw"]
