"""Rows that price one room for one season after another, and stays that run across them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import date, timedelta
from operator import attrgetter
from typing import NamedTuple, TypeVar

from tripagent.places import distance_km
from tripagent.places.spelling import name_key
from tripagent.suppliers.catalog.rows import NEVER_FREE, StayRow

T = TypeVar("T")
_TERMS = attrgetter("stars", "breakfast", "notice_days")
_ONE_HOUSE_KM = 0.1
_BEGINS = attrgetter("first_check_in")


class Nights(NamedTuple):
    """Those of a stay that one row sells."""

    row: StayRow
    first: date
    number: int


class Seasons:
    def __init__(self, rows: Iterable[StayRow]) -> None:
        self._following: dict[StayRow, list[StayRow]] = {}
        """The rows that take over when one ends: those on its terms first, then by price."""
        for room in _rooms(rows):
            for row, later in _with_later(room):
                if following := [
                    each
                    for each in later
                    if each.last_check_out > row.last_check_out and _is_one_house(row, each)
                ]:
                    terms = _TERMS(row)
                    following.sort(key=lambda each: (_TERMS(each) != terms, each.price))
                    self._following[row] = following

    def across(
        self, check_in: date, check_out: date, usable: Callable[[StayRow], bool]
    ) -> Iterator[tuple[Nights, ...]]:
        """For each row that begins the stay and cannot end it, rows that sell all the nights."""
        for row in self._following:
            if row.first_check_in <= check_in < row.last_check_out < check_out and usable(row):
                yield from self._from(row, check_in, check_out, usable)

    def _from(
        self, first: StayRow, check_in: date, check_out: date, usable: Callable[[StayRow], bool]
    ) -> Iterator[tuple[Nights, ...]]:
        """At most one way: depth first, and trying no row twice."""
        tried: set[StayRow] = set()
        ways: list[tuple[tuple[Nights, ...], StayRow, date]] = [((), first, check_in)]
        while ways:
            before, row, day = ways.pop()
            if row in tried or not usable(row):
                continue
            tried.add(row)
            until = min(row.last_check_out, check_out)
            way = (*before, Nights(row, day, (until - day).days))
            if until == check_out:
                yield way
                return
            ways += [(way, each, until) for each in reversed(self._following.get(row, ()))]


def _is_one_house(row: StayRow, other: StayRow) -> bool:
    """A chain's hotels share a name. What a row leaves empty tells nothing."""
    if row.position and other.position:
        return distance_km(row.position, other.position) <= _ONE_HOUSE_KM
    stated = (row.address, other.address), (row.neighborhood, other.neighborhood)
    return all(name_key(ours) == name_key(theirs) for ours, theirs in stated if ours and theirs)


def as_one(way: tuple[Nights, ...]) -> StayRow:
    """The first row, on the terms that hold for every night."""
    first = way[0].row
    if all(_TERMS(nights.row) == _TERMS(first) for nights in way):
        return first
    stars, breakfasts, notices = zip(*(_TERMS(nights.row) for nights in way), strict=True)
    return replace(
        first,
        stars=_worst(stars, min, 0),
        breakfast=_worst(breakfasts, min, False),
        notice_days=_worst(notices, max, NEVER_FREE),
    )


def _worst(terms: tuple[T | None, ...], pick: Callable[..., T], refusal: T) -> T | None:
    """One season's silence leaves the whole unstated, unless another says no."""
    if refusal in terms:
        return refusal
    return None if None in terms else pick(terms)


def one_night_gaps(rows: Iterable[StayRow]) -> Iterator[tuple[StayRow, StayRow]]:
    """Seasons that miss each other by a night, as when `available_until` is taken for a night."""
    for room in _rooms(rows):
        beginning = {row.first_check_in: row for row in room}
        for row in room:
            night = row.last_check_out
            later = night < date.max and beginning.get(night + timedelta(1))
            if later and not any(r.first_check_in <= night < r.last_check_out for r in room):
                yield row, later


def _rooms(rows: Iterable[StayRow]) -> Iterator[list[StayRow]]:
    """The rows of each room that has several, in the order in which they begin."""
    rooms: dict[Hashable, list[StayRow]] = defaultdict(list)
    for row in rows:
        names = row.name.casefold(), (row.room or "").casefold()
        rooms[row.city, names, row.sleeps, bool(row.shared), row.currency].append(row)
    for room in rooms.values():
        if len(room) > 1:
            yield sorted(room, key=_BEGINS)


def _with_later(room: list[StayRow]) -> Iterator[tuple[StayRow, list[StayRow]]]:
    """Each row, with those that begin after it does and by the time that it ends."""
    for row in room:
        start = bisect_right(room, row.first_check_in, key=_BEGINS)
        yield row, room[start : bisect_right(room, row.last_check_out, key=_BEGINS)]
