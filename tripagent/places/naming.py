"""What a city is called in the traveller's language."""

import tomllib
from functools import cache

from tripagent.domain.language import Language
from tripagent.domain.request import Place
from tripagent.places.gazetteer import DATA


def name_in(place: Place, language: Language) -> str:
    """The city's usual name in that language, such as "Londres". Most have only their own."""
    return _translations(language).get(place.country, {}).get(place.name, place.name)


@cache
def _translations(language: Language) -> dict[str, dict[str, str]]:
    table = DATA / f"names-{language}.toml"
    return tomllib.loads(table.read_text("utf-8")) if table.is_file() else {}
