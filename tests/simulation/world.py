"""One trip from its request until nothing more happens."""

import asyncio
import heapq
from collections import Counter
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from itertools import count
from random import Random

from api.links import PageLinks
from statemachine import Engine, ManualClock
from tests.fakes.duffel import FakeDuffel, Fare
from tests.fakes.liteapi import FakeLiteApi, Hotel, Room, hotel_in
from tests.simulation import faults
from tests.simulation.people import Customer, Operator
from tests.simulation.workers import Worker
from tripagent.desk import Desk
from tripagent.mail import TemplateMailWriter
from tripagent.process import TRIP
from tripagent.rates import ReferenceRates
from tripagent.reading import RequestReader
from tripagent.trip.roster import Agents, Rules, Suppliers

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
_MOST_TURNS = 5000
_TAKEOVER_SECONDS = (0, 2, 30, 400)
_FROZEN_SECONDS = (1, 12, 60, 200, 1000, 30 * 3600)
_LAG_SECONDS = (0, 0, 60, 3600, 20 * 3600)
_MAIL_WRITER = TemplateMailWriter("trips@example.com")


class World:
    def __init__(self, seed, database, flight_adapter, stay_adapter):
        self.dice = dice = Random(seed)
        self.trip_id = f"trip{seed:06}"
        self.clock, self.database = ManualClock(START), database
        self.flight_adapter, self.stay_adapter = flight_adapter, stay_adapter
        self.counts = Counter()
        self.hazard = dice.choice((0, 0.005, 0.02))
        self.tolerance = Decimal(dice.choice((0, 0, 2, 50)))
        self._fault_odds = dice.choice((0.03, 0.1, 0.2))

        self.airline, self.hotels = FakeDuffel(self.clock), FakeLiteApi(self.clock)
        self.airline.fares = [Fare(), Fare("330.00", number=201, minutes=130, passports=True)]
        self.hotels.hotels = [
            Hotel(),
            Hotel("lp002", "Asakusa Inn", rooms=[Room(390, free_until_days_before=None)]),
            hotel_in("Osaka", rooms=[Room(180), Room(160, free_until_days_before=None)]),
            hotel_in("Taipei", rooms=[Room(210)]),
        ]
        self.airline.chaos = partial(self._fault, faults.at_duffel)
        self.hotels.chaos = partial(self._fault, faults.at_liteapi)

        self.customer = Customer(dice)
        self._operator = Operator(dice, self.airline, self.hotels)
        self._visits_left = dice.choice((0, 2, *[40] * 8))  # Some incidents are left open.
        self.reader = Engine(TRIP, database, None, clock=self.clock)
        self._workers, self._diary, self._expected, self._order = [], [], set(), count()

    def agents(self, flights, accommodations):
        return Agents(
            rules=Rules("USD", timedelta(days=3), None, None, self.tolerance),
            site="http://127.0.0.1",
            links_at=PageLinks,
            clock=self.clock,
            rates=ReferenceRates(),
            reader=RequestReader(),
            real=Suppliers(flights, accommodations),
            demo=Suppliers(),
            mail_writer=_MAIL_WRITER,
        )

    async def run(self):
        await self._add_worker()
        first = self._workers[0]
        try:
            with first.spared():
                await first.engine.start(self.customer.request())
            for _ in range(_MOST_TURNS):
                await asyncio.gather(*(worker.work() for worker in self._awake()))
                await self._retire([w for w in self._workers if w.is_dead] + self._awake()[:-1])
                if not await self._move_on():
                    return
            raise AssertionError("the trip never came to rest")
        finally:
            await self._retire(list(self._workers))

    async def _retire(self, workers):
        for worker in workers:
            self.counts["lost jobs"] += not worker.runner.healthy
            self._workers.remove(worker)
            await worker.bury()

    def notice_stopped(self, worker):
        self.counts["crashes" if worker.is_dead else "freezes"] += 1
        self._after(timedelta(seconds=self.dice.choice(_TAKEOVER_SECONDS)), self._add_worker)
        if not worker.is_dead:
            frozen_for = timedelta(seconds=self.dice.choice(_FROZEN_SECONDS))
            self._after(frozen_for, partial(self._wake, worker))

    async def _move_on(self):
        """Go to the next moment at which something happens. False if there is none."""
        trip = await self.reader.get(self.trip_id)
        if trip.state_name == "Sent":
            self._expect(self._choose, self.customer.thinking_time())
        if trip.incident and self._visits_left:
            self._expect(self._attend, self._operator.response_time())
        now = self.clock.now()
        due = [task.due_at for task in trip.tasks.values() if task.due_at and task.due_at > now]
        abandoned = trip.incident and not self._visits_left and now > START + timedelta(days=9)
        if not self._diary and (not due or abandoned):
            return False
        moments = [entry[0] for entry in self._diary[:1]]
        if due and self._awake():
            # Days of fruitless look-ups teach nothing, so most are slept through.
            lag = self.dice.choice(_LAG_SECONDS) if trip.status != "working" else 0
            moments.append(min(due) + timedelta(seconds=lag))
        moment = min(moments)
        self.clock.advance(max(moment - now, timedelta(0)))
        while self._diary and self._diary[0][0] <= self.clock.now():
            await heapq.heappop(self._diary)[2]()
        return True

    def _after(self, delay, action):
        heapq.heappush(self._diary, (self.clock.now() + delay, next(self._order), action))

    def _expect(self, visit, delay):
        async def arrive():
            self._expected.remove(visit)
            if workers := self._awake():
                with workers[-1].spared():
                    desk = Desk(workers[-1].engine, workers[-1].agents)
                    await visit(desk, await self.reader.get(self.trip_id))

        if visit not in self._expected:
            self._expected.add(visit)
            self._after(delay, arrive)

    async def _choose(self, desk, trip):
        if trip.state_name == "Sent":
            await self.customer.choose(desk, trip)

    async def _attend(self, desk, trip):
        if trip.incident:
            self._visits_left -= 1
            await self._operator.attend(desk, trip)

    async def _add_worker(self):
        self._workers.append(worker := Worker(self))
        await worker.start()

    async def _wake(self, worker):
        worker.wake()

    def _awake(self):
        return [worker for worker in self._workers if worker.is_awake]

    def _fault(self, pick, call):
        if self.dice.random() < 0.04:
            faults.move_the_market(self.dice, self.airline, self.hotels)
        odds = 0.45 if call in ("order", "book", "cancel") else self._fault_odds
        if self.dice.random() >= odds:
            return None
        self.counts["supplier faults"] += 1
        return pick(self.dice, call, self.clock.now())
