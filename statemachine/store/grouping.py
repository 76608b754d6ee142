"""Group commit: requests that arrive while one transaction is being written share the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

Request = TypeVar("Request")
Answer = TypeVar("Answer")

LARGEST_GROUP = 256


class Grouper(Generic[Request, Answer]):
    """`serve` answers a group in order. It may give a request an exception, or raise for all."""

    def __init__(
        self, serve: Callable[[list[Request]], Awaitable[Sequence[Answer | Exception]]]
    ) -> None:
        self._serve = serve
        self._waiting: list[tuple[Request, asyncio.Future[Answer]]] = []
        self._server: asyncio.Task[None] | None = None

    def submit(self, request: Request) -> Awaitable[Answer]:
        """The request is served even if its caller stops waiting."""
        future: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._waiting.append((request, future))
        if self._server is None or self._server.done():
            self._server = asyncio.create_task(self._serve_all())
        return future

    async def drain(self) -> None:
        if self._server:
            await asyncio.shield(self._server)

    async def _serve_all(self) -> None:
        while self._waiting:
            group, self._waiting = self._waiting[:LARGEST_GROUP], self._waiting[LARGEST_GROUP:]
            try:
                answers = await self._serve([request for request, _ in group])
            except Exception as error:
                answers = [error] * len(group)
            for (_, future), answer in zip(group, answers, strict=True):
                if future.cancelled():
                    continue
                if isinstance(answer, Exception):
                    future.set_exception(answer)
                else:
                    future.set_result(answer)
