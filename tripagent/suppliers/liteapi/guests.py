"""How a party is spread over rooms, and who leads each."""

from collections.abc import Sequence
from datetime import date
from math import ceil

from tripagent.domain.request import Party
from tripagent.domain.travellers import Traveller

_ADULT_FROM = 18
_ADULTS_IN_A_ROOM = 2
_GUESTS_IN_A_ROOM = 4


def occupancies(party: Party, rooms: int | None = None) -> list[dict[str, object]]:
    """That many rooms or else as few as will do, filled evenly; never more than the adults."""
    needed = max(party.adults / _ADULTS_IN_A_ROOM, party.size / _GUESTS_IN_A_ROOM)
    rooms = min(rooms or ceil(needed), party.adults)
    return [
        {
            "adults": len(range(room, party.adults, rooms)),
            # From the last room back, since the first ones got the odd adults.
            "children": list(party.child_ages[rooms - 1 - room :: rooms]),
        }
        for room in range(rooms)
    ]


def adults(travellers: Sequence[Traveller], check_in: date) -> list[int]:
    """The positions of the travellers in whose name a room can be."""
    return [at for at, guest in enumerate(travellers) if guest.age_on(check_in) >= _ADULT_FROM]
