"""Amounts and exchange rates."""

from datetime import date
from decimal import Decimal

from api.http.answers.answer import Answer


class Money(Answer):
    amount: Decimal
    currency: str


class Rate(Answer):
    """One unit of `source` was worth `factor` units of `target` on the day `as_of`."""

    source: str
    target: str
    factor: Decimal
    as_of: date
