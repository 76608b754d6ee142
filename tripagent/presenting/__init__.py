"""A trip as a person reads it: plain, localised text for a mail or a page to lay out.

Nothing here is escaped. Whoever puts it in markup does that.
"""

from tripagent.domain.text import one_line
from tripagent.presenting.booking import BookingView, present_booking, present_travellers
from tripagent.presenting.deadlines import deadline
from tripagent.presenting.formats import moment
from tripagent.presenting.offers import FlightView, LegView, StayView, present_flight, present_stay
from tripagent.presenting.option import OptionView, present_option
from tripagent.presenting.reasons import in_words
from tripagent.presenting.request import Fact, RequestView, present_request

__all__ = [
    "BookingView",
    "Fact",
    "FlightView",
    "LegView",
    "OptionView",
    "RequestView",
    "StayView",
    "deadline",
    "in_words",
    "moment",
    "one_line",
    "present_booking",
    "present_flight",
    "present_option",
    "present_request",
    "present_stay",
    "present_travellers",
]
