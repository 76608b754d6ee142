"""Small catalogs for Seoul and Tokyo, from 7 to 14 May 2027."""

import json


def flight(id, origin, destination, departure, arrival, price, **more):
    times = {"departure": f"2027-05-{departure}", "arrival": f"2027-05-{arrival}"}
    return {"id": id, "from": origin, "to": destination, "price": price} | times | more


def out(id="out", price=100, **more):
    return flight(id, "ICN", "HND", "07 08:00", "07 10:25", price, **more)


def home(id="home", price=100, **more):
    return flight(id, "HND", "ICN", "14 18:00", "14 20:30", price, **more)


def stay(id="inn", price=50, **more):
    span = {"available_from": "2027-01-01", "available_until": "2027-12-31"}
    return {"id": id, "name": id, "city": "Tokyo", "price_per_night": price} | span | more


def write_catalog(folder, flights=None, stays=None):
    folder.mkdir(exist_ok=True)
    (folder / "flights.json").write_text(json.dumps(flights or [out(), home()]))
    (folder / "accommodations.json").write_text(json.dumps(stays or [stay()]))
    return folder
