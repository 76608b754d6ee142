"""Ways to bring a trip into the states that the happy path does not reach."""

from dataclasses import replace

from sqlalchemy import text

from tripagent.trip.roster import Suppliers

SPANISH = (
    "Busca un viaje de Madrid a Roma del 7 al 14 de mayo de 2027 para dos adultos y un niño de"
    " 6 años. Envíalo a ana@example.com"
)
NOTHING_FITS = "Seoul to Tokyo from 2027-05-07 to 2027-05-14, 50 in total, to noop@example.com"


class _AskingForPassports:
    def __init__(self, supplier):
        self._supplier = supplier

    def __getattr__(self, name):
        return getattr(self._supplier, name)

    async def find_flights(self, *arguments):
        offers = await self._supplier.find_flights(*arguments)
        apart = tuple(map(_with_passports, offers.apart))
        return offers.model_copy(update={"whole": _with_passports(offers.whole), "apart": apart})


def _with_passports(flights):
    return tuple(each.model_copy(update={"needs_passports": True}) for each in flights)


def asking_for_passports(agents):
    flights = _AskingForPassports(agents.demo.flights)
    return replace(agents, demo=Suppliers(flights, agents.demo.accommodations))


class _RisingOnce:
    def __init__(self, supplier):
        self._supplier, self._rises = supplier, [50]

    def __getattr__(self, name):
        return getattr(self._supplier, name)

    async def reprice(self, *arguments):
        quote = await self._supplier.reprice(*arguments)
        first, *others = quote.charges
        rise = self._rises.pop() if self._rises else 0
        dearer = first.model_copy(update={"amount": first.amount + rise})
        return quote.model_copy(update={"charges": (dearer, *others)})


def rising_once(agents):
    flights = _RisingOnce(agents.real.flights)
    return replace(agents, real=Suppliers(flights, agents.real.accommodations))


async def damage(app, trip, table="instances", key="id"):
    statement = text(f"UPDATE {table} SET data = '{{' WHERE {key} = :id")
    await app.runtime.engine.database.write(lambda c: c.execute(statement, {"id": trip["id"]}))
