"""The print shop's large orders: phases, timers, items, lanes and a table. See docs/engine.md."""

import asyncio
import tempfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path

from sqlalchemy import MetaData
from sqlmodel import Field, Session, SQLModel, select

from statemachine import (
    Context,
    EmbeddedRunner,
    Engine,
    Event,
    Failure,
    Instance,
    Lane,
    Process,
    Projection,
    Retry,
    Signal,
    State,
    Work,
    final,
    migrate,
    open_sqlite,
    phase,
    settled,
    start,
    state,
    state_guard,
    step,
)

PRESS = Lane("press", workers=3)


class Works:
    """The agents: whatever the steps need from the world."""

    async def tell(self, text: str) -> None:
        print(text)

    async def print_title(self, title: str, key: str) -> str | None:
        return f"pallet of {title}" if title.isascii() else None

    async def pulp(self, pallet: str) -> None:
        print(f"pulped: {pallet}")

    async def has_arrived(self, order: str) -> bool:
        return True


class Run(State):
    titles: tuple[str, ...]


class Drafting(Run):
    pass


class Proofing(Run):
    pass


class Pressing(Run):
    pass


class Shipped(Run):
    pallets: tuple[str, ...]
    delivered: bool = False


class Abandoned(Run):
    pass


class OpenRun(Signal):
    titles: tuple[str, ...]


class RunOpened(Event):
    titles: tuple[str, ...]


class AddTitle(Signal):
    title: str


class Submit(Signal):
    pass


class Approve(Signal):
    pass


class Abandon(Signal):
    pass


class Reprint(Signal):
    pass


class TitlesPrinted(Event):
    pallets: tuple[str, ...]


class PressJammed(Event):
    pass


class Delivered(Event):
    pass


async def open_run(signal: OpenRun, _: Works) -> RunOpened:
    return RunOpened(titles=signal.titles)


def is_new_title(run: Run, add: AddTitle) -> bool:
    return add.title not in run.titles


@state_guard
def was_delivered(shipped: Shipped) -> bool:
    return shipped.delivered


def after_a_week(_: Run, since: datetime) -> datetime:
    return since + timedelta(days=7)


def after_two_days(_: Run, since: datetime) -> datetime:
    return since + timedelta(days=2)


def daily_until_delivered(shipped: Shipped, since: datetime) -> datetime | None:
    return None if shipped.delivered else since + timedelta(days=1)


def abandon(run: Run, _: Event) -> Abandoned:
    return Abandoned(titles=run.titles)


def press(run: Run, _: Event) -> Pressing:
    return Pressing(titles=run.titles)


def ship(run: Pressing, printed: TitlesPrinted) -> Shipped:
    return Shipped(titles=run.titles, pallets=printed.pallets)


@step(retry=Retry(attempts=3), sends=True)
async def send_proofs(job: Context[Proofing, Works]) -> None:
    await job.agents.tell(f"Please check the proofs of {len(job.state.titles)} titles.")


@step(retry=Retry(attempts=3), sends=True)
async def remind(job: Context[Proofing, Works]) -> None:
    await job.agents.tell("The proofs are still waiting.")


@step(retry=Retry(attempts=3), sends=True)
async def send_invoice(job: Context[Shipped, Works]) -> None:
    await job.agents.tell(f"Invoice for {len(job.state.pallets)} pallets.")


def titles(work: Work[Pressing]) -> tuple[str, ...]:
    return work.state.titles


@step(retry=Retry(attempts=3), can_fail=True, lasting=True, lane=PRESS)
async def print_title(job: Context[Pressing, Works]) -> str:
    pallet = await job.agents.print_title(job.item, job.key)
    if pallet is None:
        raise Failure(PressJammed())
    return pallet


@step(retry=Retry(attempts=3))
async def pulp_title(job: Context[Pressing, Works]) -> None:
    await job.agents.pulp(job.result_of(print_title))


def titles_printed(work: Work[Pressing]) -> TitlesPrinted:
    pallets = work.results_of(print_title)
    return TitlesPrinted(pallets=tuple(pallets[title] for title in work.state.titles))


@step(retry=Retry(attempts=3))
async def track_delivery(job: Context[Shipped, Works]) -> Delivered | None:
    return Delivered() if await job.agents.has_arrived(job.instance_id) else None


class OrderedTitle(SQLModel, table=True):
    metadata = MetaData()
    __tablename__ = "ordered_titles"

    instance_id: str = Field(primary_key=True)
    title: str = Field(primary_key=True)
    state: str


def ordered_titles(run: Instance) -> Iterator[OrderedTitle]:
    if isinstance(run.state, Run):
        for title in run.state.titles:
            yield OrderedTitle(instance_id=run.id, title=title, state=run.state_name)


PRINT_RUN = Process(
    "print run",
    start(OpenRun, open_run, RunOpened, Drafting, lambda e: Drafting(titles=e.titles)),

    phase(
        "Ordering",
        state(Drafting)
        .on(Submit, Proofing, lambda s, e: Proofing(titles=s.titles)),

        state(Proofing)
        .notifies(send_proofs)
        .timer(remind, after_two_days)
        .on(Approve, Pressing, press)
        .stays(AddTitle, lambda s, e: Proofing(titles=(*s.titles, e.title)), is_new_title),
        of=Run,
    )
    .on(Abandon, Abandoned, abandon)
    .expires(after_a_week, Abandoned, abandon),

    state(Pressing)
    .runs(print_title.undone_by(pulp_title).for_each(titles, at_once=2))
    .then(TitlesPrinted, titles_printed)
    .on(TitlesPrinted, Shipped, ship, notifies=[send_invoice])
    .on(PressJammed, Abandoned, abandon),

    settled(Shipped)
    .timer(track_delivery, daily_until_delivered, repeats=True, returns=Delivered)
    .stays(Delivered, lambda s, e: s.model_copy(update={"delivered": True}))
    .on(Reprint, Pressing, press, was_delivered),

    final(Abandoned),
    projections=[Projection.of_instances(OrderedTitle, ordered_titles)],
)  # fmt: skip


async def main(path: Path) -> None:
    database = await open_sqlite(path)
    await migrate(database)
    await database.write(OrderedTitle.metadata.create_all)
    engine = Engine(PRINT_RUN, database, Works())
    async with EmbeddedRunner(engine):
        run = await engine.start(OpenRun(titles=("Atlas", "Almanac")), actor="ana")
        for signal in (Submit(), AddTitle(title="Diary"), Approve()):
            await engine.signal(run.id, signal, actor="ana")
        await engine.wait(run.id, timeout=5)
    shipped = select(OrderedTitle.title).where(OrderedTitle.state == "Shipped")
    print(sorted(await database.read(lambda link: Session(link).exec(shipped).all())))
    await database.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder) / "works.db"))
