"""The whole service in the test's process, wired as in production but on a test clock."""

from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import httpx

from api.app import create_app
from api.settings import Settings
from api.wiring import MAX_WORKING, Runtime, open_runtime
from statemachine import ManualClock, verify
from tripagent.process import TRIP

ADDRESS = "http://127.0.0.1:8000"
NOW = datetime(2027, 1, 15, 12, tzinfo=UTC)
QUESTION = (
    "Find a trip from Seoul to Tokyo and back, from 2027-05-07 to 2027-05-14. The flight price not"
    " higher than 300 total and the total accommodation for the week not higher than 600."
    " Send the suggestion to noop@example.com"
)
RITA = {"given_name": "Rita", "family_name": "Moura", "born_on": "1989-05-02", "gender": "f"}
PHONE = "+351912345678"


class OnlyArguments(Settings):
    """Deaf to the developer's environment and `.env`, which may hold real keys."""

    @classmethod
    def settings_customise_sources(cls, settings_cls, init_settings, **_):
        return (init_settings,)


def choice(trip, index=0, **changes):
    option_id = trip["options"][index]["id"]
    return {"option_id": option_id, "travellers": [RITA], "phone": PHONE} | changes


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


@dataclass
class App:
    runtime: Runtime
    clock: ManualClock
    http: httpx.AsyncClient

    async def settle(self):
        await self.runtime.runner.settle()

    async def pass_time(self, step=None, **duration):
        """Move the clock, all at once or by `step` seconds, and run what falls due."""
        left = timedelta(**duration)
        while left:
            stride = min(left, timedelta(seconds=step)) if step else left
            self.clock.advance(stride)
            left -= stride
            await self.settle()

    async def get(self, trip, part=""):
        response = await self.http.get(f"/trips/{trip['id']}{part}")
        assert response.status_code == 200, response.text
        return response.json()

    async def events(self, trip):
        return (await self.get(trip, "/events"))["items"]

    async def mail(self, trip):
        return (await self.get(trip, "/mail"))["items"]

    async def post(self, trip, signal, body=None, **options):
        return await self.http.post(f"/trips/{trip['id']}/{signal}", json=body, **options)

    async def settled(self, response):
        """The trip of an accepted request, once it has done all that it can for now."""
        assert response.status_code == 202, response.text
        await self.settle()
        return await self.get(response.json())

    async def ask(self, question=QUESTION, **body):
        return await self.settled(
            await self.http.post("/trips", json={"question": question} | body)
        )

    async def signal(self, trip, signal, body=None):
        return await self.settled(await self.post(trip, signal, body))

    async def book(self, trip, index=0, **changes):
        return await self.signal(trip, "book", choice(trip, index, **changes))

    async def differences(self):
        return (await verify(TRIP, self.runtime.engine.database))[1]


@asynccontextmanager
async def running(
    database_url, *, clock=None, agents=None, run_trips=True, max_working=MAX_WORKING, **settings
):
    """`agents` replaces some: a dict of `Agents`' fields, or a function of the wired `Agents`."""
    clock = clock or ManualClock(NOW)
    async with (
        open_runtime(
            OnlyArguments(database_url=database_url, **settings),
            address=ADDRESS,
            clock=clock,
            run_trips=run_trips,
            max_working=max_working,
            swap_agents=agents
            if callable(agents)
            else lambda wired: replace(wired, **(agents or {})),
        ) as runtime,
        httpx.AsyncClient(
            transport=httpx.ASGITransport(create_app(runtime)),
            base_url=ADDRESS,
            headers=bearer(settings["api_key"]) if "api_key" in settings else {},
        ) as http,
    ):
        yield App(runtime, clock, http)
