"""Reading a database from an earlier release as it is, such as a backup, without changing it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Column, Connection, DefaultClause, cast, event, inspect, literal
from sqlalchemy.sql.visitors import replacement_traverse

from statemachine.store.tables import METADATA


@contextmanager
def as_if_migrated(connection: Connection) -> Iterator[None]:
    """Within it, a column that a migration would add reads as the default that it would get."""
    missing = _missing_columns(connection)

    def stand_in(element: Any, **_: Any) -> Any:
        if not isinstance(element, Column) or (element.table.name, element.name) not in missing:
            return None
        default = element.server_default
        value = literal(default.arg if isinstance(default, DefaultClause) else None)
        return cast(value, element.type).label(element.name)

    def rewrite(_: Connection, statement: Any, many: Any, one: Any, __: Any) -> tuple[Any, ...]:
        return replacement_traverse(statement, {}, stand_in) if missing else statement, many, one

    event.listen(connection, "before_execute", rewrite, retval=True)
    try:
        yield
    finally:
        event.remove(connection, "before_execute", rewrite)


def _missing_columns(connection: Connection) -> set[tuple[str, str]]:
    found = inspect(connection).get_multi_columns(filter_names=list(METADATA.tables))
    return {
        (table, name)
        for (_, table), columns in found.items()
        for name in {*METADATA.tables[table].columns.keys()} - {each["name"] for each in columns}
    }
