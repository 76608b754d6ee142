"""Reads a request in English or Spanish, and asks for whatever it leaves open."""

from tripagent.reading.gaps import GapFiller, NoSuggestion, Suggestion
from tripagent.reading.reader import Interpretation, RequestReader

__all__ = ["GapFiller", "Interpretation", "NoSuggestion", "RequestReader", "Suggestion"]
