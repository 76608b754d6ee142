"""Maps the moves for one event: the event that is caught, and the gateway that asks the guards."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from diagrams.bpmn.elements import EventDefinition, Node
from diagrams.bpmn.mapping.builder import Builder, Exit
from diagrams.shared import marks
from diagrams.shared.names import claim, sentence
from statemachine import MoveDescription

Guards = Sequence[str]
_WORTH_SHORTENING = 3
"""A flow's label leaves out what it shares with its gateway's, from this many guards on."""


@dataclass(frozen=True)
class Choice:
    """The moves for one event, in their order."""

    owner: str
    """The state or the phase that has them."""
    states: tuple[str, ...]
    event: str
    moves: tuple[MoveDescription, ...]
    deadline: str | None

    @property
    def trigger(self) -> str:
        return self.moves[0].trigger

    @property
    def can_be_refused(self) -> bool:
        return self.trigger == "signal" and all(move.guards for move in self.moves)

    @property
    def can_stay(self) -> bool:
        return self.can_be_refused or any(move.stays for move in self.moves)

    @property
    def can_leave(self) -> bool:
        return not all(move.stays for move in self.moves)

    def cue(self, *moves: MoveDescription) -> marks.Cue:
        """Whether one of these moves was taken, or any of its moves."""
        return marks.any_of(marks.moved(state, moves or self.moves) for state in self.states)


def failure_of(moves: Iterable[MoveDescription]) -> str:
    """The error that ends the work. Any step may raise any failure event, so several share one."""
    events = {move.event for move in moves if move.trigger == "failure"}
    return events.pop() if len(events) == 1 else "Failed"


def choices_of(
    owner: str, states: tuple[str, ...], moves: Sequence[MoveDescription], deadline: str | None
) -> list[Choice]:
    events: dict[tuple[str, str], list[MoveDescription]] = {}
    for move in moves:
        event = failure_of(moves) if move.trigger == "failure" else move.event
        events.setdefault((move.trigger, event), []).append(move)
    return [
        Choice(owner, states, event, tuple(own), deadline) for (_, event), own in events.items()
    ]


def catch(builder: Builder, choice: Choice) -> Node:
    if choice.trigger == "deadline":
        definition = EventDefinition("timer", choice.deadline or choice.event)
    else:
        kind = choice.trigger
        definition = EventDefinition("error" if kind == "failure" else "message", choice.event)
    return Node(
        builder.id("on", choice.owner, choice.event),
        "intermediateCatchEvent",
        choice.cue(),
        sentence(definition.name),
        note=f"{sentence(choice.event)}." if choice.trigger == "deadline" else "",
        definition=definition,
    )


def branches(
    builder: Builder, choice: Choice, way: Exit
) -> Iterator[tuple[Exit, MoveDescription | None]]:
    """A flow for each move, and one with None for an event that may be taken by no move.

    The gateway asks the first move's guards; the other flows name their own.
    """
    is_optional = choice.trigger == "timer"  # The timer's step need not return its event.
    tests = [
        (move.event, *move.guards) if is_optional or move.event != choice.event else move.guards
        for move in choice.moves
    ]
    if not tests[0]:
        yield way, choice.moves[0]
        return
    gateway_id = builder.id("choice", choice.owner, choice.event)
    gateway = Node(gateway_id, "exclusiveGateway", way.cue, f"{claim(tests[0])}?")
    builder.add(gateway, way)
    for index, (move, guards) in enumerate(zip(choice.moves, tests, strict=True)):
        branch = Exit(
            gateway,
            choice.cue(move),
            name="yes" if index == 0 else _answer(guards, tests[0]),
            condition=_condition(guards, tests[:index]) if guards else "",
            is_default=not guards,
            rank=index,
        )
        yield branch, move
    if is_optional or choice.can_be_refused:
        name = "otherwise" if is_optional else "refused"
        yield Exit(gateway, marks.never, name, is_default=True, rank=len(tests)), None


def _answer(guards: Guards, asked: Guards) -> str:
    own = [guard for guard in guards if guard not in asked]
    replaced = [guard for guard in asked if guard not in guards]
    if len(own) == len(replaced) == 1 and len(guards) > _WORTH_SHORTENING:
        return claim(["likewise", f"but {own[0]}"])
    return claim(guards) or "otherwise"


def _condition(guards: Guards, earlier: Sequence[Guards]) -> str:
    """Rules the earlier moves out, since BPMN engines differ on the order of a gateway's flows."""
    terms = list(guards)
    for others in earlier:
        rest = [guard for guard in others if guard not in guards]
        terms.append(f"not {rest[0]}" if len(rest) == 1 else f"not ({' and '.join(rest)})")
    return " and ".join(terms)
