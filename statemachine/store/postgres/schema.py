"""Procrastinate's tables. It ships migrations, and leaves it to us to remember which have run."""

from pathlib import Path

from procrastinate.schema import SchemaManager
from sqlalchemy import Column, Connection, MetaData, String, Table, insert, select

_APPLIED = Table("queue_migrations", MetaData(), Column("name", String, primary_key=True))


def upgrade_queue(connection: Connection) -> None:
    _APPLIED.create(connection, checkfirst=True)
    applied = set(connection.scalars(select(_APPLIED.c.name)))
    shipped = sorted(Path(SchemaManager.get_migrations_path()).glob("*.sql"))
    missing = [path for path in shipped if path.name not in applied]
    scripts = [p.read_text("utf-8") for p in missing] if applied else [SchemaManager.get_schema()]
    for script in scripts:
        connection.exec_driver_sql(script, execution_options={"no_parameters": True})
    if missing:
        connection.execute(insert(_APPLIED), [{"name": path.name} for path in missing])
