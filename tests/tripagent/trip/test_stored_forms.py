"""Values of the first release read as today's, in the forms that its dumps happen not to hold."""

import pytest

from tests.tripagent.presenting.samples import a_flight, a_request, a_stay, an_option, euros
from tripagent.domain.criteria import Criteria
from tripagent.domain.offers import Flight
from tripagent.domain.options import TripOption
from tripagent.domain.reasons import Reason
from tripagent.domain.request import TripRequest
from tripagent.presenting import in_words
from tripagent.trip import moves
from tripagent.trip.events import ResultsFound
from tripagent.trip.states import NoMatch, Started, Trip

TOKYO = {"name": "Tokyo", "country": "JP", "code": "TYO", "airports": ["HND", "NRT"]}
FLAT_REQUEST = {
    "origin": {"name": "Seoul", "country": "KR", "code": "SEL", "airports": ["ICN"]},
    "destination": TOKYO,
    "depart_on": "2027-05-07",
    "return_on": "2027-05-14",
    "one_way": False,
    "adults": 2,
    "children": 1,
    "child_ages": [7],
    "cabin": "business",
    "max_stops": 0,
    "min_stars": 4,
    "currency": "EUR",
    "total_budget": "4000",
    "flight_budget": "3000",
    "accommodation_budget": "1500",
    "nightly_budget": "250",
    "include": ["flights", "accommodation"],
    "wishes": "quiet",
    "language": "es",
}
TRIP = Trip(request=a_request(), email="rita@example.com", token="t", demo=True, offer_ttl="P3D")


def upgraded(kind, **stored):
    return kind.model_validate(kind.upgrade(stored, 1), extra="forbid")


@pytest.mark.parametrize(
    ("changes", "journeys", "stays"),
    [
        ({}, ["SEL-TYO", "TYO-SEL"], 1),
        ({"include": ["flights"]}, ["SEL-TYO", "TYO-SEL"], 0),
        ({"include": ["flights"], "return_on": "2027-05-07"}, ["SEL-TYO", "TYO-SEL"], 0),
        ({"include": ["flights"], "one_way": True, "return_on": None}, ["SEL-TYO"], 0),
        ({"one_way": True}, ["SEL-TYO"], 1),
        ({"include": ["accommodation"], "origin": None}, [], 1),
    ],
)
def test_a_flat_request_becomes_lists_and_is_shown_as_it_was(changes, journeys, stays):
    flat = FLAT_REQUEST | changes

    request = upgraded(TripRequest, **flat)

    assert [f"{each.origin.code}-{each.destination.code}" for each in request.journeys] == journeys
    assert len(request.stays) == stays
    assert (
        Criteria.of(request).model_dump(mode="json") == dict.fromkeys(Criteria.model_fields) | flat
    )
    assert Criteria(**flat).request("USD") == request


def test_a_flight_with_no_way_home_has_one_leg():
    flight = a_flight(one_way=True)
    stored = flight.model_dump(exclude={"legs"}) | {"outbound": flight.outbound, "inbound": None}

    assert upgraded(Flight, **stored) == flight


def test_an_option_has_an_item_for_each_part_that_it_had_and_keeps_its_words():
    option = upgraded(
        TripOption,
        **an_option().model_dump(include={"id", "labels", "total", "rates"}),
        why="Otro alojamiento.",
        warnings=["Sin {cancelación}."],
        flight=None,
        flight_price=None,
        accommodation=a_stay(),
        accommodation_price=euros(560),
        due_at_property=euros(20),
    )

    assert option.items == an_option(flight=None, due_at_property=euros(20)).items
    words = [in_words(reason, "en") for reason in (option.why, *option.warnings)]
    assert words == ["Otro alojamiento.", "Sin {cancelación}."]


@pytest.mark.parametrize(
    ("lost", "stored"), [(None, "Nothing fits."), ("It is gone.", "It is gone. Nothing fits.")]
)
def test_replaying_old_prose_gives_the_notice_that_was_stored(lost, stored):
    started = upgraded(Started, trip=TRIP, notice=lost)
    found = upgraded(ResultsFound, options=[], obstacle="Nothing fits.")

    assert moves.explain(started, found) == upgraded(NoMatch, trip=TRIP, notice=stored)


def test_old_prose_is_followed_by_a_new_reason():
    started = upgraded(Started, trip=TRIP, notice="Ya no está.")
    found = ResultsFound(options=(), obstacle=Reason.of("planning.other_stay"))

    assert in_words(moves.explain(started, found).notice, "es") == "Ya no está. Otro alojamiento."
