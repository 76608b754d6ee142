"""Everything that steps are handed when they run: the agents, and the agency's rules."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Protocol

from statemachine import Clock, NeedsOperator
from tripagent.agents import (
    AccommodationSupplier,
    Advisor,
    FlightSupplier,
    MailSender,
    MailWriterAgent,
)
from tripagent.domain.money import ExchangeRates
from tripagent.reading import RequestReader
from tripagent.trip.states import Trip


@dataclass(frozen=True)
class Rules:
    currency: str
    offer_ttl: timedelta
    approval_above: Decimal | None
    operator_email: str | None


class Links(Protocol):
    def for_traveller(self, trip_id: str, token: str) -> str: ...

    def for_operator(self, trip_id: str) -> str: ...


@dataclass(frozen=True)
class Suppliers:
    flights: FlightSupplier | None = None
    accommodations: AccommodationSupplier | None = None


@dataclass(frozen=True)
class Agents:
    rules: Rules
    site: str | None
    links_at: Callable[[str], Links]
    clock: Clock
    rates: ExchangeRates
    reader: RequestReader
    real: Suppliers
    demo: Suppliers
    mail_writer: MailWriterAgent
    mail_sender: MailSender | None = None
    advisor: Advisor | None = None

    @property
    def is_demo(self) -> bool:
        """Whether new trips get demo offers. A trip stays what it was, whatever is set later."""
        return self.real.flights is None and self.real.accommodations is None

    def links(self, trip: Trip | None) -> Links:
        return self.links_at(self.site or (trip.site if trip else None) or "")

    def suppliers(self, trip: Trip) -> Suppliers:
        return self.demo if trip.demo else self.real

    def flights(self, trip: Trip) -> FlightSupplier:
        if supplier := self.suppliers(trip).flights:
            return supplier
        raise NeedsOperator("no supplier of flights is configured")

    def accommodations(self, trip: Trip) -> AccommodationSupplier:
        if supplier := self.suppliers(trip).accommodations:
            return supplier
        raise NeedsOperator("no supplier of accommodation is configured")
