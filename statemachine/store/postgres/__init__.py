"""PostgreSQL and Procrastinate. Neither library is imported until a database is opened."""

from sqlalchemy import URL, make_url

from statemachine.store.database import Database


async def open_postgres(url: URL | str, *, read_only: bool = False) -> Database:
    """Connect to a database that any number of processes may share."""
    from statemachine.store.postgres.database import Postgres

    database = Postgres(make_url(url), read_only)
    try:
        await database.check()
    except BaseException:
        await database.close()
        raise
    return database
