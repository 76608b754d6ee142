from datetime import datetime

import pytest

from tests.tripagent.presenting.samples import a_request
from tripagent.domain.request import Place
from tripagent.places import find_places
from tripagent.presenting import deadline

(BOSTON,) = find_places("BOS")


@pytest.mark.parametrize(
    ("at", "expected"),
    [
        ("2027-01-08T03:30Z", "Thursday, 7 January 2027, 22:30 (Boston time)"),
        ("2027-07-08T23:59+09:00", "Thursday, 8 July 2027, 10:59 (Boston time)"),
        ("9999-12-31T23:59-12:00", "Friday, 31 December 9999, 23:59 UTC-12:00"),
    ],
)
def test_a_deadline_is_in_the_time_of_the_place_one_leaves_from(at, expected):
    assert deadline(datetime.fromisoformat(at), a_request(origin=BOSTON), "en") == expected


def test_with_no_flight_it_is_in_the_time_of_the_stay():
    request = a_request(origin=None, destination=BOSTON, include=("accommodation",))
    at = datetime.fromisoformat("2027-01-08T18:00Z")
    assert deadline(at, request, "es") == "viernes, 8 de enero de 2027, 13:00 (hora de Boston)"


def test_a_place_of_unknown_zone_gets_the_offset_from_utc():
    nowhere = Place(name="Nowhere", country="US", code="Z9Z", airports=("Z9Z",))
    at = datetime.fromisoformat("2027-01-08T18:00Z")
    assert deadline(at, a_request(origin=nowhere), "en") == "Friday, 8 January 2027, 18:00 UTC"
