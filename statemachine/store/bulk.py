"""One statement for many rows.

On SQLite, `Connection.execute` spends longer preparing each row than the database spends
writing it. Here the statement is compiled once, and a value that many rows share, such as the
time of their batch, is converted once.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Delete, Dialect, Insert, Update
from sqlalchemy.sql.compiler import SQLCompiler

Statement = Insert | Update | Delete
_Converter = Callable[[Any], Any] | None


def execute_many(
    connection: Connection, statement: Statement, rows: Sequence[dict[str, Any]]
) -> None:
    """Every row must have the same keys."""
    if not rows:
        return
    compiled = _compiled(statement, connection.dialect, tuple(rows[0]))
    if compiled is None:
        connection.execute(statement, rows)
        return
    sql, parameters = compiled
    columns = [_converted([row[name] for row in rows], convert) for name, convert in parameters]
    connection.exec_driver_sql(sql, list(zip(*columns, strict=True)))


@lru_cache(maxsize=256)
def _compiled(
    statement: Statement, dialect: Dialect, keys: tuple[str, ...]
) -> tuple[str, list[tuple[str, _Converter]]] | None:
    compiled = statement.compile(dialect=dialect, column_keys=list(keys))
    assert isinstance(compiled, SQLCompiler)
    names = compiled.positiontup
    if not names or not set(names) <= set(keys):  # not SQLite, or a default must be filled in
        return None
    types = (compiled.binds[name].type.dialect_impl(dialect) for name in names)
    return str(compiled), [
        (n, t.bind_processor(dialect)) for n, t in zip(names, types, strict=True)
    ]


def _converted(values: list[Any], convert: _Converter) -> list[Any]:
    if convert is None:
        return values
    once = {key: convert(value) for key, value in {id(v): v for v in values}.items()}
    return [once[id(value)] for value in values]
