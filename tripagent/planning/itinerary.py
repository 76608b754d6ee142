"""How legs and nights make up a trip."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta

from tripagent.domain.money import by_currency
from tripagent.domain.offers import Flight

NIGHT_ENDS_AT_HOUR = 4
_JOINT = "+"


def check_in_after(landing: datetime) -> date:
    """Who lands in the small hours needs the room of the evening before."""
    return landing.date() - timedelta(days=landing.hour < NIGHT_ENDS_AT_HOUR)


def paired(outward: Flight, homeward: Flight) -> Flight:
    """Two legs that are sold apart, as one flight on the terms that hold for both."""
    bags = [leg.checked_bags for leg in (outward, homeward) if leg.checked_bags is not None]
    refunds = {outward.refundable, homeward.refundable}
    penalties = by_currency(leg.refund_penalty for leg in (outward, homeward) if leg.refund_penalty)
    return Flight(
        id=f"{outward.id}{_JOINT}{homeward.id}",
        legs=outward.legs + homeward.legs,
        charges=by_currency(outward.charges + homeward.charges),
        fare=outward.fare if outward.fare == homeward.fare else None,
        checked_bags=min(bags) if len(bags) == 2 else None,
        refundable=False if False in refunds else None if None in refunds else True,
        refund_penalty=penalties[0] if len(penalties) == 1 else None,
        needs_passports=outward.needs_passports or homeward.needs_passports,
    )


def halves(paired_id: str) -> Iterator[tuple[str, str]]:
    """The ids that `paired` may have joined: more than one pair if they hold the joint too."""
    for index, character in enumerate(paired_id):
        if character == _JOINT:
            yield paired_id[:index], paired_id[index + 1 :]
