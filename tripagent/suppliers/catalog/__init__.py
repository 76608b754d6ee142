"""The agency's own inventory, places and rates, from files. See docs/catalog.md."""

from tripagent.suppliers.catalog.accommodations import CatalogAccommodations
from tripagent.suppliers.catalog.flights import CatalogFlights
from tripagent.suppliers.catalog.inventory import Catalog
from tripagent.suppliers.catalog.rate_rows import read_rates
from tripagent.suppliers.catalog.reading import read_catalog
from tripagent.suppliers.catalog.tables import CatalogError

__all__ = [
    "Catalog",
    "CatalogAccommodations",
    "CatalogError",
    "CatalogFlights",
    "read_catalog",
    "read_rates",
]
