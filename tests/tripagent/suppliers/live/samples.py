from datetime import UTC, date, datetime, timedelta

import httpx

from tests.tripagent.requests import request_of
from tripagent.domain.money import Money
from tripagent.domain.purchases import Order
from tripagent.domain.request import Place
from tripagent.domain.travellers import Passport, Traveller

SEOUL = Place(name="Seoul", country="KR", code="SEL", airports=("GMP", "ICN"))
TOKYO = Place(name="Tokyo", country="JP", code="TYO", airports=("HND", "NRT"))
PASSPORT = Passport(number="XK4471902", country="PT", expires_on=date(2031, 1, 1))
HTML = "<html><body>Bad gateway</body></html>"


class SkippingClock:
    """Sleeping moves the time on at once."""

    def __init__(self):
        self.time = datetime(2027, 3, 1, 9, tzinfo=UTC)

    def now(self):
        return self.time

    async def sleep(self, seconds):
        self.time += timedelta(seconds=seconds)


class Wire(httpx.AsyncHTTPTransport):
    """Real HTTP without the cost of loading certificates. `patience` shortens the wait."""

    def __init__(self):
        super().__init__(verify=False, limits=httpx.Limits(max_keepalive_connections=0))
        self.patience = None
        self.asked_to_wait = []

    async def handle_async_request(self, request):
        timeouts = request.extensions["timeout"]
        self.asked_to_wait.append(timeouts["read"])
        timeouts["read"] = self.patience or timeouts["read"]
        return await super().handle_async_request(request)


def trip(**changes):
    dates = {"depart_on": date(2027, 5, 7), "return_on": date(2027, 5, 14)}
    return request_of(
        **{"origin": SEOUL, "destination": TOKYO, "currency": "USD"} | dates | changes
    )


def traveller(given_name="Rita", born_on="1989-05-02", **changes):
    details = {"family_name": "Moura", "gender": "f", **changes}
    return Traveller(given_name=given_name, born_on=born_on, **details)


def order_for(quote, request=None, travellers=None, key="trip-1-3-book"):
    return Order(
        key=key,
        quote=quote,
        request=request or trip(),
        travellers=travellers or (traveller(),),
        email="rita@example.com",
        phone="+351912345678",
    )


def usd(amount):
    return Money.of(str(amount), "USD")
