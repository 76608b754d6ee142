"""Takes in the criteria that were given field by field."""

from tripagent.domain.criteria import StatedCriteria, StatedLeg, StatedPlace, WantedLeg
from tripagent.domain.request import Place
from tripagent.places import airport, find_places
from tripagent.places.gazetteer import gazetteer
from tripagent.places.lookup import city_for, place_for_code
from tripagent.places.spelling import name_key
from tripagent.reading.draft import Draft

KEPT = ("currency", "language")
"""Not limits, so a null cannot lift them."""


def take_stated(stated: StatedCriteria, draft: Draft) -> None:
    """In a new request a null or an empty text says nothing; in a refinement it lifts a limit."""
    for field in stated.model_fields_set:
        value = getattr(stated, field)
        if value is None or value == "":
            if draft.present and field not in KEPT:
                draft.stated[field] = None
        elif field in {"origin", "destination"}:
            draft.stated[field] = _place(field, value, draft)
        elif field == "legs":
            _take_legs(value, draft)
        elif field in {"near", "outbound_times", "inbound_times"}:
            draft.stated[field] = value.model_dump(exclude_none=True)
        else:
            draft.stated[field] = value


def _take_legs(given: tuple[StatedLeg, ...], draft: Draft) -> None:
    legs = []
    for leg in given:
        origin = _place("origin", leg.origin, draft)
        destination = _place("destination", leg.destination, draft)
        if origin is None or destination is None:
            return
        rest = leg.model_dump(include={"depart_on", "times", "stay"}, exclude_none=True)
        legs.append(WantedLeg(origin=origin, destination=destination, **rest))
    first = legs[0]
    draft.stated |= {"origin": first.origin, "destination": first.destination}
    draft.stated |= {"depart_on": first.depart_on, "return_on": legs[-1].depart_on}
    draft.stated["legs"] = tuple(legs)


def _place(field: str, given: str | StatedPlace, draft: Draft) -> Place | None:
    name = given if isinstance(given, str) else given.name
    places = find_places(given) if isinstance(given, str) else _posted_back(given)
    if len(places) == 1:
        return places[0]
    if places:
        draft.ask(field, f"{field}_choice", choices=places)
    elif name_key(name) in gazetteer().areas and len(name) > 3:
        draft.ask(field, f"{field}_in_area", area=name)
    elif meant := gazetteer().misspelt(name_key(name)):
        draft.ask(field, "place_misspelt", name=name, choices=find_places(meant))
    else:
        draft.ask(field, "place_unknown", name=name)
    return None


def _posted_back(given: StatedPlace) -> tuple[Place, ...]:
    """The place, if it is one that could have come out, perhaps with fewer airports."""
    place = Place(**given.model_dump())
    if not all(map(airport, place.airports)):
        return ()
    city = city_for(place)
    if city and set(place.airports) <= set(city.airports):
        code = place.code if place.code in (city.code, *place.airports) else city.code
        airports = tuple(dict.fromkeys(place.airports))
        return (Place(name=city.name, country=city.country, code=code, airports=airports),)
    return (place,) if place == place_for_code(place.code) else ()
