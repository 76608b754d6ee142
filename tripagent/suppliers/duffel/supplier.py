"""Searches, re-prices, orders and finds orders at Duffel."""

from collections.abc import AsyncGenerator, Mapping, Sequence
from contextlib import aclosing, suppress
from datetime import date, timedelta
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from pydantic import ValidationError

from statemachine import Clock, NeedsOperator, Unavailable
from tripagent.agents import Scope
from tripagent.domain.offers import Dropped, Flight, FlightOffers
from tripagent.domain.purchases import OfferRefused, Order, Purchase, Quote
from tripagent.domain.request import Place, TripRequest
from tripagent.domain.travellers import Objection, Traveller
from tripagent.suppliers.duffel import orders, passengers
from tripagent.suppliers.duffel.offers import Offer, Passenger
from tripagent.suppliers.link import CONNECT_SECONDS, Call, Link, Reply
from tripagent.suppliers.wire import Id, Wire, why_unreadable

DEFAULT_URL = "https://api.duffel.com"

_AIRLINES_SECONDS = 20
_READ_SECONDS = 30
_LOOK_UP_SECONDS = 10
_ORDER_SECONDS = 130
_PAGE_SIZE = 200
_PAGES_BY_PRICE = 5
_MOST_CONNECTIONS = 2
_QUOTE_LIFE = timedelta(minutes=10)

_Body = TypeVar("_Body", bound=Wire)


class _Search(Wire):
    id: Id
    passengers: tuple[Passenger, ...] = ()


class _Cursor(Wire):
    after: str | None = None


class _Page(Wire):
    data: list[Any]
    meta: _Cursor | None = None

    @property
    def after(self) -> str | None:
        return self.meta.after if self.meta else None


class Duffel:
    name = "duffel"
    most_dates = 7
    deduplicates = False
    longest_call = timedelta(seconds=CONNECT_SECONDS + _ORDER_SECONDS)

    def __init__(
        self,
        token: str,
        *,
        url: str | None = DEFAULT_URL,
        clock: Clock,
        transport: httpx.AsyncBaseTransport | None = None,
    ) -> None:
        token = token.strip()
        headers = {"Authorization": f"Bearer {token}", "Duffel-Version": "v2"}
        self._link = Link("Duffel", token, headers, clock, transport)
        self._url = (url or DEFAULT_URL).rstrip("/")
        self._clock = clock

    async def aclose(self) -> None:
        await self._link.aclose()

    async def check(self) -> None:
        """Prove the token with one search."""
        day = self._clock.now().date() + timedelta(days=30)
        await self._open({"slices": [_slice("LHR", "JFK", day)], "passengers": [{"type": "adult"}]})

    def charges_in(self, request: TripRequest) -> frozenset[str]:
        return frozenset()

    async def find_flights(self, request: TripRequest, scope: Scope = Scope.CHOICE) -> FlightOffers:
        found = await self._find(request, _connections(request))
        if not found.whole and _connections(request) < _MOST_CONNECTIONS:
            # So that the traveller can be told how many stops it would take.
            return await self._find(request, _MOST_CONNECTIONS)
        return found

    def objections(
        self, offer: Flight, request: TripRequest, travellers: Sequence[Traveller], phone: str
    ) -> tuple[Objection, ...]:
        return passengers.objections(offer, request.party, travellers)

    async def reprice(self, offer: Flight, request: TripRequest) -> Quote | None:
        if offer.outbound.departs_at <= self._clock.now():
            return None
        search = await self._open(_question(request, _connections(request)))
        async with aclosing(self._entries(search)) as entries:
            async for entry in entries:
                try:
                    listed, flight = _read(entry, request)
                except ValueError:
                    continue
                if flight.id == offer.id and (
                    found := await self._quote(listed, offer, request, search)
                ):
                    return found
        return None

    async def purchase(self, offer: Flight, order: Order) -> Purchase:
        handle = order.quote.handle
        offer = offer.model_copy(update={"needs_passports": order.quote.needs_passports})
        if refused := passengers.objections(offer, order.request.party, order.travellers):
            raise OfferRefused("the airline would refuse the travellers' details", refused)
        data = {
            "type": "instant",
            "selected_offers": [handle["offer_id"]],
            "payments": [
                {"type": "balance", "amount": handle["amount"], "currency": handle["currency"]}
            ],
            "metadata": {orders.KEY_FIELD: order.key},
            "passengers": passengers.manifest(offer, order),
        }
        call = Call("POST", f"{self._url}/air/orders", _ORDER_SECONDS, body={"data": data})
        reply = await self._link.buy(call)
        if reply.status == 429:
            raise self._link.rate_limited(reply)
        if reply.status == 201:
            with suppress(ValidationError):
                if purchase := orders.PlacedOrder.model_validate(reply.body.get("data")).purchase():
                    return purchase
        said = self._link.redact(orders.summary(reply), _passport_numbers(order))
        positions = passengers.oldest_first(offer, order.travellers)
        raise orders.failure(reply, said, positions)

    async def look_up(self, offer: Flight, order: Order) -> Purchase | None:
        query: dict[str, str | int] = {"offer_id": order.quote.handle["offer_id"]}
        call = Call("GET", f"{self._url}/air/orders", _LOOK_UP_SECONDS, query)
        reply = await self._link.manage(call)
        said = self._link.redact(orders.summary(reply), _passport_numbers(order))
        # An offer is ordered once at most, so there is no second page.
        for entry in _parsed(_Page, reply.body, reply, said).data:
            if _key_of(entry) == order.key and (
                purchase := _parsed(orders.PlacedOrder, entry, reply, said).purchase()
            ):
                return purchase
        return None

    async def _find(self, request: TripRequest, connections: int) -> FlightOffers:
        search = await self._open(_question(request, connections))
        cheapest: dict[str, Flight] = {}
        dropped = []
        async for entry in self._entries(search):
            try:
                _, flight = _read(entry, request)
            except ValueError as error:
                name = entry.get("id") if isinstance(entry, dict) else None
                offer = self._link.redact(f"Duffel offer {name or 'without an id'}")
                dropped.append(Dropped(offer=offer, reason=why_unreadable(error)))
                continue
            rival = cheapest.setdefault(flight.id, flight)
            if flight.charges[0].amount < rival.charges[0].amount:
                cheapest[flight.id] = flight
        if dropped and not cheapest:
            raise Unavailable(f"none of Duffel's offers could be read ({dropped[0].reason})")
        return FlightOffers(whole=tuple(cheapest.values()), dropped=tuple(dropped))

    async def _open(self, question: Mapping[str, object]) -> _Search:
        query = {"return_offers": "false", "supplier_timeout": str(_AIRLINES_SECONDS * 1000)}
        url = f"{self._url}/air/offer_requests"
        reply = await self._link.search(Call("POST", url, _READ_SECONDS, query, {"data": question}))
        return _parsed(_Search, reply.body.get("data"), reply, self._said(reply))

    async def _entries(self, search: _Search) -> AsyncGenerator[Any]:
        """Offers from the cheapest up. If there are too many to read, then the fastest as well."""
        after = None
        for _ in range(_PAGES_BY_PRICE):
            page = await self._page(search, "total_amount", after)
            for entry in page.data:
                yield entry
            if not (after := page.after):
                return
        for entry in (await self._page(search, "total_duration", None)).data:
            yield entry

    async def _page(self, search: _Search, sort: str, after: str | None) -> _Page:
        query: dict[str, str | int] = {"offer_request_id": search.id, "sort": sort}
        query |= {"limit": _PAGE_SIZE, **({"after": after} if after else {})}
        call = Call("GET", f"{self._url}/air/offers", _READ_SECONDS, query)
        reply = await self._link.search(call)
        return _parsed(_Page, reply.body, reply, self._said(reply))

    async def _quote(
        self, listed: Offer, wanted: Flight, request: TripRequest, search: _Search
    ) -> Quote | None:
        """A listed price can be out of date: only reading the one offer asks the airline."""
        url = f"{self._url}/air/offers/{quote(listed.id, safe='')}"
        reply = await self._link.search(Call("GET", url, _READ_SECONDS))
        if any(error.code in orders.GONE for error in orders.errors_in(reply)):
            return None
        _parsed(_Search, reply.body.get("data"), reply, self._said(reply))
        try:
            offer, flight = _read(reply.body["data"], request)
        except ValueError as error:
            raise Unavailable(f"Duffel's offer is unreadable ({why_unreadable(error)})") from None
        if flight.id != wanted.id:
            return None
        return Quote(
            charges=flight.charges,
            good_until=min(offer.expires_at, self._clock.now() + _QUOTE_LIFE),
            needs_passports=flight.needs_passports,
            handle={
                "offer_id": offer.id,
                "amount": offer.total_amount,
                "currency": offer.total_currency,
                **passengers.seating(offer.passengers, search.passengers),
            },
        )

    def _said(self, reply: Reply) -> str:
        """With Duffel's own words, which is safe where no traveller's details were sent."""
        words = [error.message for error in orders.errors_in(reply) if error.message]
        return self._link.redact(": ".join([orders.summary(reply), *words[:1]]))


def _parsed(shape: type[_Body], body: object, reply: Reply, said: str) -> _Body:
    """The body of a call that is safe to repeat."""
    codes = {error.code for error in orders.errors_in(reply)}
    passing = reply.status == 408 or codes & (orders.GONE | orders.PRICE_MOVED)
    if reply.status in (401, 403):
        raise NeedsOperator(f"Duffel refused the token ({said})")
    if 300 <= reply.status < 500 and not passing:
        raise NeedsOperator(f"Duffel refused the request ({said})")
    if reply.status >= 300 or reply.body.get("errors"):
        raise Unavailable(f"Duffel failed ({said})")
    try:
        return shape.model_validate(body)
    except ValidationError as error:
        reason = why_unreadable(error)
        raise Unavailable(f"Duffel's reply is unreadable ({said}; {reason})") from None


def _read(entry: object, request: TripRequest) -> tuple[Offer, Flight]:
    offer = Offer.model_validate(entry)
    if len(offer.passengers) != request.party.size:
        raise ValueError(f"it is for {len(offer.passengers)} travellers, not {request.party.size}")
    return offer, offer.flight()


def _question(request: TripRequest, connections: int) -> dict[str, object]:
    return {
        "slices": [
            _slice(_code(journey.origin), _code(journey.destination), journey.depart_on)
            for journey in request.journeys
        ],
        "passengers": passengers.wanted(request.party),
        "cabin_class": request.limits.cabin,
        "max_connections": connections,
    }


def _slice(origin: str, destination: str, day: date) -> dict[str, str]:
    return {"origin": origin, "destination": destination, "departure_date": day.isoformat()}


def _code(place: Place) -> str:
    return place.airports[0] if len(place.airports) == 1 else place.code


def _connections(request: TripRequest) -> int:
    limit = request.limits.max_stops
    return _MOST_CONNECTIONS if limit is None else min(limit, _MOST_CONNECTIONS)


def _key_of(entry: object) -> object:
    metadata = entry.get("metadata") if isinstance(entry, dict) else None
    return metadata.get(orders.KEY_FIELD) if isinstance(metadata, dict) else None


def _passport_numbers(order: Order) -> list[str]:
    return [traveller.passport.number for traveller in order.travellers if traveller.passport]
