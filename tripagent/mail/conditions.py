"""How much of the properties' conditions a mail of options prints.

Suppliers' texts have no bound, and Gmail hides whatever follows a mail's first 102 kB.
"""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from tripagent.domain.language import Language
from tripagent.mail.letter import say
from tripagent.presenting import OptionView, StayView

_MOST_BYTES = 8_000
_QUICKER_TO_REPEAT = 200


def with_conditions_in_bounds(
    options: Sequence[OptionView], language: Language
) -> tuple[OptionView, ...]:
    """A property's conditions are printed whole or not at all, and long ones only once."""
    printed_in: dict[tuple[str, tuple[str, ...]], int] = {}
    room = _MOST_BYTES

    def bounded(stay: StayView, number: int) -> StayView:
        nonlocal room
        if not stay.conditions:
            return stay
        these = (stay.name, stay.conditions)
        size = sum(len(f"<li>{escape(each)}</li>".encode()) for each in stay.conditions)
        if size > _QUICKER_TO_REPEAT and (earlier := printed_in.get(these, number)) < number:
            as_before = say(language, "conditions_as_before", number=earlier)
            return replace(stay, conditions=(as_before,))
        if size > room:
            return replace(stay, conditions=(say(language, "conditions_on_the_page"),))
        room -= size
        printed_in[these] = number
        return stay

    return tuple(
        replace(
            option,
            items=tuple(
                bounded(it, number) if isinstance(it, StayView) else it for it in option.items
            ),
        )
        for number, option in enumerate(options, start=1)
    )
