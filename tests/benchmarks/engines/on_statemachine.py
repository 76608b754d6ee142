"""The workload on `statemachine`, with the settings that the product has."""

from contextlib import asynccontextmanager
from datetime import datetime, timedelta
from operator import methodcaller

from sqlalchemy import MetaData, func, select
from sqlmodel import Field, SQLModel

from statemachine import (
    Engine,
    Event,
    Process,
    Projection,
    Signal,
    State,
    final,
    migrate,
    parallel,
    runner_for,
    start,
    state,
    step,
    verify,
)
from tests.benchmarks.engines import workload
from tests.databases import open_database


class Searching(State):
    trip: int


class Waiting(State):
    flights: str
    hotels: str
    mail: str


class Booking(State):
    offer: str
    mail: str


class Booked(State):
    confirmation: str


class Expired(State):
    pass


class Find(Signal):
    trip: int


class SearchStarted(Event):
    trip: int


class Offered(Event):
    flights: str
    hotels: str
    mail: str


class Choose(Signal):
    choice: int


class Confirmed(Event):
    confirmation: str


async def begin(signal, _):
    return SearchStarted(trip=signal.trip)


@step()
async def find_flights(job) -> str:
    return workload.find_flights(job.state.trip)


@step()
async def find_hotels(job) -> str:
    return workload.find_hotels(job.state.trip)


@step()
async def plan(job) -> int:
    return workload.plan(job.result_of(find_flights), job.result_of(find_hotels))


@step()
async def send(job) -> str:
    return workload.send(job.result_of(plan))


@step()
async def reserve(job) -> str:
    return workload.reserve(job.state.offer)


@step()
async def confirm(job) -> str:
    return workload.confirm(job.state.mail, job.result_of(reserve))


def offered(work):
    flights, hotels = work.result_of(find_flights), work.result_of(find_hotels)
    return Offered(flights=flights, hotels=hotels, mail=work.result_of(send))


def booking(waiting, signal):
    offer = workload.chosen(waiting.flights, waiting.hotels, signal.choice)
    return Booking(offer=offer, mail=waiting.mail)


def after_a_day(_, entered_at):
    return entered_at + timedelta(days=1)


class Listed(SQLModel):
    metadata = MetaData()

    instance_id: str = Field(primary_key=True)
    state: str = Field(index=True)
    status: str
    updated_at: datetime


class Mailed(SQLModel):
    metadata = Listed.metadata

    instance_id: str = Field(primary_key=True)
    key: str = Field(primary_key=True)
    text: str


class TripRow(Listed, table=True):
    pass


class MailRow(Mailed, table=True):
    pass


def trip_row(trip):
    yield Listed(
        instance_id=trip.id, state=trip.state_name, status=trip.status, updated_at=trip.updated_at
    )


def mail_row(record):
    return Mailed(instance_id=record.instance_id, key=record.key, text=record.result)


PROCESS = Process(
    "workload",
    start(Find, begin, SearchStarted, Searching, lambda e: Searching(trip=e.trip)),
    state(Searching)
    .runs(parallel(find_flights, find_hotels), plan, send)
    .then(Offered, offered)
    .on(Offered, Waiting, lambda s, e: Waiting(flights=e.flights, hotels=e.hotels, mail=e.mail)),
    state(Waiting).on(Choose, Booking, booking).expires(after_a_day, Expired, lambda *_: Expired()),
    state(Booking)
    .runs(reserve, confirm)
    .then(Confirmed, lambda work: Confirmed(confirmation=work.result_of(confirm)))
    .on(Confirmed, Booked, lambda s, e: Booked(confirmation=e.confirmation)),
    final(Booked),
    final(Expired),
    projections=[
        Projection.of_instances(TripRow, trip_row),
        Projection.of_steps(MailRow, [send], mail_row),
    ],
)


@asynccontextmanager
async def opened(url):
    async def run(trip):
        started = await engine.start(Find(trip=trip))
        await engine.wait(started.id, timeout=60)
        await engine.signal(started.id, Choose(choice=workload.choice_of(trip)))
        return (await engine.wait(started.id, timeout=60)).state.confirmation

    database = await open_database(url)
    try:
        await migrate(database)
        await database.write(TripRow.metadata.create_all)
        engine = Engine(PROCESS, database, None, max_working=10_000)
        async with runner_for(engine):
            yield run
        count, differences = await verify(PROCESS, database)
        assert not differences, "a journal does not replay"
        for table in (TripRow, MailRow):
            rows = select(func.count()).select_from(table)
            assert await database.read(methodcaller("scalar", rows)) == count, "a row is missing"
    finally:
        await database.close()
