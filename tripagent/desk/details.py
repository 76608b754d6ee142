"""All that is wrong with the details given for a booking, at once and field by field.

The rules here judge what comes in. Stored travellers are not held to them.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import phonenumbers
from pydantic import ValidationError

from statemachine import State
from tripagent.desk.bodies import BookBody
from tripagent.desk.party import objections_to_ages
from tripagent.desk.refusals import Invalid
from tripagent.domain.options import TripOption
from tripagent.domain.reasons import Reason
from tripagent.domain.request import MAX_TRAVELLERS
from tripagent.domain.travellers import Objection, Passport, Traveller
from tripagent.trip.ages import request_for
from tripagent.trip.roster import Agents
from tripagent.trip.states import Sent, TripState

_MOST_FAULTS = 80
_NAMES = ("given_name", "family_name")
_NAME_PUNCTUATION = " '’‘`´-‐‑–.,/·・\u200c\u200d"
_WORDED = re.compile(
    r"option_id|phone|travellers\.\d+\.(given_name|family_name|born_on|gender"
    r"|passport\.(number|country|expires_on))"
)
"""The fields whose faults have phrases of their own."""
_SOMEONE = {"given_name": "A", "family_name": "B", "born_on": "1980-01-01", "gender": "f"}
_SOME_PASSPORT = {"number": "0000", "country": "PT", "expires_on": "9999-01-01"}
_SOME_PHONE = "+351912345678"
_FOR_EXAMPLES = re.compile(r"\+1\d{3}55501\d\d|\+447700900\d{3}")
"""Phone numbers that are set aside for fiction, with which programs are often tested."""


def objections(sent: Sent, body: BookBody, agents: Agents) -> tuple[Objection, ...]:
    return _in_order(_to_the_details(sent, body, agents, unread=set()))


def read(given: object, state: State, agents: Agents) -> BookBody:
    """Raises `Invalid` for what is malformed, and adds the objections to all the rest."""
    try:
        return BookBody.model_validate(given)
    except ValidationError as invalid:
        faults = [_malformed(error) for error in invalid.errors()[:_MOST_FAULTS]]
    unread = {fault.field for fault in faults}
    if isinstance(state, Sent) and (body := _mended(given, unread)):
        faults += _to_the_details(state, body, agents, unread)
    language = state.trip.request.language if isinstance(state, TripState) else "en"
    raise Invalid(*_in_order(faults), language=language)


def _malformed(error: Mapping[str, Any]) -> Objection:
    """One of pydantic's errors, without its input, which may be a passport number."""
    field = ".".join(map(str, error["loc"]))[:200].encode(errors="replace").decode() or "body"
    if error["type"] == "extra_forbidden" or not _WORDED.fullmatch(field):
        return Objection(field=field, reason=Reason.quoting(error["msg"]))
    is_missing = error["type"] == "missing" or not str(error["input"] or "").strip()
    return _objection(field, f"{error['loc'][-1]}_{'missing' if is_missing else 'invalid'}")


def _mended(given: Any, unread: set[str]) -> BookBody | None:
    """With a stand-in for each malformed detail, so that the others can be judged."""

    def sound(values: Any, path: str, stand_ins: Mapping[str, str]) -> dict[str, Any]:
        if not isinstance(values, dict):
            raise TypeError(path)
        return {k: each if path + k in unread else values.get(k) for k, each in stand_ins.items()}

    try:
        travellers = []
        for at, values in enumerate(given["travellers"][: MAX_TRAVELLERS + 1]):
            traveller = sound(
                values, f"travellers.{at}.", _SOMEONE | {"given_name": "A" * (at + 1)}
            )
            if isinstance(passport := values.get("passport"), dict):
                path = f"travellers.{at}.passport."
                traveller["passport"] = sound(passport, path, _SOME_PASSPORT)
            travellers.append(traveller)
        body = sound(given, "", {"option_id": "", "phone": _SOME_PHONE})
        return BookBody.model_validate(body | {"travellers": travellers})
    except (KeyError, TypeError, ValidationError):  # it does not even have a booking's shape
        return None


def _to_the_details(
    sent: Sent, body: BookBody, agents: Agents, unread: set[str]
) -> list[Objection]:
    found = [*_to_names(body.travellers), *_to_the_phone(body.phone)]
    party, option = sent.trip.request.party, sent.option(body.option_id)
    if len(body.travellers) != party.size:
        reason = Reason.of("desk.party_size", expected=party.size, given=len(body.travellers))
        return [Objection(field="travellers", reason=reason), *found]
    # Before an option is chosen, the first one's dates are the trip's, unless they are flexible.
    judged = option or (None if sent.trip.request.spare_days else sent.options[0])
    dated = {
        at: traveller
        for at, traveller in enumerate(body.travellers)
        if f"travellers.{at}.born_on" not in unread
    }
    if judged:
        found += objections_to_ages(dated, sent.trip.request, judged, agents.clock.now().date())
    if option:
        ages_are_sound = len(dated) == party.size and not any(map(_is_to_an_age, found))
        theirs = _of_the_suppliers(sent, option, body, agents)
        found += (each for each in theirs if ages_are_sound or not _is_to_an_age(each))
    return found


def _is_to_an_age(objection: Objection) -> bool:
    return objection.field == "travellers" or objection.field.endswith(".born_on")


def _of_the_suppliers(
    sent: Sent, option: TripOption, body: BookBody, agents: Agents
) -> Iterator[Objection]:
    suppliers = agents.suppliers(sent.trip)
    party = (request_for(sent.trip.request, option, body.travellers), body.travellers, body.phone)
    if suppliers.flights:
        for flights in option.flights:
            yield from suppliers.flights.objections(flights.offer, *party)
    if suppliers.accommodations:
        for stay in option.stays:
            yield from suppliers.accommodations.objections(stay.offer, *party)


def _to_names(travellers: Sequence[Traveller]) -> Iterator[Objection]:
    for at, traveller in enumerate(travellers):
        for field in _NAMES:
            name = getattr(traveller, field)
            kinds = {unicodedata.category(c)[0] for c in name if c not in _NAME_PUNCTUATION}
            if not kinds:  # a dash or a dot, for a name that someone does not have
                yield _objection(f"travellers.{at}.{field}", f"{field}_missing")
            elif kinds - {"M"} != {"L"}:  # letters, perhaps with marks such as accents
                yield _objection(f"travellers.{at}.{field}", "name_not_letters")


def _to_the_phone(phone: str) -> Iterator[Objection]:
    number = phonenumbers.parse(phone)
    if not (phonenumbers.is_valid_number(number) or _FOR_EXAMPLES.fullmatch(phone)):
        yield _objection("phone", "phone_unknown", code=number.country_code or "")


def _objection(field: str, phrase: str, **values: int | str) -> Objection:
    return Objection(field=field, reason=Reason.of(f"travellers.{phrase}", **values))


_FIELDS = ("option_id", "travellers", *Traveller.model_fields, *Passport.model_fields, "phone")


def _in_order(found: Sequence[Objection]) -> tuple[Objection, ...]:
    """As a form has its fields. A detail gets its first objection; the party gets each once."""

    def place(objection: Objection) -> list[int]:
        ranks = {name: rank for rank, name in enumerate(_FIELDS)}
        ranks |= {str(at): at for at in range(MAX_TRAVELLERS)}
        return [ranks.get(part, len(_FIELDS)) for part in objection.field.split(".")]

    kept: list[Objection] = []
    for objection in found:
        earlier = [each for each in kept if each.field == objection.field]
        if not earlier or (objection.field == "travellers" and objection not in earlier):
            kept.append(objection)
    return tuple(sorted(kept, key=place))
