import tomllib
from importlib.resources import files
from string import Formatter

import pytest

LOCALES = files("tripagent.locales")


@pytest.mark.parametrize("topic", sorted(file.name for file in (LOCALES / "en").iterdir()))
def test_both_languages_have_the_same_phrases_with_the_same_blanks(topic):
    def blanks(language):
        phrases = tomllib.loads((LOCALES / language / topic).read_text("utf-8"))
        return {
            key: {name for _, name, _, _ in Formatter().parse(phrase) if name}
            for key, phrase in phrases.items()
            if not key.startswith("operator_")  # the operator's mail is in English only
        }

    assert blanks("es") == blanks("en")
