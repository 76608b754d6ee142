"""Asks the reader, and shows its answer as plain values."""

import asyncio
from datetime import date

from tripagent.domain.criteria import StatedCriteria
from tripagent.reading import RequestReader

TODAY = date(2027, 1, 15)  # a Friday
TRIP = "Paris to Rome, 3 to 9 May"


def run(coroutine):
    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(coroutine)
    finally:
        loop.close()


def read(question=None, *, today=TODAY, email="rita@example.com", model=None, **stated):
    criteria = StatedCriteria(**stated) if stated else None
    return run(
        RequestReader(model).interpret(question=question, stated=criteria, email=email, today=today)
    )


def refine(present, question=None, **stated):
    criteria = StatedCriteria(**stated) if stated else None
    return run(RequestReader().refine(present, question=question, stated=criteria, today=TODAY))


def plain(criteria):
    """As JSON, with each place as its code."""
    fields = criteria.model_dump(mode="json")
    return {name: it["code"] if isinstance(it, dict) else it for name, it in fields.items()}


def facts(reading, *names):
    return tuple(plain(reading.criteria)[name] for name in names)


def asked(reading):
    return {question.field: question.question for question in reading.questions}
