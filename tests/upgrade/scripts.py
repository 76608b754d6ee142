"""A database of either kind as a compressed SQL script, and back."""

import gzip
import sqlite3
import subprocess
from contextlib import closing

from tests import databases


def kind_of(database_url):
    return "sqlite" if database_url.startswith("sqlite") else "postgres"


def _sqlite(database_url):
    return closing(sqlite3.connect(database_url.removeprefix("sqlite:///")))


def write_once(path, text):
    with path.open("xb") as file:
        file.write(gzip.compress(text.encode(), mtime=0))


def read(path):
    return gzip.decompress(path.read_bytes()).decode()


def script_of(database_url):
    if kind_of(database_url) == "sqlite":
        with _sqlite(database_url) as database:
            return "\n".join(database.iterdump())
    dump = subprocess.check_output(["pg_dump", "--inserts", "--no-owner", database_url], text=True)
    # Commands for psql begin with a backslash, and are no SQL.
    return "\n".join(line for line in dump.split("\n") if not line.startswith("\\"))


def restore(folder, name, database_url):
    """Load `NAME.KIND.sql.gz` into an empty database, and return the script."""
    script = read(folder / f"{name}.{kind_of(database_url)}.sql.gz")
    if kind_of(database_url) == "postgres":
        databases.sql(database_url, script)
    else:
        with _sqlite(database_url) as database:
            database.executescript(script)
    return script


def rows(database_url, query):
    if kind_of(database_url) == "postgres":
        return databases.sql(database_url, query)
    with _sqlite(database_url) as database:
        return database.execute(query).fetchall()
