"""The handlers that get past the first five options, with no new search."""

from statemachine import Instance
from tripagent.desk.bodies import CombineBody, NoBody
from tripagent.desk.calls import Visit


async def more(visit: Visit, _: NoBody) -> Instance:
    """Add up to five options from the same search. The earlier ones stay bookable."""
    raise NotImplementedError


async def combine(visit: Visit, body: CombineBody) -> Instance:
    """Add the option that has one option's flights and another's stay, if it fits."""
    raise NotImplementedError
