"""One of every mail."""

from datetime import UTC, datetime

from lxml import html

from tests.tripagent.presenting.samples import (
    a_confirmation,
    a_converted_option,
    a_request,
    a_selection,
    an_option,
)
from tripagent.domain.letters import Letterhead
from tripagent.domain.reasons import Reason
from tripagent.mail import TemplateMailWriter

SENDER = "Acme Travel <trips@example.com>"
LINK = "http://127.0.0.1:8000/t/trip-1?token=s3cret"
EXPIRY = datetime(2027, 1, 8, 18, 30, tzinfo=UTC)
WRITER = TemplateMailWriter(SENDER)


def bodies(mail):
    """What a reader sees, in each of the two forms."""
    page = html.fromstring(mail.html)
    for hidden in page.xpath("//*[contains(@style, 'display:none')]"):
        hidden.drop_tree()
    return mail.text, page.body.text_content()


def a_head(**changes):
    fields = {
        "key": "trip-1/3/send_email",
        "trip_id": "trip-1",
        "to": "rita@example.com",
        "link": LINK,
        "demo": False,
        "written_at": datetime(2027, 1, 5, 18, 30, tzinfo=UTC),
        "request": a_request(),
    }
    return Letterhead(**fields | changes)


def every_mail(
    head, option=None, notice="The price rose from 620 to 690.", given_name="Rita", other=None
):
    option = option or an_option()
    selection = a_selection(option, given_name).model_copy(update={"tolerance": head.tolerance})
    confirmation = a_confirmation(option)
    reason = Reason.quoting(notice)
    held = [item.offer for item in option.stays]
    return {
        "options": WRITER.options(head, [option, other or a_converted_option()], reason, EXPIRY),
        "option": WRITER.options(head, [option], None, EXPIRY),
        "no_match": WRITER.no_match(head, reason, EXPIRY),
        "awaiting_approval": WRITER.awaiting_approval(head, selection),
        "booked": WRITER.booked(head, selection, confirmation),
        "canceled": WRITER.canceled(head),
        "expired": WRITER.expired(head, reason),
        "search_delayed": WRITER.delayed(head, booking=False, held=()),
        "booking_delayed": WRITER.delayed(head, booking=True, held=held),
        "approval_needed": WRITER.approval_needed(head, selection),
        "assistance_needed": WRITER.assistance_needed(head, selection, confirmation),
        "incident": WRITER.incident(head, "Booking", "book_flights", notice),
    }
