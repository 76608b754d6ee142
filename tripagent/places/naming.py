"""What a city is called in the traveller's language."""

import tomllib
from functools import cache

from tripagent.domain.language import Language
from tripagent.domain.request import Place
from tripagent.places.airports import Airport
from tripagent.places.gazetteer import DATA
from tripagent.places.lookup import city_of
from tripagent.places.spelling import AIRPORT_WORDS


def name_in(place: Place, language: Language) -> str:
    """The city's usual name in that language, such as "Londres". Most have only their own."""
    return _translations(language).get(place.country, {}).get(place.name, place.name)


def airport_name(field: Airport, language: Language) -> str:
    """The data has English names only. In Spanish, the city and the word "airport" are changed."""
    if language == "en":
        return field.name
    name = " ".join(word for word in field.name.split() if word.lower() not in AIRPORT_WORDS)
    if city := city_of(field.code):
        name = name.replace(city.name, name_in(city, language))
    return f"Aeropuerto {name}"


@cache
def _translations(language: Language) -> dict[str, dict[str, str]]:
    table = DATA / f"names-{language}.toml"
    return tomllib.loads(table.read_text("utf-8")) if table.is_file() else {}
