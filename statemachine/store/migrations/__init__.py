"""Alembic, for the engine's tables and for an application's own."""

from importlib.resources import files

from sqlalchemy import Connection, func, select

from statemachine.declare.errors import StorageUnavailable
from statemachine.store.database import TAKES_LONG, Database

_ENGINE = "statemachine.migrations"  # what callers know this package by
_MIGRATION_LOCK = 0x73746D63


async def migrate(database: Database, package: str = _ENGINE) -> None:
    """Apply the revisions in `package`'s folder `versions`, all or none."""
    located = __name__ if package == _ENGINE else package
    await database.write(lambda connection: _upgrade(connection, located))


def _upgrade(connection: Connection, package: str) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.util import CommandError

    if connection.dialect.name == "postgresql":
        _prepare_postgres(connection, with_queue=package == __name__)
    version_table = f"{package.partition('.')[0]}_version"
    config = Config(attributes={"connection": connection, "version_table": version_table})
    for option, folder in (
        ("script_location", files(__name__)),
        ("version_locations", files(package) / "versions"),
    ):
        config.set_main_option(option, str(folder).replace("%", "%%"))
    config.set_main_option("path_separator", "newline")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        raise StorageUnavailable(f"the database is from a later release: {error}") from error


def _prepare_postgres(connection: Connection, with_queue: bool) -> None:
    from statemachine.store.postgres.schema import upgrade_queue

    connection.execution_options(**{TAKES_LONG: True})
    connection.exec_driver_sql("SET LOCAL statement_timeout = 0")
    connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))  # one at a time
    if with_queue:
        upgrade_queue(connection)
