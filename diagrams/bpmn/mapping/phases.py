"""Maps a phase: its states, the ways into them, and its shared moves, drawn once."""

from collections.abc import Sequence
from dataclasses import replace

from diagrams.bpmn.elements import EventDefinition, Node
from diagrams.bpmn.mapping.builder import Exit
from diagrams.bpmn.mapping.choices import Choice, catch, choices_of
from diagrams.bpmn.mapping.levels import Departure, Level
from diagrams.bpmn.mapping.states import add_moves, add_state
from diagrams.shared import marks
from diagrams.shared.names import phrase, sentence
from diagrams.shared.ways import is_end, members, own_moves
from statemachine import MoveDescription, PhaseDescription, ProcessDescription, StateDescription


def add_phase(level: Level, phase: PhaseDescription) -> None:
    """As a sub-process, with its shared moves on its border."""
    inner, shared = level.inner(), _drawn_once(level.process, phase)
    entered = marks.any_of(map(marks.entered, phase.states))
    begin = inner.add(Node(inner.id("open", phase.name), "startEvent", entered, "Begin"))
    entries = _entries(level.process, phase, shared)
    leaving = _add_states(inner, phase, shared, begin, entries, phase.states)
    host = Node(
        level.id("phase", phase.name),
        "subProcess",
        entered,
        sentence(phase.name),
        phase=phase.name,
        body=inner.scope,
    )
    level.add(host)
    _add_entrances(level, phase, host, entries)
    ends = [marks.entered(state.name) for state in members(level.process, phase) if is_end(state)]
    level.lead_out(
        phase.name, host, inner, leaving, ends_inside=marks.any_of(ends) if ends else None
    )
    for choice in shared:
        event = replace(_catch_once(level, choice), tag="boundaryEvent", host=host)
        add_moves(level, choice, level.add(event))


def add_phase_alone(level: Level, phase: PhaseDescription, begin: Exit) -> None:
    """As the whole picture, with each shared move in an event sub-process."""
    process = level.process
    shared, everywhere = _drawn_once(process, phase), [state.name for state in process.states]
    entries = _entries(process, phase, shared)
    for departure in _add_states(level, phase, shared, begin, entries, everywhere):
        level.add_exit(departure)
    for choice in shared:
        inner = level.inner()
        add_moves(inner, choice, inner.add(replace(_catch_once(inner, choice), tag="startEvent")))
        for departure in inner.link(everywhere):
            inner.add_exit(departure)
        shared_id = level.id("shared", phase.name, choice.event)
        level.add(Node(shared_id, "subProcess", choice.cue(), "In any state", body=inner.scope))


def _add_states(
    level: Level,
    phase: PhaseDescription,
    shared: Sequence[Choice],
    begin: Exit,
    entries: Sequence[str],
    may_end_in: Sequence[str],
) -> list[Departure]:
    ways = [begin]
    if len(entries) > 1:
        gateway = Node(level.id("entry", phase.name), "exclusiveGateway", begin.cue, "Where to?")
        level.add(gateway, begin)
        ways = [
            Exit(
                gateway,
                marks.entered(state),
                sentence(state),
                f"next_state == {state!r}",
                rank=rank,
            )
            for rank, state in enumerate(entries)
        ]
    for way, state in zip(ways, entries, strict=True):
        origins = {
            source.name: marks.moved(source.name, moves)
            for source in level.process.states
            if source.name not in phase.states
            and (moves := [move for move in source.moves if move.target == state])
        }
        level.departures.append(Departure(way, phase.name, state, origins=origins))
    for member in members(level.process, phase):
        if not is_end(member):
            add_state(level, member, _drawn_at(member, shared))
    return level.link(may_end_in)


def _add_entrances(
    level: Level, phase: PhaseDescription, host: Node, entries: Sequence[str]
) -> None:
    """A sub-process has one start. Where a phase has several, a variable says which is meant."""
    if len(entries) == 1:
        level.entrances[entries[0]] = host
        return
    merge = Node(level.id("enter", phase.name), "exclusiveGateway", host.cue)
    level.connect(level.add(merge), host)
    for state in entries:
        level.entrances[state] = Node(
            level.id("aim", state),
            "scriptTask",
            marks.entered(state),
            f"Go to {phrase(state)}",
            script=f"next_state = {state!r}",
        )
        level.connect(level.add(level.entrances[state]), merge)


def _catch_once(level: Level, choice: Choice) -> Node:
    event = catch(level, choice)
    aliases = {
        level.id("on", state, choice.event): marks.moved(state, choice.moves)
        for state in choice.states
        if state != choice.owner
    }
    if choice.trigger != "deadline":
        return replace(event, aliases=aliases)
    # A timer here would be set once for the whole phase, but each state counts its time afresh.
    return replace(
        event,
        name=f"{event.name} has passed",
        note="Counted afresh for each state that is entered.",
        definition=EventDefinition("conditional", f"has_passed({choice.deadline})"),
        aliases=aliases,
    )


def _drawn_at(state: StateDescription, shared: Sequence[Choice]) -> list[MoveDescription]:
    return [move for move in state.moves if not any(move in choice.moves for choice in shared)]


def _entries(
    process: ProcessDescription, phase: PhaseDescription, shared: Sequence[Choice]
) -> list[str]:
    outside = [state for state in process.states if state.name not in phase.states]
    targets = {process.start.target}
    targets |= {move.target for state in outside for move in state.moves}
    targets |= {move.target for choice in shared for move in choice.moves}
    return [state for state in phase.states if state in targets]


def _drawn_once(process: ProcessDescription, phase: PhaseDescription) -> list[Choice]:
    """The shared moves that mean the same on the phase's border as at each of its states.

    An event on the border interrupts before any guard is asked, and before a state's own moves.
    And BPMN wants a way from each state to an end event inside.
    """
    states = members(process, phase)
    own = {move.event for state in states for move in own_moves(state, phase)}
    shared: list[Choice] = []
    for choice in reversed(choices_of(phase.name, phase.states, phase.moves, phase.deadline)):
        is_for_all = all(set(choice.moves) <= set(state.moves) for state in states)
        is_plain = is_for_all and not choice.can_stay and choice.event not in own
        if is_plain and _can_all_leave(states, [choice, *shared]):
            shared.insert(0, choice)
    return shared


def _can_all_leave(states: Sequence[StateDescription], shared: Sequence[Choice]) -> bool:
    trapped = {state.name: state for state in states if state.kind != "final"}
    while freed := [
        name
        for name, state in trapped.items()
        if any(move.target not in trapped for move in _drawn_at(state, shared))
    ]:
        trapped = {name: state for name, state in trapped.items() if name not in freed}
    return not trapped
