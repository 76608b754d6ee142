"""What goes wrong at the suppliers: only ever in ways that the real ones are known to."""

from datetime import timedelta

import httpx

from tests.fakes import duffel, liteapi
from tests.fakes.supplier import DROP, HANG, Fault

_NOISE = (DROP, HANG, httpx.Response(200), httpx.Response(502, text="<h1>Bad gateway</h1>"))
_DELAYS = [timedelta(seconds=seconds) for seconds in (0, 0, 3, 20, 100, 900, 5 * 3600)]


def _in_doubt(dice, replies):
    """The reply says nothing: the sale may be made now, later or never, and be listed late."""
    reply, listed_after = dice.choice((*_NOISE, *replies)), dice.choice(_DELAYS)
    return dice.choice(
        [
            Fault(reply),
            Fault(reply, commits=True, listed_after=listed_after),
            Fault(reply, takes=dice.choice(_DELAYS[2:6]), listed_after=listed_after),
        ]
    )


def at_duffel(dice, call, now):
    error, limited = duffel.error, duffel.rate_limited(now + timedelta(seconds=dice.randint(1, 90)))
    if call != "order":
        gone = [error(422, "offer_no_longer_available")] * (call == "read")
        return Fault(dice.choice([*_NOISE, limited, error(500, "x"), error(401, "x"), *gone]))
    if dice.random() < 0.6:
        open_ended = [error(500, "x"), error(502, "airline_unknown"), error(504, "x")]
        return _in_doubt(dice, [duffel.accepted(200), duffel.accepted(202), *open_ended])
    refusals = ("offer_expired", "price_changed", "insufficient_balance", "invalid_phone_number")
    return dice.choice(
        [
            *(Fault(error(422, code)) for code in (*refusals, "duplicate_booking")),
            Fault(error(502, "order_not_created")),
            Fault(error(503, "service_unavailable"), commits=dice.random() < 0.3),
            Fault(limited),
        ]
    )


def at_liteapi(dice, call, now):
    error = liteapi.error
    turned_away = [error(429, 4290), error(500, 4291), error(403, 40302)]
    if call == "book":
        if dice.random() < 0.7:
            return _in_doubt(dice, [error(400, 2013), error(400, 2014), error(200, 5000)])
        not_confirmed = Fault(error(400, 2010), commits=dice.random() < 0.3)
        return dice.choice([not_confirmed, *map(Fault, [error(400, 4002), *turned_away])])
    if call == "cancel":
        return dice.choice([Fault(httpx.Response(304)), _in_doubt(dice, [error(400, 5000)])])
    particular = {
        "prebook": [error(409, 2001), error(408, 4040), error(408, 4016)],
        "read": [httpx.Response(204)],
    }
    return Fault(dice.choice([*_NOISE, *turned_away, error(200, 5000), *particular.get(call, ())]))


def move_the_market(dice, airline, hotels):
    """One price moves, or a prebook starts to substitute its rate."""
    fare, room = dice.choice(airline.fares), dice.choice(dice.choice(hotels.hotels).rooms)
    step = dice.choice((-15, -1, 1, 40))
    match dice.randrange(5):
        case 0 | 1:
            fare.price = f"{max(float(fare.price) + step, 50):.2f}"
        case 2:
            room.price = max(room.price + step, 50)
        case 3:
            room.at_prebook = dice.choice([{}, {"price": room.price + step}])
        case 4:
            room.at_prebook = dice.choice([{}, {"free_until_days_before": None}])
