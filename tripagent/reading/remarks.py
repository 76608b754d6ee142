"""What a request says beside its criteria: wishes, and the address to write to."""

from collections.abc import Iterator

from tripagent.domain.text import printable
from tripagent.reading.draft import Draft
from tripagent.reading.patterns import Pattern, Terms

LONGEST_WISHES = 500

_STRETCH = Pattern("([^piece boundary comma open close colon but] | (?<= near) place)+")
_WISH = Pattern("wish")
_LOOSE_START = Pattern("[and or want me we small with for from to on of is a the in dash limit]")
_LOOSE_END = Pattern(
    "[and or want me we small with for from to on of is a the in dash limit leave back my go]"
)
_SEND = Pattern("send [^boundary email copy]*")
_NOT_TO = Pattern("[not copy] [^pause email]{0,4} colon?")
_ALSO = Pattern("email [and or comma]+ to?")


def read_wishes(terms: Terms, draft: Draft) -> None:
    wishes = dict.fromkeys(_wishes(terms))
    if wishes:
        earlier = [draft.present["wishes"]] if draft.present.get("wishes") else []
        joined = ", ".join([*earlier, *(wish for wish in wishes if wish not in earlier)])
        draft.read["wishes"] = joined[-LONGEST_WISHES:]


def _wishes(terms: Terms) -> Iterator[str]:
    """Each stretch between punctuation and criteria that holds a word of wishing."""
    for start, end in _STRETCH.spans(terms):
        if not _WISH.occurs(terms, start, end):
            continue
        while "wish" not in terms[start] and _LOOSE_START.fills(terms, start, start + 1):
            start += 1
        while "wish" not in terms[end - 1] and _LOOSE_END.fills(terms, end - 1, end):
            end -= 1
        if end - start > 1 or "small" not in terms[start]:  # "preferably" alone wishes nothing
            yield printable(terms.text[terms[start].start : terms[end - 1].end])


def recipients(terms: Terms) -> tuple[str, ...]:
    """The addresses that the options may be meant for: one, if the text makes it clear."""
    found = [it for it in terms.tagged("email") if not _NOT_TO.precedes(terms, it[0])]
    named = [it for it in found if _SEND.precedes(terms, it[0]) or _ALSO.precedes(terms, it[0])]
    chosen = named if any(_SEND.precedes(terms, at) for at, _ in named) else found
    return tuple({address.lower(): address for _, address in chosen}.values())
