"""The traveller and the operator. Neither knows more than a real one could."""

from contextlib import suppress
from datetime import timedelta

from statemachine import Refused
from tripagent.desk import OPERATOR, Actor, Visit
from tripagent.desk.commands import BOOK, CANCEL, RESOLVE, RETRY
from tripagent.domain.criteria import StatedCriteria
from tripagent.domain.travellers import Passport, Traveller
from tripagent.trip.signals import FindTrip

_PASSPORT = Passport(number="XK4471902", country="PT", expires_on="2031-01-01")
_PARTY = [
    Traveller(given_name=name, family_name="Moura", born_on=born, gender="f", passport=_PASSPORT)
    for name, born in (("Rita", "1989-05-02"), ("Ana", "1991-02-03"), ("Eva", "1960-08-09"))
]
_MOST_CHOICES = 4
_TOUR = (("ICN", "HND", 7), ("HND", "KIX", 10), ("KIX", "TPE", 12), ("TPE", "ICN", 15))


class Customer:
    def __init__(self, dice):
        self._dice = dice
        self._party = _PARTY[: dice.randint(1, 3)]
        self.accepted = {}
        """Each option that was chosen, by its id."""

    def request(self):
        route = self._tour() if self._dice.random() < 0.4 else self._there_and_back()
        criteria = StatedCriteria(adults=len(self._party), **route)
        return FindTrip(criteria=criteria, email="rita@example.com")

    def _there_and_back(self):
        both = ("flights", "accommodation")
        return {
            "origin": "ICN",
            "destination": "HND",
            "depart_on": "2027-05-07",
            "return_on": "2027-05-14",
            "include": self._dice.choices([both, both[:1], both[1:]], (8, 1, 1))[0],
        }

    def _tour(self):
        """Three or four legs, now and then with no room between two of them."""
        legs = [
            {"origin": origin, "destination": destination, "depart_on": f"2027-05-{day:02}"}
            for origin, destination, day in _TOUR[: self._dice.randint(3, 4)]
        ]
        if self._dice.random() < 0.2:
            self._dice.choice(legs[:-1])["stay"] = False
        return {"legs": legs}

    def thinking_time(self):
        return timedelta(minutes=self._dice.choice((1, 45, 2 * 24 * 60)))

    async def choose(self, desk, trip):
        actor = Actor.traveller_of(trip.id)
        with suppress(Refused):
            if len(self.accepted) >= _MOST_CHOICES:
                await _run(desk, actor, CANCEL, trip)
                return
            option = self._dice.choice(trip.state.options)
            self.accepted[option.id] = option
            choice = {"option_id": option.id, "travellers": self._party, "phone": "+351912345678"}
            for _ in range(self._dice.choice((1, 1, 2))):  # Some press the button twice.
                await _run(desk, actor, BOOK, trip, **choice)


class Operator:
    """Goes by what the supplier's dashboard lists, which can be hours behind."""

    def __init__(self, dice, airline, hotels):
        self._dice, self._airline, self._hotels = dice, airline, hotels

    def response_time(self):
        return timedelta(seconds=self._dice.choice((1, 40, 200, 1800, 8 * 3600)))

    async def attend(self, desk, trip):
        incident = trip.incident
        with suppress(Refused):
            if incident.kind == "review":
                await self._review(desk, trip)
            elif (
                incident.kind == "watch"
                or trip.state_name != "Booking"
                or self._dice.random() < 0.4
            ):
                await _run(desk, OPERATOR, RETRY, trip)
            elif incident.kind == "undo":
                await self._release(desk, trip)
            else:
                fake = self._airline if incident.step == "book_flights" else self._hotels
                sale = _listed(fake, _key_of_the_order(trip))
                await _resolve(desk, trip, sale is not None, sale and reference_of(sale))

    async def _review(self, desk, trip):
        task = trip.stuck_tasks[0]
        sales = [sale for sale in (*self._airline.held, *self._hotels.held) if names(task, sale)]
        listed = [sale for sale in sales if sale.listed_at <= self._airline.now()]
        if not listed and self._airline.now() < task.since + timedelta(hours=8):
            return
        given_up = any(each.kind == "undo" for each in trip.tasks.values())
        for sale in listed:
            in_booking = not given_up and sale.key.startswith(f"{trip.id}-{trip.entered}-")
            confirmed = reference_of(sale) in str(getattr(trip.state, "confirmation", ""))
            sale.cancelled = not (in_booking or confirmed)
        await _resolve(desk, trip, True, None)

    async def _release(self, desk, trip):
        by_hand = self._dice.random() < 0.6
        for sale in self._hotels.held:
            sale.cancelled = by_hand and sale.key == _key_of_the_order(trip)
        await _resolve(desk, trip, by_hand, None)


async def _run(desk, actor, command, trip, **body):
    """On the trip as they last saw it, which may be out of date."""
    await desk.run(command, Visit(desk.engine, desk.agents, actor, trip), command.body(**body))


async def _resolve(desk, trip, done, reference):
    outcome = "done" if done else "not_done"
    await _run(desk, OPERATOR, RESOLVE, trip, outcome=outcome, reference=reference)


def _key_of_the_order(trip):
    """Of the purchase that is stuck, or that cannot be released."""
    step, item = trip.incident.step.replace("release_", "book_"), trip.incident.item
    return "-".join(filter(None, (trip.id, str(trip.entered), step, item)))


def names(incident, sale):
    return sale.id in incident.error or sale.key in incident.error


def reference_of(sale):
    return sale.record.get("booking_reference", sale.id)


def _listed(fake, key):
    return next((s for s in fake.held if s.key == key and s.listed_at <= fake.now()), None)
