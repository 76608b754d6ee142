"""A booked trip. Of a traveller only the name is shown: no birthday, no passport."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from tripagent.domain.language import Language
from tripagent.domain.purchases import BookingConfirmation
from tripagent.domain.request import TripRequest
from tripagent.domain.text import one_line
from tripagent.domain.travellers import Traveller, TripSelection
from tripagent.presenting.formats import money, say
from tripagent.presenting.option import OptionView, present_option, price_notes
from tripagent.presenting.request import Fact


@dataclass(frozen=True, slots=True)
class BookingView:
    references: tuple[Fact, ...]
    travellers: tuple[str, ...]
    option: OptionView
    """At the price that was booked, and without the labels that compared it with others."""


def present_travellers(travellers: Iterable[Traveller]) -> tuple[str, ...]:
    return tuple(one_line(f"{each.given_name} {each.family_name}") for each in travellers)


def present_booking(
    selection: TripSelection,
    confirmation: BookingConfirmation,
    request: TripRequest,
    language: Language,
) -> BookingView:
    chosen = selection.option
    option = replace(present_option(chosen, request, language), labels=(), best_value=False, why="")
    if confirmation.total != chosen.total:
        # Only the new total is known, and the old prices of the parts would not add up to it.
        repriced = say(language, "repriced", offered=money(chosen.total, language))
        option = replace(
            option,
            total=money(confirmation.total, language),
            items=tuple(replace(item, price="") for item in option.items),
            price_notes=(repriced, *price_notes(chosen, language, charges=False)),
        )
    references = {
        "flight_reference": confirmation.flight_reference,
        "stay_reference": confirmation.accommodation_reference,
    }
    return BookingView(
        references=tuple(
            Fact(say(language, label), one_line(reference))
            for label, reference in references.items()
            if reference
        ),
        travellers=present_travellers(selection.travellers),
        option=option,
    )
