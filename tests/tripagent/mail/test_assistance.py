import pytest

from tests.tripagent.mail.samples import WRITER, a_head, bodies
from tests.tripagent.presenting.samples import a_confirmation, a_request, a_selection
from tripagent.presenting import present_booking

REQUEST = a_request(assistance="A wheelchair to the gate")
SENT = "We sent this to the supplier with the booking of "
AT_THE_DESK = "it is now a task for the travel desk"


@pytest.mark.parametrize(
    ("told", "present", "absent"),
    [
        ((), [f"For the flights and Hotel Sumida, {AT_THE_DESK}"], [SENT]),
        (("QX7P2M",), [f"{SENT}the flights.", f"For Hotel Sumida, {AT_THE_DESK}"], []),
        (("QX7P2M", "H-482913"), [f"{SENT}the flights and Hotel Sumida."], [AT_THE_DESK]),
    ],
)
def test_the_confirmation_says_who_has_been_asked(told, present, absent):
    confirmation = a_confirmation(assistance_sent=told)
    mail = WRITER.booked(a_head(request=REQUEST), a_selection(), confirmation)
    for body in bodies(mail):
        assert all(words in body for words in (REQUEST.assistance, *present))
        assert not any(words in body for words in absent)
    assert "wheelchair" not in mail.calendar.replace("\r\n ", "")


def test_what_the_desk_has_arranged_is_no_longer_its_task():
    view = present_booking(a_selection(), a_confirmation(), REQUEST, "en", assistance_arranged=True)
    assert view.assistance.endswith("the travel desk has marked it as arranged.")


def test_the_desk_learns_what_to_arrange_for_which_booking_and_whom_to_call():
    confirmation = a_confirmation(assistance_sent=("H-482913",))
    mail = WRITER.assistance_needed(a_head(request=REQUEST), a_selection(), confirmation)
    assert mail.for_operator
    assert mail.subject.startswith("Assistance to arrange: Seoul → Tokyo")
    assert "To arrange: Flight reference: QX7P2M" in mail.text
    assert "Already sent: Stay reference: H-482913" in mail.text
    for body in bodies(mail):
        assert all(words in body for words in (REQUEST.assistance, "Rita Sá", "+351912345678"))
