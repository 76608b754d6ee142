import re

import pytest
from lxml import html

from tests.tripagent.mail.samples import EXPIRY, LINK, WRITER, a_head, bodies, every_mail
from tests.tripagent.presenting.samples import (
    PASSPORT_NUMBER,
    a_converted_option,
    a_flight,
    a_leg,
    a_request,
    a_stay,
    an_option,
    euros,
)
from tests.tripagent.presenting.tours import by_london
from tripagent.domain.reasons import Reason
from tripagent.presenting import in_words

MARKUP = '<script>alert("x")</script><img src=x> {{ 7 * 7 }} {trip} &amp;'


def links(mail):
    return set(html.fromstring(mail.html).xpath("//@href"))


def test_the_options_mail_has_all_that_a_choice_needs():
    mail = every_mail(a_head())["options"]
    assert mail.subject == "Seoul → Tokyo: 2 options from €964.36"
    for body in bodies(mail):
        for expected in (
            "The price rose from 620 to 690.",
            "Choose by Saturday, 9 January 2027, 03:30 (Seoul time)",
            "Tokyo, Japan (HND, NRT)",
            "Best value",
            in_words(an_option().why, "en"),
            "€1,280.00",
            "Total for 3 travellers",
            "+1 day",
            "Korean Air KE704",
            "1 checked bag per traveller",
            "Twin room · Breakfast included",
            "Free cancellation until",
            "due at the property",
            "1 JPY = 0.00612346 EUR",
            *(in_words(warning, "en") for warning in a_converted_option().warnings),
        ):
            assert expected in body


def test_the_options_stand_side_by_side_with_the_best_value_marked():
    page = html.fromstring(every_mail(a_head())["options"].html)
    _, best, other = (row.text_content() for row in page.xpath("//table[@class='compare']/tr"))
    assert all(word in best for word in ("Best value", "Hotel Sumida", "Direct", "€1,280.00"))
    assert all(word in other for word in ("Cheapest", "Ueno", "1 stop", "€964.36"))


@pytest.mark.parametrize("kind", ["options", "awaiting_approval", "approval_needed"])
def test_the_tolerance_is_shown_before_booking(kind):
    for body in bodies(every_mail(a_head(tolerance=euros(15)))[kind]):
        assert "risen by no more than €15.00" in body
    assert "risen" not in every_mail(a_head(tolerance=euros(0)))[kind].text


def test_with_flexible_dates_each_option_and_the_confirmation_have_their_own():
    window = {"depart_on": "2027-05-03", "depart_until": "2027-05-20", "nights": 7}
    mails = every_mail(a_head(request=a_request(return_on=None, **window)))
    row = html.fromstring(mails["options"].html).xpath("//table[@class='compare']/tr")[1]
    assert "Fri 7 May – Fri 14 May" in row.text_content().replace("\xa0", " ")
    assert mails["booked"].subject.endswith("booked for Fri, 7 May 2027 – Fri, 14 May 2027")


def test_no_mail_promises_a_free_cancellation_that_the_supplier_did_not():
    for mail in every_mail(a_head(), other=an_option()).values():
        content = f"{mail.text}{mail.html}{mail.calendar}".replace("\r\n ", "")
        assert "Free cancellation" not in content


def test_a_warning_does_not_repeat_the_line_above_it():
    warnings = (Reason.of("planning.no_free_cancellation"),)
    option = an_option(accommodation=a_stay(free_cancellation=False), warnings=warnings)
    for body in bodies(WRITER.options(a_head(), [option], None, EXPIRY)):
        assert body.count("be cancelled for free") == 1


def test_each_option_has_its_own_link():
    mail = every_mail(a_head())["options"]
    expected = {LINK, f"{LINK}&option=1-a", f"{LINK}&option=1-b"}
    assert links(mail) == set(re.findall(r"http\S+", mail.text)) == expected


def test_an_option_id_cannot_add_to_the_link():
    mail = WRITER.options(a_head(link="http://127.0.0.1/t"), [an_option(id="a&b #")], None, EXPIRY)
    assert "http://127.0.0.1/t?option=a%26b+%23" in links(mail)


@pytest.mark.parametrize("language", ["en", "es"])
@pytest.mark.parametrize("demo", [True, False])
def test_demo_is_labelled_in_every_mail_and_only_then(language, demo):
    for mail in every_mail(a_head(demo=demo, request=a_request(language=language))).values():
        assert mail.subject.startswith("[Demo] ") == demo
        assert all(("Demo:" in body) == demo for body in bodies(mail))


def test_the_traveller_reads_spanish_and_the_operator_english():
    mails = every_mail(a_head(request=a_request(language="es")))
    for kind, mail in mails.items():
        assert mail.for_operator == (kind in {"approval_needed", "assistance_needed", "incident"})
        assert html.fromstring(mail.html).get("lang") == ("en" if mail.for_operator else "es")
    assert mails["option"].subject.endswith("1 opción por 1.280,00\xa0€")
    assert mails["approval_needed"].subject == "Approval needed: Seoul → Tokyo, €1,280.00"


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("no_match", ["The price rose", "03:30 (Seoul time)", "Up to €900.00"]),
        ("awaiting_approval", ["nothing is booked yet", "Rita Sá", "Hotel Sumida"]),
        ("booked", ["QX7P2M", "H-482913", "Rita Sá, Ana Sá, Eva Sá", "€1,280.00", "Narita"]),
        ("canceled", ["cancelled", "Nothing is booked"]),
        ("expired", ["expired", "The price rose"]),
        ("search_delayed", ["Nothing is booked"]),
        ("booking_delayed", ["do not book this trip again", "Hotel Sumida is still held"]),
        ("approval_needed", ["Rita Sá", "+351912345678", "€1,280.00", "Up to €900.00"]),
        ("incident", ["Booking", "book_flights", "The price rose", "trip-1"]),
    ],
)
def test_each_mail_says_what_happened(kind, expected):
    mail = every_mail(a_head())[kind]
    assert links(mail) == {LINK}
    for body in bodies(mail):
        assert [words for words in expected if words not in body] == []


@pytest.mark.parametrize(
    ("include", "changes", "present", "absent"),
    [
        ("flights", {"accommodation": None, "accommodation_price": None}, "KE703", "night"),
        ("accommodation", {"flight": None, "flight_price": None}, "7 nights", "airport"),
    ],
)
def test_half_a_trip_shows_only_that_half(include, changes, present, absent):
    option = an_option(**changes)
    mail = WRITER.options(a_head(request=a_request(include=(include,))), [option] * 2, None, EXPIRY)
    for body in bodies(mail):
        assert present in body
        assert absent not in body
        assert "None" not in body


def test_the_message_id_depends_on_the_key_alone():
    assert every_mail(a_head()) == every_mail(a_head())
    first = WRITER.canceled(a_head()).message_id
    assert re.fullmatch(r"<\w+@example\.com>", first)
    assert WRITER.canceled(a_head(demo=True, to="other@example.com")).message_id == first
    assert WRITER.canceled(a_head(key="another")).message_id != first


def test_no_mail_holds_a_passport_number_or_a_birthday():
    for mail in every_mail(a_head()).values():
        content = f"{mail.subject}{mail.text}{mail.html}{mail.calendar}".replace("\r\n ", "")
        assert PASSPORT_NUMBER not in content
        assert "1988" not in content


def mails_full_of(text, given_name):
    place = a_request().destination.model_copy(update={"name": text})
    segments = [
        each.model_copy(update={"carrier": text, "flight_number": text, "destination": text})
        for each in by_london("ICN", "NRT", a_request().depart_on).segments
    ]
    leg = a_leg(carrier=text, flight_numbers=(text,), origin=text, segments=segments)
    option = an_option(
        why=Reason.quoting(text),
        warnings=(Reason.quoting(text),),
        flight=a_flight(outbound=leg, fare=text),
        accommodation=a_stay(
            name=text, neighborhood=text, room=text, board=text, address=text, conditions=(text,)
        ),
    )
    head = a_head(
        request=a_request(
            destination=place, wishes=text, assistance=text, hotel=text, near={"name": text}
        )
    )
    return every_mail(head, option, notice=text, given_name=given_name).values()


def test_markup_stays_text_and_nothing_is_fetched():
    for mail in mails_full_of(MARKUP, given_name=MARKUP):
        assert html.fromstring(mail.html).xpath("//script | //link | //*[@src]") == []
        assert "url(" not in mail.html
        assert all(MARKUP in body for body in bodies(mail))


@pytest.mark.parametrize("gap", ["\r\n", "\n", "\x85", "\u2028", "\x00", "\u202e"])
def test_foreign_text_cannot_start_a_line(gap):
    for mail in mails_full_of(f"Inn{gap}Bcc: x", given_name="Rita"):
        assert "Inn Bcc: x" in mail.text
        assert f"{gap}Bcc" not in mail.subject + mail.text + mail.html


def test_five_full_options_are_not_clipped():
    mail = WRITER.options(a_head(), [a_converted_option()] * 5, None, EXPIRY)
    assert len(mail.html.encode()) < 60_000  # Gmail cuts a mail off at about 100 kB, encoded.
