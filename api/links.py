"""A trip's token, and the addresses at which people find the trip."""

from dataclasses import dataclass


def bearer_token(trip_id: str, secret: str) -> str:
    """The token names its trip, so that it can be checked on any route."""
    return f"{trip_id}.{secret}"


@dataclass(frozen=True)
class PageLinks:
    base: str

    def for_traveller(self, trip_id: str, token: str) -> str:
        return f"{self.base}/trip/{trip_id}?token={bearer_token(trip_id, token)}"

    def for_operator(self, trip_id: str) -> str:
        return f"{self.base}/console/trips/{trip_id}"
