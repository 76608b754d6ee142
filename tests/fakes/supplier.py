"""What the fake suppliers share: a ledger, faults on demand, and two ways to reach them."""

import json
import socket
import threading
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from email.utils import format_datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import httpx

DROP = "close the connection without a word"
HANG = "keep the connection open, and say nothing"


@dataclass(frozen=True)
class Fault:
    """One call that goes wrong."""

    reply: httpx.Response | str | None = None
    """Sent instead of the true reply. None sends the true one."""
    commits: bool = False
    """Whether the call takes effect all the same."""
    takes: timedelta = timedelta(0)
    """How long after the call it takes effect."""
    listed_after: timedelta = timedelta(0)
    """How long after that a look-up shows what was sold."""


@dataclass
class Sale:
    id: str
    key: str | None
    amount: Decimal
    currency: str
    request: dict
    listed_at: datetime
    record: dict = field(default_factory=dict)
    cancelled: bool = False
    fee: Decimal = Decimal(0)


class FakeSupplier:
    """Subclasses name each call in `route`, and answer it in the method of that name."""

    def __init__(self, clock=None):
        self.now = clock.now if clock else lambda: datetime.now(UTC)
        self.ledger = []
        self.calls = defaultdict(list)
        self.chaos = lambda call: None
        """Asked for a fault whenever none is scripted."""
        self._scripts = defaultdict(deque)
        self._slow_calls = []
        self._listing_delay = timedelta(0)
        self._numbers = count(1)
        self._lock = threading.RLock()

    @property
    def held(self):
        self.catch_up()
        return [sale for sale in self.ledger if not sale.cancelled]

    def misbehave(self, call, *faults, times=1):
        self._scripts[call].extend(faults * times)

    def behave(self):
        self._scripts.clear()

    def catch_up(self):
        """Let the slow calls whose time has come take effect."""
        with self._lock:
            due = [entry for entry in self._slow_calls if entry[0] <= self.now()]
            self._slow_calls = [entry for entry in self._slow_calls if entry not in due]
            for at, call, request, fault in due:
                # The clock may have jumped: the wait to be listed began when the call was due.
                left = fault.listed_after - (self.now() - at)
                self._take_effect(call, request, replace(fault, listed_after=left))

    def answer(self, request):
        with self._lock:
            self.catch_up()
            call = self.route(request)
            self.calls[call].append(request)
            script = self._scripts[call]
            fault = (script.popleft() if script else self.chaos(call)) or Fault(commits=True)
            reply = None
            if fault.takes:
                self._slow_calls.append((self.now() + fault.takes, call, request, fault))
            elif fault.commits:
                reply = self._take_effect(call, request, fault)
            return fault.reply or reply

    def transport(self):
        """Reach the fake without a socket."""

        def answer(request):
            reply = self.answer(request)
            if reply is DROP:
                raise httpx.RemoteProtocolError("closed")
            if reply is HANG:
                raise httpx.ReadTimeout("silent")
            return httpx.Response(reply.status_code, headers=reply.headers, content=reply.content)

        return httpx.MockTransport(answer)

    @contextmanager
    def serving(self):
        """Reach the fake over HTTP on loopback, at `self.url`."""
        with _Server(("127.0.0.1", 0), _Handler) as server:
            server.fake = self
            self.url = f"http://127.0.0.1:{server.server_port}{self.prefix}"
            thread = threading.Thread(target=server.serve_forever, args=(0.005,))
            thread.start()
            try:
                yield self
            finally:
                server.shutdown()
                thread.join()

    def _take_effect(self, call, request, fault):
        self._listing_delay = fault.listed_after
        return self.turn_away(request) or getattr(self, f"_{call}")(request)

    def _sell(self, prefix, key, amount, currency, request):
        listed_at = self.now() + self._listing_delay
        sale = Sale(self._new_id(prefix), key, Decimal(amount), currency, request, listed_at)
        self.ledger.append(sale)
        return sale

    def _new_id(self, prefix):
        return f"{prefix}{next(self._numbers):06}"


def body_of(request):
    return json.loads(request.content)


class _Server(ThreadingHTTPServer):
    request_queue_size = 64


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        url = f"http://127.0.0.1{self.path}"
        request = httpx.Request(self.command, url, headers=self.headers.items(), content=content)
        reply = self.server.fake.answer(request)
        with suppress(OSError):  # The caller may have given up.
            if reply is HANG:
                self.rfile.read()
            elif reply is DROP:
                self.connection.shutdown(socket.SHUT_RDWR)
            else:
                self.send_response_only(reply.status_code)
                self.send_header("Date", format_datetime(self.server.fake.now(), usegmt=True))
                for name, value in reply.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(reply.content)

    do_GET = do_POST = do_PUT = respond
