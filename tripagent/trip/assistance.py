"""What has become of the assistance that a booked trip asked for. All pure."""

from typing import Literal

from statemachine import state_guard
from tripagent.trip.states import Booked

Assistance = Literal["sent", "open", "arranged"]
"""Every supplier was told of it; or it is the desk's task; or the desk has done that."""


def assistance_of(booked: Booked) -> Assistance | None:
    request = booked.trip.request
    if not booked.confirmation.leaves_to_the_desk(request):
        return "sent" if request.assistance else None
    return "arranged" if booked.assistance_arranged else "open"


@state_guard
def assistance_is_open(booked: Booked) -> bool:
    return assistance_of(booked) == "open"
