"""The boxes, frames and arrows of the overview, before they have a place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from diagrams.shared import marks
from diagrams.shared.names import claim, identifier, phrase, sentence
from diagrams.shared.ways import main_way, members, own_moves, phase_of, way_from
from statemachine import MoveDescription, ProcessDescription, StateDescription

Kind = Literal["working", "waiting", "settled", "final"]
Sign = Literal["stays", "timer", "items", "notice"]
START = "start"


@dataclass(frozen=True)
class Card:
    """A state's box."""

    id: str
    state: str
    phase: str | None
    kind: Kind
    details: tuple[tuple[Sign, str], ...]


@dataclass(frozen=True)
class Group:
    """What is placed as one: the states of a phase, or a state that is in none."""

    phase: str | None
    line: tuple[Card, ...]
    """Those that stand in a row, in the order of the main way."""
    others: tuple[Card, ...] = ()

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.line + self.others


@dataclass(frozen=True)
class Arrow:
    """All the moves from one state or phase to another state."""

    id: str
    source: str
    target: str
    label: str
    signs: tuple[Sign, ...]
    is_main: bool
    is_failure: bool
    cue: marks.Cue


@dataclass(frozen=True)
class Overview:
    line: tuple[Group, ...]
    others: tuple[Group, ...]
    arrows: tuple[Arrow, ...]

    @property
    def groups(self) -> tuple[Group, ...]:
        return self.line + self.others

    @property
    def cards(self) -> list[Card]:
        return [card for group in self.groups for card in group.cards]


def card_id(state: str) -> str:
    return f"state-{identifier(state)}"


def frame_id(phase: str) -> str:
    return f"phase-{identifier(phase)}"


def overview_of(process: ProcessDescription) -> Overview:
    way = main_way(process)
    cards = {state.name: _card(process, state) for state in process.states}
    groups = {name: Group(None, (card,)) for name, card in cards.items()}
    for phase in process.phases:
        line = [name for name in way if name in phase.states]
        line = line or way_from(phase.states[0], members(process, phase))
        others = tuple(cards[name] for name in phase.states if name not in line)
        group = Group(phase.name, tuple(cards[name] for name in line), others)
        groups |= dict.fromkeys(phase.states, group)
    on_the_way = tuple(dict.fromkeys(groups[name] for name in way))
    aside = tuple(group for group in dict.fromkeys(groups.values()) if group not in on_the_way)
    return Overview(on_the_way, aside, tuple(_arrows(process, way)))


def _card(process: ProcessDescription, state: StateDescription) -> Card:
    lists = (step.for_each for stage in state.stages for step in stage)
    details: list[tuple[Sign, str]] = [("items", sentence(name)) for name in lists if name]
    details += [("timer", sentence(timer.step.name)) for timer in state.timers]
    details += [
        ("stays", sentence(m.event)) for m in state.moves if m.stays and m.trigger != "timer"
    ]
    phase = phase_of(process, state.name)
    return Card(
        card_id(state.name),
        state.name,
        phase.name if phase else None,
        "settled" if state.settled else state.kind,
        tuple(dict.fromkeys(details)),
    )


def _arrows(process: ProcessDescription, way: Sequence[str]) -> Iterator[Arrow]:
    first, label = card_id(process.start.target), sentence(process.start.signal)
    yield Arrow(f"{START}--{first}", START, first, label, (), True, False, marks.always)
    next_on_the_way = dict(pairwise(way))
    for state in process.states:
        moves = own_moves(state, phase_of(process, state.name))
        ahead = next_on_the_way.get(state.name)
        yield from _arrows_from(card_id(state.name), [state.name], moves, state.deadline, ahead)
    for phase in process.phases:
        yield from _arrows_from(frame_id(phase.name), phase.states, phase.moves, phase.deadline)


def _arrows_from(
    source: str,
    states: Sequence[str],
    moves: Sequence[MoveDescription],
    deadline: str | None,
    ahead: str | None = None,
) -> Iterator[Arrow]:
    for target in dict.fromkeys(move.target for move in moves if not move.stays):
        own = [move for move in moves if move.target == target and not move.stays]
        first, *rest = dict.fromkeys(_words(move, moves, deadline) for move in own)
        signs: list[Sign] = ["timer" for move in own if move.trigger == "deadline"]
        signs += ["notice" for move in own if move.notices]
        yield Arrow(
            f"{source}--{card_id(target)}",
            source,
            card_id(target),
            " or ".join([first, *(words[0].lower() + words[1:] for words in rest)]),
            tuple(dict.fromkeys(signs)),
            is_main=target == ahead,
            is_failure=all(move.trigger == "failure" for move in own),
            cue=marks.any_of(marks.moved(state, own) for state in states),
        )


def _words(move: MoveDescription, moves: Sequence[MoveDescription], deadline: str | None) -> str:
    """The event, and of the guards only those that tell this move from the event's first."""
    event = sentence(deadline if deadline and move.trigger == "deadline" else move.event)
    first = next(other for other in moves if other.event == move.event)
    if move.target == first.target and not first.stays:
        return event
    own = [guard for guard in move.guards if guard not in first.guards]
    if move.trigger == "done":
        return claim(own) or "Otherwise"
    return f"{event}, {', '.join(map(phrase, own)) or 'otherwise'}"
