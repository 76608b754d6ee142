"""Gives each word of a text its tags: the first step of the grammar."""

import re
from collections.abc import Iterator, Sequence

from babel.numbers import list_currencies

from tripagent.reading.names import NameFinder
from tripagent.reading.patterns import Term, Terms
from tripagent.reading.tokens import Token, number_in
from tripagent.reading.vocabulary import Meanings, Vocabulary, meanings_of

_IN_NAMES = frozenset({"st", "ste", "fort", "mount", "mr", "mrs", "ms", "dr", "sr", "sra"})
_NUMBERS = frozenset({"number", "ordinal"})


def scan(text: str, tokens: Sequence[Token], words: Vocabulary) -> Terms:
    return Terms(text, _terms(list(_without_abbreviation_stops(tokens, words)), words))


def _without_abbreviation_stops(tokens: Sequence[Token], words: Vocabulary) -> Iterator[Token]:
    for at, token in enumerate(tokens):
        if token.key == "." and 0 < at < len(tokens) - 1:
            before = tokens[at - 1]
            if before.key in _IN_NAMES and len(before.text) <= 3:
                continue
            if before.key in words.abbreviations and not tokens[at + 1].text[0].isupper():
                continue
        yield token


def _terms(tokens: Sequence[Token], words: Vocabulary) -> Iterator[Term]:
    names = NameFinder(tokens, words)
    at = 0
    while at < len(tokens):
        token = tokens[at]
        if token.hyphenated:
            yield Term(words.phrases["-"], token.start - 1, token.start)
        length, meanings = _read(tokens, at, words, names)
        yield Term(meanings, token.start, tokens[at + length - 1].end)
        at += length


def _read(
    tokens: Sequence[Token], at: int, words: Vocabulary, names: NameFinder
) -> tuple[int, Meanings]:
    """The longest reading wins; between equals, a word of the language beats a place's name."""
    token = tokens[at]
    length, meanings = words.phrase_at(tokens, at)
    if token.kind != "word":
        return (length, meanings) if length else (1, _figure(token))
    if _is_currency_code(tokens, at):
        return 1, {"currency": token.text}
    name_length, name = names.at(at, longer_than=length)
    if length and not name:
        return length, meanings
    if not name or (name.doubt > 1 and name_length == 1):
        beside_number = any(other.kind in _NUMBERS for other in tokens[max(0, at - 2) : at + 2])
        if meant := words.misspelt(token.key, beside_number=beside_number):
            return 1, meant
    if not name:
        name_length, name = names.misspelt_at(at)
    return (name_length, {"name": name}) if name else (1, {"word": token.text})


def _is_currency_code(tokens: Sequence[Token], at: int) -> bool:
    """Codes such as MAD and PEN are also words or airports, so they count only after an amount."""
    code, amount = tokens[at].text, tokens[at - 1]
    if not (at and code.isupper() and len(code) == 3 and amount.kind == "number"):
        return False
    size = meanings_of("number", number_in(amount.text))
    return "large" in size and code != "ALL" and code in list_currencies()


def _figure(token: Token) -> Meanings:
    match token.kind:
        case "number":
            meanings = meanings_of("number", number_in(token.text))
            if not token.text.isdigit() and "year" in meanings:  # no year is written 2,027
                meanings["large"] = meanings.pop("year")
            if len(token.text) == 3 and token.text.isdigit():
                meanings["triple"] = int(token.text)
            return meanings
        case "ordinal":
            return meanings_of("ordinal", int(re.sub("[^0-9]", "", token.text)))
        case "figures":
            return {"figures": tuple(re.split("[-/.]", token.text))}
        case "email":
            return {"email": token.text}
        case _:
            return {"noise": True}
