"""Lets Procrastinate use our pool and our transactions, and so our time limits and errors."""

from typing import Any, Self

from procrastinate import BaseConnector
from sqlalchemy import Connection

from statemachine.store.database import SharedDatabase

Row = dict[str, Any]


class Connector(BaseConnector):
    def __init__(self, database: SharedDatabase) -> None:
        self._database = database

    def get_sync_connector(self) -> Self:
        return self

    def execute_query_all_with_connection(
        self, connection: Connection, query: str, **arguments: Any
    ) -> list[Row]:
        return [row._asdict() for row in connection.exec_driver_sql(query, arguments)]

    async def execute_query_all_async(self, query: str, **arguments: Any) -> list[Row]:
        return await self._database.execute(query, arguments)

    async def execute_query_one_async(self, query: str, **arguments: Any) -> Row:
        [row] = await self._database.execute(query, arguments)
        return row

    async def execute_query_async(self, query: str, **arguments: Any) -> None:
        await self._database.execute(query, arguments)
