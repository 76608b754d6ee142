"""Reads LiteAPI's hotels and rates."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel

from tripagent import places
from tripagent.domain.money import Money, by_currency
from tripagent.domain.offers import Accommodation
from tripagent.domain.request import Party, Place
from tripagent.suppliers.liteapi.guests import occupancies
from tripagent.suppliers.wire import Amount, Currency, Id, Price, Wire, fingerprint

FURTHEST_KM = 50
_COT_UNDER = 2
_FEES_IN_PROSE = re.compile(r"\b(fees?|tax|taxes|levy)\b", re.IGNORECASE)


def _in_gmt(moment: datetime) -> datetime:
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def _only_entry(value: object) -> object:
    return value[0] if isinstance(value, list) and len(value) == 1 else value


class CamelWire(Wire):
    model_config = ConfigDict(alias_generator=to_camel)


class _Total(Wire):
    amount: Price
    currency: Currency


class _Tax(Wire):
    included: bool
    amount: Amount
    currency: Currency


class _RetailRate(CamelWire):
    taxes_and_fees: list[_Tax] | None = None


class _Penalty(CamelWire):
    cancel_time: Annotated[datetime, AfterValidator(_in_gmt)]
    amount: Amount


class Policy(CamelWire):
    refundable_tag: str | None = None
    cancel_policy_infos: list[_Penalty] | None = None

    def first_penalty_at(self) -> datetime | None:
        penalties = self.cancel_policy_infos or ()
        return min((step.cancel_time for step in penalties if step.amount), default=None)

    def is_free_at(self, moment: datetime) -> bool:
        deadline = self.first_penalty_at()
        return self.refundable_tag == "RFN" and (deadline is None or moment < deadline)


class Rate(CamelWire):
    """One room."""

    name: str = ""
    board_type: str | None = None
    board_name: str | None = None
    adult_count: int | None = None
    child_count: int | None = None
    max_occupancy: int | None = None
    remarks: str | None = None
    retail_rate: _RetailRate = _RetailRate()
    cancellation_policies: Policy | None = None


class RoomOffer(CamelWire):
    offer_id: Id
    offer_retail_rate: Annotated[_Total, BeforeValidator(_only_entry)]
    """The whole stay, in all the rooms."""
    rates: Annotated[list[Rate], Field(min_length=1)]


class Hotel(Wire):
    id: Id
    name: Id
    stars: Annotated[float, Field(ge=0, le=7)] | None = None
    latitude: Annotated[float, Field(ge=-90, le=90)] | None = None
    longitude: Annotated[float, Field(ge=-180, le=180)] | None = None
    country_code: str | None = None
    city_name: str | None = None

    def misplaced(self, destination: Place) -> str | None:
        """Why this is no place to stay at the destination. Cities share names, so it happens."""
        if self.latitude and self.longitude:
            km = places.distance_km(places.centre(destination), (self.latitude, self.longitude))
            return f"it is {km:.0f} km from {destination.name}" if km > FURTHEST_KM else None
        if self.country_code and self.country_code.upper() != destination.country:
            return "it is in another country"
        if self.city_name and not words(self.city_name) & words(destination.name):
            return f"nothing places it in {destination.name}"
        return None


def words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def free_cancellation(rates: Sequence[Rate], now: datetime) -> tuple[bool, datetime | None]:
    """Whether every room can be given up for nothing now, and until when."""
    policies = [rate.cancellation_policies or Policy() for rate in rates]
    if not all(policy.is_free_at(now) for policy in policies):
        return False, None
    return True, min(filter(None, (policy.first_penalty_at() for policy in policies)), default=None)


def due_at_property(rates: Sequence[Rate]) -> tuple[Money, ...]:
    return by_currency(
        Money.of(tax.amount, tax.currency)
        for rate in rates
        for tax in rate.retail_rate.taxes_and_fees or ()
        if tax.amount and not tax.included
    )


def holds_party(rates: Sequence[Rate], party: Party) -> bool:
    """False only on the supplier's own figures: it need not state them."""
    if len(rates) != len(occupancies(party)):
        return False
    priced = [rate.adult_count and rate.adult_count + (rate.child_count or 0) for rate in rates]
    beds = [rate.max_occupancy for rate in rates]
    in_cots = sum(age < _COT_UNDER for age in party.child_ages)
    return not any(
        all(counts) and sum(filter(None, counts)) < needed
        for counts, needed in ((priced, party.size), (beds, party.size - in_cots))
    )


def accommodation(
    hotel: Hotel, offer: RoomOffer, check_in: date, check_out: date, now: datetime
) -> Accommodation:
    rates = offer.rates
    free, until = free_cancellation(rates, now)
    due = due_at_property(rates)
    rooms = sorted(f"{' '.join(rate.name.casefold().split())}|{rate.board_type}" for rate in rates)
    terms = fingerprint(hotel.id, check_in, check_out, *rooms, free, until and until.isoformat())
    unlisted_fees = not due and any(_FEES_IN_PROSE.search(rate.remarks or "") for rate in rates)
    listed = all(rate.retail_rate.taxes_and_fees is not None for rate in rates)
    return Accommodation(
        id=f"liteapi-{terms}",
        property_id=hotel.id,
        name=hotel.name,
        check_in=check_in,
        check_out=check_out,
        rooms=len(rates),
        stars=hotel.stars or None,
        room=_distinct([rate.name for rate in rates]),
        board=_distinct([rate.board_name for rate in rates]),
        charge=Money.of(offer.offer_retail_rate.amount, offer.offer_retail_rate.currency),
        due_at_property=due,
        taxes_known=listed and not unlisted_fees,
        free_cancellation=free,
        free_cancellation_until=until,
    )


def _distinct(names: Sequence[str | None]) -> str | None:
    return " + ".join(dict.fromkeys(filter(None, names))) or None
