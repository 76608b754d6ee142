"""What `near` can name without a supplier's help: a city's centre, and its airports."""

from tripagent.domain.language import Language
from tripagent.domain.request import Place, Spot
from tripagent.places.airports import Airport, airport
from tripagent.places.gazetteer import gazetteer
from tripagent.places.geography import distance_km
from tripagent.places.lookup import centre, city_for
from tripagent.places.naming import airport_name, name_in
from tripagent.places.spelling import AIRPORT_WORDS, name_key

FURTHEST_AIRPORT_KM = 100

_JOINING = frozenset({"the", "of", "el", "la", "de", "del"})
_CENTRE = frozenset({"centre", "center", "central", "downtown", "centro", "centrico", "centrica"})
_OF_THE_CENTRE = frozenset({"city", "town", "area", "location", "ciudad", "urbano", "zona"})
_AIRPORT = frozenset({"airport", "aeropuerto"})


def landmark(name: str, place: Place, language: Language = "en") -> Spot | None:
    """The centre or the airport that a name means in this city. None for anything else."""
    words = set(name_key(name).split()) - _JOINING
    own = set(name_key(f"{place.name} {name_in(place, 'es')}").split())
    rest = words - own
    if rest & _CENTRE and rest <= _CENTRE | _OF_THE_CENTRE:
        return Spot(name=None, position=centre(place))
    if field := _airport_meant(name, rest, place):
        return Spot(name=airport_name(field, language), position=(field.latitude, field.longitude))
    return None


def _airport_meant(name: str, words: set[str], place: Place) -> Airport | None:
    """`words` are those of the name that are not the city's."""
    city = city_for(place)
    serving = [*filter(None, map(airport, (*place.airports, *(city.airports if city else ()))))]
    says_airport, telling = bool(words & _AIRPORT), words - AIRPORT_WORDS
    if not telling:
        return serving[0] if says_airport and serving else None
    # "Zoo" and "Mar" are codes too, so another city's code must be written as one.
    code = "".join(telling).upper()
    if (coded := airport(code)) and (coded in serving or code in name):
        return coded if coded in serving or _is_near(coded, place) else None
    key = " ".join(word for word in name_key(name).split() if word in telling)
    names = gazetteer().airport_names
    meant = [names.get(name_key(name), ""), names.get(key, "")]
    if says_airport:
        meant += (field.code for field in serving if telling <= _words_for(field))
        meant += (town.airports[0] for town in gazetteer().names.get(key, ()) if town.size)
    else:
        meant += (it.code for it in serving if it.code in name and telling <= _words_for(it))
    for field in filter(None, map(airport, meant)):
        # Without the word "airport", another city's could be the town that it is named after.
        if field in serving or (says_airport and _is_near(field, place)):
            return field
    return None


def _words_for(field: Airport) -> set[str]:
    aliases = (key for key, code in gazetteer().airport_names.items() if code == field.code)
    return set(name_key(" ".join((field.code, field.name, field.city, *aliases))).split())


def _is_near(field: Airport, place: Place) -> bool:
    return distance_km(centre(place), (field.latitude, field.longitude)) <= FURTHEST_AIRPORT_KM
