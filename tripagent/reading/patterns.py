"""Patterns over tagged words, and rules that fold what they match into one piece.

A pattern is a regular expression whose letters are tags:

    n=count dash? night         a count, bound to `n`, perhaps a dash, and a word tagged `night`
    [from between] [^stop]*     any of these tags; any term without this one
    for the? ~ count            what is left of `~` must be there, but is no part of the piece
    (?<! to) count (?! month)   look-arounds, `|`, `?`, `*`, `{0,3}`, `.`, `^` and `$` as usual

Each set of tags that a term can have is given one character, so a text is a short string, and
`re` does the matching.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations
from typing import Any, TypeVar

from tripagent.domain.text import printable
from tripagent.locales.phrasebook import LOCALES
from tripagent.reading.vocabulary import NUMBER_TAGS, Meanings, meanings_of, vocabulary, word_file

SCANNED = ("word", "name", "figures", "noise")
"""The tags that the scanner gives, beside the vocabulary's."""
STEPS = ("ages",)
"""Pieces that only other rules use. The finished ones are the group `piece` in common.toml."""
LONGEST_QUOTE = 60
REACH = 12
"""How many terms back a pattern looks for a cue, which keeps reading linear in time."""
I_MEAN = "[pause not]* (correction pause*)+"
"""What stands between a piece and the one that corrects it."""

_SYNTAX = re.compile(r"\(\?<?[=!]|\{[0-9,]+\}|\[[^]]+\]|\w+=\w+|\w+|\S")
Build = TypeVar("Build", bound=Callable[..., object])


@dataclass(frozen=True, slots=True)
class Term:
    """A word, a phrase or a recognised piece, and where it stands in the text."""

    meanings: Meanings
    start: int
    end: int

    def __contains__(self, tag: str) -> bool:
        return tag in self.meanings

    def __getitem__(self, tag: str) -> Any:
        return self.meanings[tag]


@cache
def _alphabet() -> dict[frozenset[str], str]:
    sets = [set(has) for language in LOCALES for has in vocabulary(language).phrases.values()]
    sets += [{"number", *tags} for size in range(4) for tags in combinations(NUMBER_TAGS, size)]
    sets += [{tag} for tag in (*SCANNED, *STEPS, *_tags("piece"), "currency")]
    sets.append({"ordinal", "day"})
    return {tags: chr(0x100 + n) for n, tags in enumerate(dict.fromkeys(map(frozenset, sets)))}


def _tags(name: str) -> list[str]:
    groups: dict[str, str] = word_file("common")["groups"]
    return groups.get(name, name).split()


@cache
def _letters(name: str) -> str:
    letters = "".join(char for has, char in _alphabet().items() if not has.isdisjoint(_tags(name)))
    if not letters:
        raise LookupError(f"no word or piece has the tag {name!r}")
    return letters


class Terms(Sequence[Term]):
    """A text as the grammar sees it."""

    def __init__(self, text: str, terms: Iterable[Term]) -> None:
        self.text = text
        self._terms = list(terms)
        alphabet = _alphabet()
        self.letters = "".join(alphabet[frozenset(term.meanings)] for term in self._terms)

    def __len__(self) -> int:
        return len(self._terms)

    def __getitem__(self, index: Any) -> Any:
        return self._terms[index]

    def __iter__(self) -> Iterator[Term]:
        return iter(self._terms)

    def tagged(self, tag: str) -> list[tuple[int, Any]]:
        """The position and value of each term with this tag."""
        return [(at, term[tag]) for at, term in enumerate(self._terms) if tag in term.meanings]

    def quote(self, at: int) -> str:
        """The term as it was written, in a form that a question can repeat."""
        return printable(self.text[self._terms[at].start : self._terms[at].end][:LONGEST_QUOTE])


class Pattern:
    def __init__(self, source: str) -> None:
        self._source = source
        self._labels: list[tuple[str, str]] = []

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile("".join(map(self._translate, _SYNTAX.findall(self._source))))

    @cached_property
    def _ending(self) -> re.Pattern[str]:
        return re.compile(f"(?:{self._regex.pattern})$")

    def _translate(self, part: str) -> str:
        if part.startswith("["):
            negation = "^" if part[1] == "^" else ""
            return f"[{negation}{''.join(map(_letters, part.strip('[^]').split()))}]"
        if part == "~":
            self._labels.append(("~", ""))
            return "()"
        if not part[0].isalpha():
            return "(?:" if part == "(" else part
        label, _, tag = part.rpartition("=")
        if not label:
            return f"[{_letters(tag)}]"
        self._labels.append((label, tag))
        return f"([{_letters(tag)}])"

    def occurs(self, terms: Terms, start: int = 0, end: int | None = None) -> bool:
        return bool(self._regex.search(terms.letters, start, len(terms) if end is None else end))

    def fills(self, terms: Terms, start: int, end: int) -> bool:
        return bool(self._regex.fullmatch(terms.letters, start, end))

    def precedes(self, terms: Terms, at: int) -> bool:
        return bool(self._ending.search(terms.letters, max(0, at - REACH), at))

    def follows(self, terms: Terms, at: int) -> bool:
        return bool(self._regex.match(terms.letters, at + 1))

    def spans(self, terms: Terms) -> list[tuple[int, int]]:
        return [found.span() for found in self._regex.finditer(terms.letters)]

    def matches(self, terms: Terms) -> Iterator[tuple[int, int, dict[str, Any]]]:
        """Each match's span, and the values that its labels were bound to."""
        for found in self._regex.finditer(terms.letters):
            start, bound = found.start(), {}
            for group, (label, tag) in enumerate(self._labels, 1):
                if label == "~":
                    start = found.start(group)
                elif found[group]:
                    bound[label] = terms[found.start(group)][tag]
            yield start, found.end(), bound


@dataclass(frozen=True)
class Rule:
    tag: str
    pattern: Pattern
    build: Callable[..., object]
    takes_terms: bool

    def apply(self, terms: Terms) -> Terms:
        folded: list[Term] = []
        done = 0
        for start, end, bound in self.pattern.matches(terms):
            value = self.build(terms[start:end]) if self.takes_terms else self.build(**bound)
            if value is not None:
                piece = Term(meanings_of(self.tag, value), terms[start].start, terms[end - 1].end)
                folded += [*terms[done:start], piece]
                done = end
        return Terms(terms.text, folded + terms[done:]) if folded else terms


class Rules:
    """Applied in the order in which they are declared; each sees the pieces made before it."""

    def __init__(self) -> None:
        self._rules: list[Rule] = []

    def piece(self, tag: str, *patterns: str, terms: bool = False) -> Callable[[Build], Build]:
        """Declares the function that makes a match into a piece, or declines it with None.

        It is called with the pattern's labels or, given `terms`, with the matched terms.
        """

        def declare(build: Build) -> Build:
            self._rules += [Rule(tag, Pattern(source), build, terms) for source in patterns]
            return build

        return declare

    def discard(self, *patterns: str) -> None:
        """What these match is noise, and no later rule can mistake it for something else."""
        self.piece("noise", *patterns)(lambda: True)

    def apply(self, terms: Terms) -> Terms:
        for rule in self._rules:
            terms = rule.apply(terms)
        return terms
