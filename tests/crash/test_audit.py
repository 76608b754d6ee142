"""The audit notices each fault that it is there for."""

import json
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace as Row

from tests.crash import audit

START = datetime(2027, 1, 15, tzinfo=UTC)
TRIP = {"id": "t", "booking": {"flight_reference": "F", "accommodation_reference": "A"}}


def records(finished_after=1, references=("F", "A"), sold=5):
    finished_at, step = START + timedelta(seconds=finished_after), json.dumps({"step": "plan"})
    entries = [
        Row(at=START, name="SearchStarted", state="Started", data="{}"),
        Row(at=finished_at, name="StepFinished", state="Started", data=step),
    ]
    return audit.Records({"t": entries}, list(references), sold)


def test_a_lost_trip_a_second_booking_and_a_standstill_are_faults():
    assert not list(audit.faults_of_bookings(records(), [TRIP]))
    assert list(audit.faults_of_bookings(records(), [TRIP | {"id": "lost"}]))
    for faulty in records(references="FFA"), records(sold=7), records(finished_after=31):
        assert len(list(audit.faults_of_bookings(faulty, [TRIP]))) == 1


def test_a_step_that_begins_after_its_result_is_a_fault():
    def faults(ended_after, ms):
        at = (START + timedelta(seconds=ended_after)).isoformat()
        line = {"trip": "t", "step": "plan", "at": at, "ms": ms}
        worker = Row(lines=lambda: [line], was_frozen=False)
        return list(audit.faults_of_steps(records(), [worker], leeway=2))

    assert faults(ended_after=10, ms=9500) == []
    assert faults(ended_after=10, ms=1000) == ["t: plan ran again 8.0 s after it had finished"]
