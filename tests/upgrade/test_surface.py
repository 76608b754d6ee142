"""A program written against the release keeps working: all that it could use is still there."""

import copy
import json
import subprocess
import sys

import pytest

from tests.upgrade.comparing import broken_promises
from tests.upgrade.openapi import subjects_of
from tests.upgrade.record import HERE, RELEASE
from tests.upgrade.scripts import read

SUBJECTS = json.loads((RELEASE / "surface.json").read_text())
OPENAPI = json.loads(read(RELEASE / "openapi.json.gz"))


@pytest.fixture(scope="module")
def present():
    command = [sys.executable, "-m", "tests.upgrade.surface"]
    return json.loads(subprocess.check_output(command, cwd=HERE.parents[1], timeout=120))


def test_every_name_argument_setting_command_page_and_metric_is_still_there(present):
    assert list(broken_promises(SUBJECTS, present["subjects"])) == []


def test_every_route_parameter_field_and_status_is_still_there(present):
    assert list(broken_promises(subjects_of(OPENAPI), subjects_of(present["openapi"]))) == []


@pytest.mark.parametrize(
    ("subject", "fact"),
    [
        ("statemachine", "exports Retry"),
        ("statemachine.Engine", "has signal"),
        ("statemachine.Engine()", "takes database in place 2"),
        ("statemachine.Engine.wait()", "is awaited"),
        ("statemachine.Refused", "has guards"),
        ("statemachine.Retry()", "attempts=1"),
        ("statemachine.state().on()", "takes any number from place 4"),
        ("diagrams.draw()", "takes counts by name"),
        ("diagrams.MEDIA_TYPES", "states.svg is image/svg+xml"),
        ("state Sent", "takes RefineTrip"),
        ("setting TRIPAGENT_CURRENCY", "defaults to 'USD'"),
        ("command tripagent serve", "takes --no-worker"),
        ("metric tripagent_step_seconds", "has the label step"),
    ],
)
def test_a_removal_is_noticed(subject, fact):
    less = SUBJECTS | {subject: [each for each in SUBJECTS[subject] if each != fact]}
    assert list(broken_promises(SUBJECTS, less)) == [f"{subject} has lost: {fact}"]
    assert list(broken_promises(less, SUBJECTS)) == []


def test_a_lost_page_and_a_newly_required_argument_are_noticed():
    changed = SUBJECTS | {"diagrams.draw()": [*SUBJECTS["diagrams.draw()"], "needs scale"]}
    del changed["route GET /trip/{}/calendar.ics"]
    assert list(broken_promises(SUBJECTS, changed)) == [
        "diagrams.draw() newly needs scale",
        "route GET /trip/{}/calendar.ics is gone",
    ]


def _after(path, change):
    document = part = copy.deepcopy(OPENAPI)
    for key in path.split():
        part = part[key]
    change(part)
    return list(broken_promises(subjects_of(OPENAPI), subjects_of(document)))


@pytest.mark.parametrize(
    ("path", "change", "fault"),
    [
        ("paths /trips/{id}", lambda it: it.pop("delete"), "DELETE /trips/{id} is gone"),
        ("paths /trips get parameters", list.pop, "GET /trips query after is gone"),
        (
            "paths /trips post responses",
            lambda it: it.pop("410"),
            "POST /trips has lost: answers 410",
        ),
        (
            "components schemas Leg properties",
            lambda it: it.pop("stops"),
            "GET /trips/{id} answer 200.options[].flights.inbound.stops is gone",
        ),
        (
            "components schemas Leg properties stops",
            lambda it: it.update(type="string"),
            "GET /trips/{id} answer 200.options[].flights.inbound.stops newly may be string",
        ),
        (
            "components schemas TripBody",
            lambda it: it.update(required=["email"]),
            "POST /trips body newly needs email",
        ),
        (
            "components schemas BookBody properties travellers",
            lambda it: it.update(maxItems=8),
            "POST /trips/{id}/book body.travellers newly needs maxItems 8",
        ),
    ],
)
def test_a_breaking_change_to_the_api_is_noticed(path, change, fault):
    assert fault in _after(path, change)


@pytest.mark.parametrize(
    ("path", "change"),
    [
        ("components schemas TripBody properties", lambda it: it.update(note={"type": "string"})),
        ("components schemas BookBody required", lambda it: it.remove("phone")),
        ("components schemas BookBody properties travellers", lambda it: it.update(maxItems=20)),
    ],
)
def test_an_addition_or_an_eased_limit_is_no_fault(path, change):
    assert _after(path, change) == []
