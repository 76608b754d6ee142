"""Rooms for all the nights of a stay, and the offer that they make."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from math import ceil
from zoneinfo import ZoneInfo

from tripagent.domain.money import Money
from tripagent.domain.offers import Accommodation
from tripagent.domain.request import TripRequest
from tripagent.suppliers.catalog.rows import NEVER_FREE, StayRow
from tripagent.suppliers.catalog.seasons import Nights


def fewest_rooms(request: TripRequest, sleeps: int) -> int:
    return ceil(request.party.size / sleeps)


def rooms_for(request: TripRequest, sleeps: int) -> int:
    """As many as were asked for, unless they would not hold the party."""
    return max(request.limits.rooms or 0, fewest_rooms(request, sleeps))


@dataclass(frozen=True, slots=True)
class Visit:
    check_in: date
    check_out: date
    zone: ZoneInfo
    now: datetime | None

    def is_free_to_cancel(self, row: StayRow) -> bool | None:
        if row.notice_days is None:
            return None
        if row.notice_days == NEVER_FREE:
            return False
        return self.now is None or self.now < self.deadline(row.notice_days)

    def deadline(self, notice_days: int) -> datetime:
        """The start of that day: the catalog gives no hour, so no later one is promised."""
        return datetime.combine(self.check_in - timedelta(notice_days), time.min, self.zone)


@dataclass(slots=True, eq=False)
class Lodging:
    way: tuple[Nights, ...]
    terms: StayRow
    """Its first row, with the terms that hold for all its nights."""
    rooms: int

    @property
    def amount(self) -> Decimal:
        return self.rooms * sum((each.row.price * each.number for each in self.way), Decimal(0))

    def listing(self, visit: Visit) -> str:
        """The start of its offer's id: all but the terms that may improve."""
        ids, row = "+".join(nights.row.id for nights in self.way), self.terms
        return f"{ids}|{visit.check_in}|{visit.check_out}|{self.rooms}|{row.stars}|{row.name}"

    def offer(self, visit: Visit) -> Accommodation:
        row, is_free = self.terms, visit.is_free_to_cancel(self.terms)
        terms = (row.room, row.breakfast, row.shared, row.notice_days if is_free else is_free)
        stated = terms if any(term is not None for term in terms) else ()
        return Accommodation(
            id="|".join(map(str, (self.listing(visit), *stated))),
            property_id=row.name.casefold(),
            name=row.name,
            check_in=visit.check_in,
            check_out=visit.check_out,
            rooms=self.rooms,
            stars=row.stars,
            neighborhood=row.neighborhood,
            room=row.room,
            charge=Money(amount=self.amount, currency=row.currency),
            free_cancellation=is_free,
            free_cancellation_until=visit.deadline(row.notice_days or 0) if is_free else None,
            breakfast=row.breakfast,
            shared=row.shared,
            address=row.address,
            position=row.position,
        )
