"""Whether a request can be searched for. Whatever is in the way becomes a question."""

from email_validator import EmailNotValidError, validate_email

from tripagent.domain.request import MAX_NIGHTS, MAX_TRAVELLERS
from tripagent.domain.text import printable
from tripagent.places import centre
from tripagent.reading.demands import check_demands
from tripagent.reading.draft import Draft
from tripagent.reading.legs import check_legs, has_legs
from tripagent.reading.window import check_nights, check_window

LONGEST_ADDRESS = 254


def check(draft: Draft) -> None:
    if has_legs(draft):
        check_legs(draft)
    else:
        _check_route_and_dates(draft)
    _check_party(draft)
    check_demands(draft)


def _check_route_and_dates(draft: Draft) -> None:
    parts = draft.criteria().parts
    flying, staying = "flights" in parts, "accommodation" in parts
    _check_places(draft, flying)
    _check_departure(draft, flying)
    check_window(draft)
    if draft["nights"] is not None or draft["depart_until"] not in (None, draft["depart_on"]):
        check_nights(draft, staying=staying)
    else:
        _check_return(draft, flying, staying)


def _check_places(draft: Draft, flying: bool) -> None:
    origin, destination = draft["origin"], draft["destination"]
    if not flying:
        draft.questions.pop("origin", None)
    elif origin is None:
        draft.ask("origin", "origin")
    if destination is None:
        draft.ask("destination", "destination" if flying else "destination_of_stay")
    elif flying and origin:
        shared = set(origin.airports) & set(destination.airports)
        # Two airports of one city are a slip in a sentence, but meant when given field by field.
        meant = {"origin", "destination"} <= draft.stated.keys()
        if shared or (centre(origin) == centre(destination) and not meant):
            draft.ask("destination", "same_place", origin=origin, destination=destination)


def _check_departure(draft: Draft, flying: bool) -> None:
    departure = draft["depart_on"]
    if departure is None:
        draft.ask("depart_on", "depart_on" if flying else "check_in")
    elif departure < draft.today:
        draft.ask("depart_on", "depart_on_past", day=departure)


def _check_return(draft: Draft, flying: bool, staying: bool) -> None:
    departure, last = draft["depart_on"], draft["return_on"]
    if draft["one_way"] and not staying:
        draft.questions.pop("return_on", None)
        draft.stated["return_on"] = None
    elif last is None:
        draft.ask("return_on", "return_on" if flying and not draft["one_way"] else "check_out")
    elif departure is None:
        return
    elif last < departure:
        draft.ask("return_on", "return_on_early", departure=departure, last=last)
    elif last == departure and staying:
        draft.ask("return_on", "no_nights")
    elif (nights := (last - departure).days) > MAX_NIGHTS:
        draft.ask("return_on", "too_many_nights", nights=nights, most=MAX_NIGHTS)


def _check_party(draft: Draft) -> None:
    ages = draft["child_ages"] or ()
    if ages and draft["children"] is None and "children" not in draft.questions:
        draft.read["children"] = len(ages)
    children = draft["children"] or 0
    size = (draft["adults"] or 1) + children
    if size > MAX_TRAVELLERS:
        draft.ask("adults", "too_many_travellers", size=size, most=MAX_TRAVELLERS)
    if len(ages) != children:
        phrase = "child_ages_mismatch" if ages else "child_ages" if children > 1 else "child_age"
        draft.ask("child_ages", phrase, children=children, ages=len(ages))


def check_recipient(addresses: tuple[str, ...], draft: Draft) -> str | None:
    """The one valid address among these; otherwise it asks."""
    if len(addresses) != 1:
        choices = tuple(address[:LONGEST_ADDRESS] for address in addresses[:6])
        draft.ask("email", "email_choice" if addresses else "email", choices=choices)
        return None
    try:
        # `test_environment` admits the domain .test, and makes no DNS query.
        return validate_email(addresses[0][: LONGEST_ADDRESS + 1], test_environment=True).normalized
    except EmailNotValidError:
        draft.ask("email", "email_invalid", address=printable(addresses[0])[:60])
        return None
