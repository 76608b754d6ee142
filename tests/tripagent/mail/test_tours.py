"""Mail about trips of several legs, with connections and the properties' own conditions."""

import quopri
from datetime import date

import pytest
from icalendar import Calendar
from lxml import html

from tests.tripagent.mail.samples import EXPIRY, WRITER, a_head, bodies, every_mail
from tests.tripagent.presenting.tours import CONDITIONS, a_tour, a_tour_request
from tripagent.domain.reasons import Reason

HEAD = a_head(request=a_tour_request())
CHANGE = "Change of airport: 4\xa0h to get from London (LHR) to London (LGW)"
GMAIL_CLIPS_AT = 102_000


def options_mail(options, head=HEAD):
    return WRITER.options(head, options, None, EXPIRY)


def tour_mail(kind):
    return every_mail(HEAD, a_tour(), other=a_tour(hotel="Inn"))[kind]


@pytest.mark.parametrize("kind", ["option", "awaiting_approval", "approval_needed", "booked"])
def test_every_segment_and_every_stay_is_told_in_full(kind):
    expected = [
        "Paris → Lisbon → Rome → Paris",
        "British Airways BA303",
        "British Airways BA2660",
        CHANGE,
        "4\xa0h to connect in London (LHR)",
        "Grand Hotel LIS",
        "Grand Hotel FCO",
        "12 Harbour Street",
        "1.2 km from Expo",
        "Not in the total: AED40.00 due at the property",
        "Free cancellation until Wednesday, 5 May 2027, 12:00 (Paris time)",
        *CONDITIONS,
    ]
    for body in bodies(tour_mail(kind)):
        assert [words for words in expected if words not in body] == []


def test_the_table_has_each_departure_a_change_of_airport_and_a_fee_on_top():
    row = html.fromstring(tour_mail("options").html).xpath("//table[@class='compare']/tr")[1]
    for words in ("07:15 CDG–LIS", "07:15 LIS–FCO", "07:15 FCO–CDG", "Change of airport", "AED"):
        assert words in row.text_content()


def test_each_purchase_has_its_reference():
    text = tour_mail("booked").text
    assert "Flight reference: QX7P2M" in text
    assert "Grand Hotel LIS · Lisbon: H-482913" in text
    assert "Grand Hotel FCO · Rome: H-2" in text


def test_the_calendar_has_each_leg_and_each_stay():
    events = Calendar.from_ical(tour_mail("booked").calendar).events
    assert [event["summary"] for event in events] == [
        "Flight CDG → LIS · Change of airport",
        "Flight LIS → FCO",
        "Flight FCO → CDG",
        "Stay at Grand Hotel LIS",
        "Stay at Grand Hotel FCO",
    ]
    assert len({event["uid"] for event in events}) == 5
    assert CHANGE in events[0]["description"]
    rome = events[-1]
    assert (rome.start, rome.end) == (date(2027, 5, 9), date(2027, 5, 11))
    assert rome["location"] == "Grand Hotel FCO, 12 Harbour Street, Rome"
    assert all(words in rome["description"] for words in ("H-2", "AED", *CONDITIONS))


@pytest.mark.parametrize(("condition", "times"), [("No pets.", 2), ("No pets," * 40, 1)])
def test_long_conditions_are_printed_once(condition, times):
    options = [a_tour(2, conditions=(condition,))] * 2
    text = options_mail(options, a_head(request=a_tour_request(2))).text
    assert (text.count(condition), text.count("As in option 1.")) == (times, 2 - times)


def test_conditions_that_are_too_long_are_on_the_page_and_whole_in_the_confirmation():
    long = ("No pets. " * 1000).strip()
    mails = every_mail(HEAD, a_tour(conditions=("Adults only.", long)), other=a_tour())
    assert "Adults only." not in mails["option"].text
    assert "Read them on your trip’s page before you book." in mails["option"].text
    assert long in mails["booked"].text


@pytest.mark.parametrize("language", ["en", "es"])
def test_five_options_of_six_legs_are_not_clipped(language):
    conditions = [f"{number}: l’hôtel & «ses» règles. " * 4 for number in range(10)]
    warnings = [Reason.quoting("You land at 00:40, so the stay starts the night before.")] * 6
    options = [
        a_tour(6, hotel=f"Grand Hotel {number}", conditions=conditions, warnings=warnings)
        for number in range(5)
    ]
    mail = options_mail(options, a_head(request=a_tour_request(6, language=language)))
    assert len(quopri.encodestring(mail.html.encode())) < GMAIL_CLIPS_AT
