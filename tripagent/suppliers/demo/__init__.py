"""Invented offers for any two airports, so that the product runs with no supplier."""

from tripagent.suppliers.demo.accommodations import DemoAccommodations
from tripagent.suppliers.demo.flights import DemoFlights

__all__ = ["DemoAccommodations", "DemoFlights"]
