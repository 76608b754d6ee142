"""A whole option, and what its price is made of."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from tripagent.domain.language import Language
from tripagent.domain.money import Money
from tripagent.domain.options import FlightItem, Item, TripOption
from tripagent.domain.request import TripRequest
from tripagent.domain.text import one_line
from tripagent.presenting.formats import counted, long_day, money, number, say
from tripagent.presenting.offers import FlightView, StayView, present_flight, present_stay
from tripagent.presenting.reasons import in_words


@dataclass(frozen=True, slots=True)
class OptionView:
    id: str
    labels: tuple[str, ...]
    best_value: bool
    why: str
    total: str
    covers: str
    """Such as "Total for 3 travellers"."""
    items: tuple[FlightView | StayView, ...]
    price_notes: tuple[str, ...]
    """What is due at the property, and the currencies charged and their rates."""
    warnings: tuple[str, ...]

    @property
    def flight(self) -> FlightView | None:
        """The first, for a summary. Likewise `stay`."""
        return next((item for item in self.items if isinstance(item, FlightView)), None)

    @property
    def stay(self) -> StayView | None:
        return next((item for item in self.items if isinstance(item, StayView)), None)


def present_option(option: TripOption, request: TripRequest, language: Language) -> OptionView:
    return OptionView(
        id=option.id,
        labels=tuple(say(language, label) for label in option.labels),
        best_value="best_value" in option.labels,
        why=one_line(in_words(option.why, language)),
        total=money(option.total, language),
        covers=counted(request.party.size, "covers", language),
        items=tuple(_item(item, language) for item in option.items),
        price_notes=tuple(price_notes(option, language)),
        warnings=tuple(one_line(in_words(warning, language)) for warning in option.warnings),
    )


def _item(item: Item, language: Language) -> FlightView | StayView:
    price = money(item.price, language)
    if isinstance(item, FlightItem):
        return present_flight(item.offer, language, price)
    return present_stay(item.offer, language, price)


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
    for stay in option.stays:
        if (due := stay.due_at_property) and due.amount:
            amount, local = money(due, language), stay.offer.due_at_property
            if any(each.currency != due.currency for each in local):
                amount = say(language, "about", amount=_sum(local, language), converted=amount)
            yield say(language, "due_at_property", amount=amount)


def _foreign_charges(option: TripOption, language: Language) -> Iterator[str]:
    for item in option.items:
        if any(charge.currency != option.total.currency for charge in item.offer.charges):
            phrase = "flights_charged" if isinstance(item, FlightItem) else "stay_charged"
            yield say(language, phrase, amount=_sum(item.offer.charges, language))


def _sum(amounts: Iterable[Money], language: Language) -> str:
    return " + ".join(money(amount, language) for amount in amounts)
