"""What a traveller chooses from."""

from typing import Literal

from tripagent.domain.money import Money, Rate
from tripagent.domain.offers import Accommodation, Dropped, Flight
from tripagent.domain.value import Value

Label = Literal["best_value", "cheapest", "fastest", "recommended"]


class TripOption(Value):
    """A whole trip. Its prices are in the request's currency, converted at `rates` if need be."""

    id: str
    labels: tuple[Label, ...] = ()
    why: str
    total: Money
    flight: Flight | None = None
    flight_price: Money | None = None
    accommodation: Accommodation | None = None
    accommodation_price: Money | None = None
    """Includes `due_at_property`, as `total` does."""
    due_at_property: Money | None = None
    rates: tuple[Rate, ...] = ()
    warnings: tuple[str, ...] = ()
    """What to know before choosing, such as a late arrival or another airport on the way home."""


class Plan(Value):
    options: tuple[TripOption, ...] = ()
    """The best value comes first."""
    obstacle: str | None = None
    """When nothing fits: which limit is in the way, and what value would fit."""
    dropped: tuple[Dropped, ...] = ()


class Advice(Value):
    option_id: str
    why: str
