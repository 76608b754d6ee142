"""What the engine needs of PostgreSQL itself."""

import asyncio
import secrets
import subprocess
import sys
import traceback

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import make_url, text
from sqlalchemy.exc import IntegrityError

from statemachine import StorageUnavailable, UnknownInstance, migrate, open_postgres
from statemachine.store.tables import METADATA
from tests import databases
from tests.fakes.network import Network

postgres = pytest.mark.postgres


@pytest.fixture
async def network(postgres_url):
    async with Network(postgres_url) as network:
        yield network


@pytest.fixture
async def database(network):
    database = await open_postgres(network.url)
    await database.write(sql("CREATE TABLE t (id int PRIMARY KEY, n int, name text UNIQUE)"))
    yield database
    await database.close()


def sql(statement, **values):
    def run(connection):
        result = connection.execute(text(statement), values)
        return result.scalars().all() if result.returns_rows else None

    return run


def test_importing_the_engine_imports_no_postgres_library():
    code = "import sys, statemachine; sys.exit(bool({'psycopg', 'procrastinate'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


async def test_an_unknown_id_may_hold_any_character(run):
    with pytest.raises(UnknownInstance):
        await run.engine.get("a\0b")
    with pytest.raises(UnknownInstance):
        await run.engine.retry("a\0b")
    assert await run.engine.newest(state="\0", after="\0") == []


async def test_a_password_with_a_bare_at_sign_is_refused_and_not_quoted():
    with pytest.raises(StorageUnavailable, match="write @ as %40") as raised:
        await open_postgres("postgresql://me:un@escaped@127.0.0.1:1/trips")
    assert "escaped" not in str(raised.value)


@postgres
async def test_a_value_too_long_for_an_index_is_no_outage(database):
    with pytest.raises(ValueError, match="cannot take this value"):
        await database.write(sql("INSERT INTO t VALUES (1, 0, :n)", n=secrets.token_hex(5000)))


@postgres
async def test_commits_are_synced_whatever_the_default_and_both_schemes_work(postgres_url):
    careless = make_url(postgres_url).set(
        drivername="postgres", query={"options": "-c synchronous_commit=off"}
    )
    database = await open_postgres(careless)
    assert await database.write(sql("SHOW synchronous_commit")) == ["on"]
    assert await database.write(sql("SHOW idle_in_transaction_session_timeout")) == ["5s"]
    await database.close()


@postgres
async def test_a_read_sees_one_view_and_a_reader_cannot_write(database, postgres_url):
    def count_around_an_insert(connection):
        before = sql("SELECT count(*) FROM t")(connection)
        databases.sql(postgres_url, "INSERT INTO t VALUES (1)")
        return before + sql("SELECT count(*) FROM t")(connection)

    assert await database.read(count_around_an_insert) == [0, 0]
    reader = await open_postgres(postgres_url, read_only=True)
    with pytest.raises(StorageUnavailable, match="read-only"):
        await reader.write(sql("DELETE FROM t"))
    await reader.close()


@postgres
async def test_a_write_that_raises_is_undone(database):
    def half_done(connection):
        sql("INSERT INTO t VALUES (1)")(connection)
        raise KeyError

    with pytest.raises(KeyError):
        await database.write(half_done)
    assert await database.read(sql("SELECT id FROM t")) == []


@postgres
async def test_the_loser_of_a_deadlock_is_run_again(database):
    began = []

    def add_to(first, second):
        def change(connection):
            began.append(first)
            sql("UPDATE t SET n = n + 1 WHERE id = :id", id=first)(connection)
            sql("SELECT pg_sleep(0.3)")(connection)
            sql("UPDATE t SET n = n + 1 WHERE id = :id", id=second)(connection)

        return database.write(change)

    await database.write(sql("INSERT INTO t VALUES (1, 0), (2, 0)"))
    await asyncio.gather(add_to(1, 2), add_to(2, 1))
    assert len(began) == 3
    assert await database.read(sql("SELECT n FROM t")) == [2, 2]


@postgres
async def test_a_commit_that_was_not_answered_is_not_sent_again(database, network):
    await database.write(sql("INSERT INTO t VALUES (1, 0)"))
    network.lose_answer(b"COMMIT")
    with pytest.raises(StorageUnavailable):
        await database.write(sql("UPDATE t SET n = n + 1"))
    assert await database.read(sql("SELECT n FROM t")) == [1]


@postgres
async def test_an_outage_is_reported_and_one_that_is_over_goes_unnoticed(database, network):
    network.cut()
    network.mend()
    await database.write(sql("INSERT INTO t VALUES (1)"))
    network.cut()
    with pytest.raises(StorageUnavailable, match="PostgreSQL: connection failed"):
        await database.read(sql("SELECT id FROM t"))
    network.mend()
    assert await database.read(sql("SELECT id FROM t")) == [1]


@postgres
@pytest.mark.slow
async def test_nobody_waits_for_ever_on_a_silent_server(database, network):
    network.fall_silent()
    calls = [database.write(sql("DELETE FROM t")) for _ in range(20)]
    async with asyncio.timeout(30):
        errors = await asyncio.gather(*calls, return_exceptions=True)
    assert {type(error) for error in errors} == {StorageUnavailable}
    network.mend()
    assert await database.read(sql("SELECT id FROM t")) == []


@postgres
async def test_a_full_disk_is_unavailable(database):
    full = "DO $$ BEGIN RAISE 'could not extend file' USING ERRCODE = 'disk_full'; END $$"
    with pytest.raises(StorageUnavailable, match="could not extend file"):
        await database.write(sql(full))


@postgres
async def test_errors_quote_no_row_and_no_password(database, network):
    secret = "Rita-Moura"
    await database.write(sql("INSERT INTO t VALUES (1, 0, :name)", name=secret))
    nowhere = make_url(network.url).set(password=secret, database="nowhere")
    for kind, call in [
        (IntegrityError, database.write(sql("INSERT INTO t VALUES (2, 0, :name)", name=secret))),
        (IntegrityError, database.write(sql("UPDATE t SET id = NULL"))),
        (ValueError, database.read(sql("SELECT name::int FROM t"))),
        (StorageUnavailable, open_postgres(nowhere)),
    ]:
        with pytest.raises(kind) as raised:
            await call
        assert secret not in "".join(traceback.format_exception(raised.value))


@postgres
async def test_processes_that_start_at_once_make_the_declared_tables(postgres_url):
    def differences(connection):
        def ours(name, kind, _):
            return kind != "table" or name in METADATA.tables

        context = MigrationContext.configure(connection, opts={"include_name": ours})
        return compare_metadata(context, METADATA)

    processes = [await open_postgres(postgres_url) for _ in range(4)]
    await asyncio.gather(*map(migrate, processes))
    assert await processes[0].read(differences) == []
    assert await processes[0].read(sql("SELECT count(*) FROM procrastinate_jobs")) == [0]
    await asyncio.gather(*(database.close() for database in processes))


@postgres
async def test_a_later_procrastinate_gets_its_new_migrations(database, postgres_url):
    from procrastinate.schema import migrations_path

    await database.write(sql("CREATE TABLE queue_migrations (name varchar PRIMARY KEY)"))
    for path in sorted(migrations_path.glob("*.sql")):
        if path.name < "03.03":
            databases.sql(postgres_url, path.read_text())
            await database.write(sql("INSERT INTO queue_migrations VALUES (:n)", n=path.name))
    from_3_4 = sql("SELECT count(*) FROM pg_proc WHERE proname = 'procrastinate_retry_job_v2'")
    assert await database.read(from_3_4) == [0]
    await migrate(database)
    await migrate(database)
    assert await database.read(from_3_4) == [1]
