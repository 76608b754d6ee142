"""What must be true afterwards, judged from the tables, the logs and the mail server."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise

from sqlalchemy import select

from statemachine.store.tables import journal

LONGEST_STANDSTILL = 30


@dataclass
class Records:
    entries: dict
    references: list
    sold: int

    @classmethod
    def read(cls, connection):
        entries = defaultdict(list)
        for row in connection.execute(select(journal).order_by(journal.c.seq)):
            entries[row.instance_id].append(row)
        references = connection.exec_driver_sql("SELECT reference FROM ledger_bookings").scalars()
        references = list(references)
        sold = connection.exec_driver_sql("SELECT sum(sold) FROM ledger_stock").scalar()
        return cls(entries, references, sold)

    def standstills(self):
        """For each trip, its longest pause in seconds, other than for the traveller's choice."""
        return {
            trip: max((b.at - a.at).total_seconds() for a, b in pairwise(its) if a.state != "Sent")
            for trip, its in self.entries.items()
        }


def chosen_in(trip):
    return next(each for each in trip["options"] if each["id"] == trip["booking"]["option_id"])


def _seats_and_nights(option):
    days = ((stay["check_in"], stay["check_out"]) for stay in option["stays"])
    nights = sum(
        (date.fromisoformat(last) - date.fromisoformat(first)).days for first, last in days
    )
    return len(option["legs"]) + nights


def faults_of_bookings(records, trips):
    if records.entries.keys() != {trip["id"] for trip in trips}:
        yield f"{len(trips)} requests were acknowledged, and there are {len(records.entries)} trips"
    told = Counter(reference for trip in trips for reference in trip["booking"]["references"])
    options = [chosen_in(trip) for trip in trips]
    purchases = sum(1 + len(option["stays"]) for option in options)
    if told != Counter(records.references) or len(told) != purchases:
        yield f"the ledger has {len(records.references)} bookings, and travellers {len(told)}"
    if records.sold != (needed := sum(map(_seats_and_nights, options))):
        yield f"{records.sold} seats and nights were sold, and {needed} were needed"
    for trip, seconds in records.standstills().items():
        if seconds > LONGEST_STANDSTILL:
            yield f"{trip} stood still for {seconds:.0f} s"


def faults_of_steps(records, members, leeway):
    """No step may begin once its result is stored.

    Two kinds of worker cannot know: one that was frozen, and one that looked within `leeway`.
    """
    finished = {}
    for trip, entries in records.entries.items():
        for entry in (each for each in entries if each.name == "StepFinished"):
            step = json.loads(entry.data)["task"].rpartition("@")[0]  # with its item, if any
            if finished.setdefault((trip, step), entry.at) != entry.at:
                yield f"{trip}: {step} has two results"
    attempts = [(m, line) for m in members for line in m.lines() if {"step", "ms"} <= line.keys()]
    if len(attempts) < len(finished) / 2:
        yield f"the logs tell of {len(attempts)} attempts, for {len(finished)} steps"
    for member, line in attempts:
        began = datetime.fromisoformat(line["at"]) - timedelta(milliseconds=line["ms"])
        step = f"{line['step']}[{line['item']}]" if "item" in line else line["step"]
        late = (began - finished[line["trip"], step]).total_seconds()
        if late > leeway and not member.was_frozen:
            yield f"{line['trip']}: {step} ran again {late:.1f} s after it had finished"


def faults_of_mail(received, trips):
    """The options and the confirmation. A repeat must carry the first one's Message-ID."""
    message_ids = defaultdict(set)
    for mail in received:
        message_ids[mail.recipients[0]].add(mail.message["Message-ID"])
    for trip in trips:
        if (count := len(message_ids[trip["email"]])) != 2:
            yield f"{trip['id']} got {count} different mails"


def faults_of_logs(members):
    for member in members:
        for line in member.lines():
            if "traceback" in line or line["level"] == "critical":
                yield f"{member.log.name}: {line['message']} {line.get('traceback', '')[-500:]}"
