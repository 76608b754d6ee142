"""The network between a client and a database on loopback, which can be told to fail."""

import asyncio
from contextlib import suppress

from sqlalchemy import make_url


class Network:
    """Within `async with`, `url` leads to the database."""

    def __init__(self, url):
        self._target = make_url(url)
        self._ends, self._links = set(), set()
        self._is_cut, self._last_words = False, None
        self._flowing = asyncio.Event()
        self._flowing.set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, "127.0.0.1", 0)
        port = self._server.sockets[0].getsockname()[1]
        url = self._target.set(host="127.0.0.1", port=port, query={"sslmode": "disable"})
        self.url = url.render_as_string(hide_password=False)
        return self

    async def __aexit__(self, *_):
        self._server.close()
        self.cut()
        self._flowing.set()
        await asyncio.gather(*self._links)

    def cut(self):
        """Break every connection, and refuse new ones."""
        self._is_cut = True
        while self._ends:
            self._ends.pop().close()

    def fall_silent(self):
        """Keep connections open, and pass nothing on."""
        self._flowing.clear()

    def lose_answer(self, containing):
        """Break the next connection on which the server says this, before the client hears it."""
        self._last_words = containing

    def mend(self):
        self._is_cut = False
        self._flowing.set()

    async def _link(self, from_client, to_client):
        self._links.add(asyncio.current_task())
        if self._is_cut:
            to_client.close()
            return
        address = self._target.host, self._target.port or 5432
        from_server, to_server = await asyncio.open_connection(*address)
        self._ends |= {to_client, to_server}
        await asyncio.gather(
            self._carry(from_client, to_server, is_answer=False),
            self._carry(from_server, to_client, is_answer=True),
        )

    async def _carry(self, source, sink, is_answer):
        with suppress(ConnectionError):
            while data := await source.read(65536):
                await self._flowing.wait()
                if is_answer and self._last_words and self._last_words in data:
                    self._last_words = None
                    break
                if sink.is_closing():
                    break
                sink.write(data)
        sink.close()
