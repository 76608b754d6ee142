import csv
from datetime import date
from io import StringIO

from tests.tripagent.requests import request_of
from tripagent.agents import Scope
from tripagent.domain.offers import AccommodationOffers
from tripagent.domain.purchases import Order
from tripagent.places import find_places
from tripagent.planning import Planner, stays_needed
from tripagent.rates import ReferenceRates
from tripagent.suppliers.catalog import read_catalog

OUT, HOME = date(2027, 5, 7), date(2027, 5, 14)
FLIGHTS = """\
id,from,to,departure,arrival,price,currency,carrier,stops,cabin,seats
F1,ICN,NRT,2027-05-07 07:30,2027-05-07 09:55,112.50,USD,Example Air,0,economy,3
F2,NRT,ICN,2027-05-14 13:00,2027-05-14 15:35,1118.00,USD,Example Air,1,economy,2
"""
STAYS = """\
id,name,city,available_from,available_until,price_per_night,stars,rooms
H1,Sample Inn,Tokyo,2027-05-01,2027-05-31,58.50,3,1
"""


def request(origin="Seoul", destination="Tokyo", **changes):
    places = {"origin": find_places(origin)[0], "destination": find_places(destination)[0]}
    return request_of(**places | {"depart_on": OUT, "return_on": HOME, "currency": "USD"} | changes)


def catalog_of(folder, **files):
    for stem, text in files.items():
        (folder / f"{stem}.csv").write_text(text, "utf-8", newline="")
    return read_catalog(folder, "USD")


def order(key, quote, wanted):
    contact = {"email": "rita@example.com", "phone": "+351912345678"}
    return Order(key=key, quote=quote, request=wanted, travellers=(), **contact)


async def buy(supplier, offer, wanted, key):
    return await supplier.purchase(offer, order(key, await supplier.reprice(offer, wanted), wanted))


async def searched(wanted, airline, hotels, rates=None, scope=Scope.CHOICE):
    found = await _planned(wanted, airline, hotels, rates, scope)
    if found.options:
        return found
    return await _planned(wanted, airline, hotels, rates, Scope.NEAR_MISSES)


async def _planned(wanted, airline, hotels, rates, scope):
    flights = await airline.find_flights(wanted, scope)
    stays = []
    for stay in sorted(stays_needed(wanted, flights), key=lambda stay: stay.check_in):
        stays += (await hotels.find_accommodations(wanted, stay, scope)).stays
    rooms = AccommodationOffers(stays=stays)
    return Planner(wanted, flights, rooms, rates or ReferenceRates()).plan("")


def table(base, *rows):
    """A file with a row for each of these changes to the first row of `base`, and new ids."""
    first = next(csv.DictReader(base.splitlines()))
    records = [first | {"id": f"R{n}"} | row for n, row in enumerate(rows)]
    writer = csv.DictWriter(text := StringIO(), list({name: 1 for r in records for name in r}))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


async def flights_of(airline, scope=Scope.CHOICE, **limits):
    wanted = request(return_on=None, one_way=True, include=("flights",), **limits)
    return (await airline.find_flights(wanted, scope)).whole


async def rooms_of(hotels, scope=Scope.CHOICE, **limits):
    wanted = request(**limits)
    return (await hotels.find_accommodations(wanted, *wanted.stays, scope)).stays
