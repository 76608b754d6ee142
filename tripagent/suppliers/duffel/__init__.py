"""Flights from Duffel, API v2."""

from tripagent.suppliers.duffel.supplier import Duffel

__all__ = ["Duffel"]
