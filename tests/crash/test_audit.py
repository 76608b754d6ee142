"""The audit notices each fault that it is there for."""

import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace as Row

from tests.crash import audit

START = datetime(2027, 1, 15, tzinfo=UTC)
STAYS = [
    {"check_in": "2027-05-07", "check_out": "2027-05-10"},
    {"check_in": "2027-05-10", "check_out": "2027-05-12"},
]
TRIP = {
    "id": "t",
    "options": [{"id": "1", "legs": [{}] * 3, "stays": STAYS}],
    "booking": {"option_id": "1", "references": ["F", "A", "B"]},
}


def records(finished_after=1, references="FAB", sold=8):
    finished_at, step = START + timedelta(seconds=finished_after), json.dumps({"task": "plan@1"})
    entries = [
        Row(at=START, name="SearchStarted", state="Started", data="{}"),
        Row(at=finished_at, name="StepFinished", state="Started", data=step),
    ]
    return audit.Records({"t": entries}, list(references), sold)


def test_a_lost_trip_a_second_booking_and_a_standstill_are_faults():
    assert not list(audit.faults_of_bookings(records(), [TRIP]))
    assert list(audit.faults_of_bookings(records(), [TRIP | {"id": "lost"}]))
    twice, unbought = records(references="FABB"), records(references="FA")
    for faulty in twice, unbought, records(sold=10), records(finished_after=31):
        assert len(list(audit.faults_of_bookings(faulty, [TRIP]))) == 1


def test_a_step_that_begins_after_its_result_is_a_fault():
    def faults(ended_after, ms):
        at = (START + timedelta(seconds=ended_after)).isoformat()
        line = {"trip": "t", "step": "plan", "at": at, "ms": ms}
        worker = Row(lines=lambda: [line], was_frozen=False)
        return list(audit.faults_of_steps(records(), [worker], leeway=2))

    assert faults(ended_after=10, ms=9500) == []
    assert faults(ended_after=10, ms=1000) == ["t: plan ran again 8.0 s after it had finished"]
