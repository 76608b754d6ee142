"""The booked trip as an iCalendar file."""

from collections.abc import Iterator
from datetime import UTC
from uuid import NAMESPACE_URL, uuid5

from icalendar import Calendar, Event

from tripagent.domain.letters import Letterhead
from tripagent.domain.offers import Accommodation, Flight
from tripagent.domain.options import FlightItem, TripOption
from tripagent.domain.purchases import BookingConfirmation
from tripagent.mail.letter import say
from tripagent.presenting import one_line, present_flight, present_stay


def write_calendar(head: Letterhead, option: TripOption, confirmation: BookingConfirmation) -> str:
    """It holds no link: calendars are shared, and the link lets its holder act on the trip."""
    calendar = Calendar()
    calendar.add("prodid", "-//tripagent//trip//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "PUBLISH")
    for item, reference in zip(option.items, confirmation.references, strict=True):
        if isinstance(item, FlightItem):
            for event in _legs(head, item.offer, reference):
                calendar.add_component(event)
        else:
            calendar.add_component(_stay(head, item.offer, reference))
    content: bytes = calendar.to_ical()
    return content.decode()


def _legs(head: Letterhead, flight: Flight, reference: str | None) -> Iterator[Event]:
    language = head.request.language
    view = present_flight(flight, language)
    for index, (leg, shown) in enumerate(zip(flight.legs, view.legs, strict=True)):
        summary = say(
            language, "calendar_flight", origin=shown.origin, destination=shown.destination
        )
        times = f"{shown.origin} {shown.departs} → {shown.destination} {shown.arrives}"
        lines = [
            f"{times} {shown.day_shift}".strip(),
            say(language, "local_times"),
            f"{shown.duration} · {shown.stops}",
            shown.carrier,
        ]
        event = _event(head, f"leg-{index}", summary, lines, reference)
        # A stored time keeps its offset but not its zone's name. UTC is exact in every calendar.
        event.add("dtstart", leg.departs_at.astimezone(UTC))
        event.add("dtend", leg.arrives_at.astimezone(UTC))
        event.add("location", shown.origin_name)
        yield event


def _stay(head: Letterhead, stay: Accommodation, reference: str | None) -> Event:
    view = present_stay(stay, head.request.language)
    summary = say(head.request.language, "calendar_stay", name=view.name)
    lines = [view.dates, view.size, view.room, view.cancellation]
    event = _event(head, "stay", summary, lines, reference)
    event.add("dtstart", stay.check_in)
    event.add("dtend", stay.check_out)
    event.add("location", f"{view.name}, {one_line(head.request.destination.name)}")
    event.add("transp", "TRANSPARENT")  # A hotel night does not make its guest busy.
    return event


def _event(
    head: Letterhead, part: str, summary: str, lines: list[str], reference: str | None
) -> Event:
    language = head.request.language
    if reference:
        lines = [say(language, "calendar_reference", reference=one_line(reference)), *lines]
    if head.demo:
        summary = say(language, "demo_title", title=summary)
        lines = [say(language, "demo"), *lines]
    event = Event()
    event.add("uid", str(uuid5(NAMESPACE_URL, f"tripagent:{head.trip_id}:{part}")))
    event.add("dtstamp", head.written_at.astimezone(UTC))
    event.add("summary", summary)
    event.add("description", "\n".join(filter(None, lines)))
    event.add("status", "CONFIRMED")
    return event
