"""Maps a whole process, or one phase of it."""

from diagrams.bpmn.elements import EventDefinition, Node, Scope
from diagrams.bpmn.mapping.builder import Exit
from diagrams.bpmn.mapping.levels import Departure, Level
from diagrams.bpmn.mapping.phases import add_phase, add_phase_alone
from diagrams.bpmn.mapping.states import add_state
from diagrams.shared import marks
from diagrams.shared.names import counted, phrase, sentence
from diagrams.shared.ways import is_end, members, phase_of, steps_of
from statemachine import PhaseDescription, ProcessDescription


def whole(process: ProcessDescription) -> Scope:
    level, start = Level(process), process.start
    level.departures.append(Departure(_add_start(level), start.step, start.target))
    loose = [state for state in process.states if not phase_of(process, state.name)]
    for state in loose:
        if not is_end(state):
            add_state(level, state, state.moves)
    for phase in process.phases:
        add_phase(level, phase)
    for departure in level.link([state.name for state in loose]):
        level.add_exit(departure)
    _add_surroundings(level, {step for lane in process.lanes for step in lane.steps})
    return level.scope


def one_phase(process: ProcessDescription, phase: PhaseDescription) -> Scope:
    level = Level(process)
    if process.start.target in phase.states:
        begin = _add_start(level)
    else:
        sources = [
            phrase(state.name)
            for state in process.states
            if state.name not in phase.states and any(m.target in phase.states for m in state.moves)
        ]
        entered = marks.any_of(map(marks.entered, phase.states))
        name = f"From {' or '.join(sources)}"
        begin = level.add(Node(level.id("open", phase.name), "startEvent", entered, name))
    add_phase_alone(level, phase, begin)
    _add_surroundings(level, {step for s in members(process, phase) for step in steps_of(s)})
    return level.scope


def _add_start(level: Level) -> Exit:
    start = level.process.start
    event = Node(
        level.id("start", start.signal),
        "startEvent",
        marks.always,
        sentence(start.signal),
        definition=EventDefinition("message", start.signal),
    )
    task = Node(
        level.id("step", start.step),
        "serviceTask",
        marks.always,
        sentence(start.step),
        note=f"Ends with {phrase(start.event)}.",
    )
    return level.add(task, level.add(event))


def _add_surroundings(level: Level, steps: set[str]) -> None:
    """Projections and lanes, which belong to no one place. BPMN's own lanes would mean roles."""
    for name in level.process.projections:
        store_id, note = level.id("projection", name), "Written with each change."
        level.add(Node(store_id, "dataStoreReference", marks.never, sentence(name), note))
    for lane in level.process.lanes:
        if own := [phrase(step) for step in lane.steps if step in steps]:
            text = f"Lane {phrase(lane.name)}, {counted(lane.workers, 'worker')}: {', '.join(own)}"
            level.add(Node(level.id("lane", lane.name), "textAnnotation", marks.never, text))
