"""A whole option, and what its price is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.options import TripOption
from tripagent.domain.request import TripRequest
from tripagent.domain.text import one_line
from tripagent.presenting.formats import counted, long_day, money, number, say
from tripagent.presenting.offers import FlightView, StayView, present_flight, present_stay


@dataclass(frozen=True, slots=True)
class OptionView:
    id: str
    labels: tuple[str, ...]
    best_value: bool
    why: str
    total: str
    covers: str
    """Such as "Total for 3 travellers"."""
    flight: FlightView | None
    flight_price: str
    stay: StayView | None
    stay_price: str
    price_notes: tuple[str, ...]
    """What is due at the property, and the currencies charged and their rates."""
    warnings: tuple[str, ...]


def present_option(option: TripOption, request: TripRequest, language: Language) -> OptionView:
    flight, stay = option.flight, option.accommodation
    stay_price = option.accommodation_price
    return OptionView(
        id=option.id,
        labels=tuple(say(language, label) for label in option.labels),
        best_value="best_value" in option.labels,
        why=one_line(option.why),
        total=money(option.total, language),
        covers=counted(request.party_size, "covers", language),
        flight=present_flight(flight, language) if flight else None,
        flight_price=money(option.flight_price, language) if option.flight_price else "",
        stay=present_stay(stay, language) if stay else None,
        stay_price=money(stay_price, language) if stay_price else "",
        price_notes=tuple(price_notes(option, language)),
        warnings=tuple(map(one_line, option.warnings)),
    )


def price_notes(option: TripOption, language: Language, *, charges: bool = True) -> Iterator[str]:
    """Without `charges`, the amounts that suppliers quoted in other currencies are left out."""
    yield from _at_the_property(option, language)
    if charges:
        yield from _foreign_charges(option, language)
    for rate in option.rates:
        yield say(
            language,
            "rate",
            source=rate.source,
            factor=number(rate.factor, language),
            target=rate.target,
            day=long_day(rate.as_of, language),
        )


def _at_the_property(option: TripOption, language: Language) -> Iterator[str]:
    stay, due = option.accommodation, option.due_at_property
    if stay and due and due.amount:
        amount = money(due, language)
        if any(part.currency != due.currency for part in stay.due_at_property):
            local = _sum(stay.due_at_property, language)
            amount = say(language, "about", amount=local, converted=amount)
        yield say(language, "due_at_property", amount=amount)


def _foreign_charges(option: TripOption, language: Language) -> Iterator[str]:
    flight, stay, currency = option.flight, option.accommodation, option.total.currency
    if flight and any(charge.currency != currency for charge in flight.charges):
        yield say(language, "flights_charged", amount=_sum(flight.charges, language))
    if stay and stay.charge.currency != currency:
        yield say(language, "stay_charged", amount=money(stay.charge, language))


def _sum(amounts: Iterable[Money], language: Language) -> str:
    return " + ".join(money(amount, language) for amount in amounts)
