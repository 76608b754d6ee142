"""Maps one state: its notices, its work or its wait, its timers and its moves."""

from collections.abc import Sequence
from dataclasses import replace

from diagrams.bpmn.elements import EventDefinition, Node
from diagrams.bpmn.mapping.builder import Exit
from diagrams.bpmn.mapping.choices import Choice, branches, catch, choices_of
from diagrams.bpmn.mapping.levels import TERMINATE, Departure, Level, name_of
from diagrams.bpmn.mapping.steps import add_stages, add_step
from diagrams.shared import marks
from diagrams.shared.names import phrase, sentence
from statemachine import MoveDescription, StateDescription, TimerDescription

_ERASE = EventDefinition("signal", "Erase")


def add_state(level: Level, state: StateDescription, moves: Sequence[MoveDescription]) -> None:
    """`moves` leaves out those that are drawn once for the state's phase."""
    choices = choices_of(state.name, (state.name,), moves, state.deadline)
    first = len(level.scope.nodes)
    ways: list[Exit] = []
    for notice in state.notices:
        event = level.notice(state.name, notice, marks.always)
        level.add(event, *ways)
        ways = [Exit(event, marks.entered(state.name))]
    if state.kind == "working":
        _add_work(level, state, choices, ways)
    elif state.timers:
        _add_wait_with_timers(level, state, choices, ways)
    else:
        _add_wait(level, state, _rest(level, state), choices, ways)
    level.entrances[state.name] = level.scope.nodes[first]


def add_moves(level: Level, choice: Choice, way: Exit, resume: Node | None = None) -> None:
    """What does not leave the state goes back to `resume`, or else just ends."""
    for branch, move in branches(level, choice, way):
        if move and not move.stays:
            origins = {state: marks.moved(state, [move]) for state in choice.states}
            departure = Departure(branch, choice.owner, move.target, move.notices, origins)
            level.departures.append(departure)
            continue
        after = level.add_notices(choice.owner, move.notices if move else (), branch)
        if resume:
            level.connect(replace(after, resumes=True), resume)
        else:
            end_id = level.id("stay", choice.owner, choice.event)
            level.add(Node(end_id, "endEvent", branch.cue, "Stays" if move else "No change"), after)


def _rest(level: Level, state: StateDescription) -> Node:
    node_id, cue = level.id("state", state.name), marks.at_state(state.name)
    arrivals = {  # A settled state is an end too, and is found under the ids of one.
        level.id("end", state.name, source.name): marks.only_after(
            marks.moved(source.name, ins), cue
        )
        for source in level.process.states
        if state.settled and (ins := [m for m in source.moves if _enters(m, state)])
    }
    return Node(
        node_id, "eventBasedGateway", cue, name_of(state), state=state.name, aliases=arrivals
    )


def _enters(move: MoveDescription, state: StateDescription) -> bool:
    return move.target == state.name and not move.stays


def _begin(level: Level, state: StateDescription) -> tuple[Level, Exit]:
    inner = level.inner()
    begin = Node(inner.id("begin", state.name), "startEvent", marks.entered(state.name), "Begin")
    return inner, inner.add(begin)


def _add_work(
    level: Level, state: StateDescription, choices: Sequence[Choice], ways: list[Exit]
) -> None:
    inner, way = _begin(level, state)
    work = replace(_rest(level, state), tag="subProcess", body=inner.scope)
    level.add(work, *ways)
    # A boundary event interrupts always or never. Where guards decide, a branch inside listens.
    undecided = [choice for choice in choices if choice.can_stay and choice.can_leave]
    if undecided:
        way = inner.add(Node(inner.id("listen", state.name), "parallelGateway", way.cue), way)
    done = next(choice for choice in choices if choice.trigger == "done")
    end = Node(
        inner.id("done", state.name),
        "endEvent",
        done.cue(),
        sentence(done.event),
        definition=TERMINATE if undecided or state.timers else None,
    )
    inner.add(end, add_stages(inner, state, way))
    if undecided:
        _add_wait(inner, state, _inner_wait(inner, state), undecided, [way])
    _add_timers(inner, state, choices)
    for choice in choices:
        if choice is done:
            add_moves(level, choice, Exit(work, choice.cue()))
        elif choice.trigger != "timer" and choice not in undecided:
            event = replace(
                catch(level, choice), tag="boundaryEvent", host=work, interrupts=choice.can_leave
            )
            add_moves(level, choice, level.add(event))
    level.lead_out(state.name, work, inner, inner.link(()), only_by_border=True)


def _add_wait_with_timers(
    level: Level, state: StateDescription, choices: Sequence[Choice], ways: list[Exit]
) -> None:
    """In a sub-process, so that the timers outlast each signal that does not leave the state."""
    inner, way = _begin(level, state)
    host = replace(_rest(level, state), tag="subProcess", body=inner.scope)
    level.add(host, *ways)
    awaited = [choice for choice in choices if choice.trigger != "timer"]
    _add_wait(inner, state, _inner_wait(inner, state), awaited, [way])
    _add_timers(inner, state, choices)
    level.lead_out(state.name, host, inner, inner.link(()))


def _inner_wait(inner: Level, state: StateDescription) -> Node:
    cue = marks.entered(state.name)
    return Node(inner.id("wait", state.name), "eventBasedGateway", cue, "Waiting")


def _add_wait(
    level: Level, state: StateDescription, wait: Node, choices: Sequence[Choice], ways: list[Exit]
) -> None:
    resume = None
    if any(choice.can_stay for choice in choices):  # Past the notices, which are not sent again.
        ways_in = sum(_enters(m, state) for other in level.process.states for m in other.moves)
        ways_in += level.process.start.target == state.name
        role = "resume" if ways or ways_in == 1 else "enter"
        resume = Node(level.id(role, state.name), "exclusiveGateway", marks.entered(state.name))
        ways = [level.add(resume, *ways)]
    events = [catch(level, choice) for choice in choices]
    if state.settled:
        erase_id = level.id("erase", state.name)
        events.append(
            Node(erase_id, "intermediateCatchEvent", marks.never, "Erased", definition=_ERASE)
        )
    if len(events) > 1:
        level.add(wait, *ways)
        for event in events:
            level.add(event, Exit(wait, event.cue))
    else:  # An event-based gateway needs two events, so a lone one stands for the wait.
        (lone,) = events
        name, aliases = f"{wait.name}: {lone.name}", {**wait.aliases, lone.id: lone.cue}
        events = [
            replace(wait, tag=lone.tag, name=name, definition=lone.definition, aliases=aliases)
        ]
        level.add(events[0], *ways)
    for choice, event in zip(choices, events, strict=False):
        add_moves(level, choice, Exit(event, choice.cue()), resume)
    if state.settled:
        level.departures.append(Departure(Exit(events[-1], marks.never), state.name, None))


def _add_timers(level: Level, state: StateDescription, choices: Sequence[Choice]) -> None:
    for timer in state.timers:
        returned = (c for c in choices if c.trigger == "timer" and c.event == timer.event)
        _add_timer(level, state, timer, next(returned, None))


def _add_timer(
    level: Level, state: StateDescription, timer: TimerDescription, returned: Choice | None
) -> None:
    """An event sub-process that interrupts nothing, and ends with the state that holds it."""
    inner, step = level.inner(), timer.step.name
    fired = marks.passed(marks.at_step(state.name, step))
    start = Node(
        inner.id("due", state.name, step),
        "startEvent",
        fired,
        sentence(timer.when),
        definition=EventDefinition("cycle" if timer.repeats else "timer", timer.when),
        interrupts=False,
    )
    way = add_step(inner, state.name, timer.step, inner.add(start))
    if returned:
        add_moves(inner, returned, way)
    else:
        inner.add(Node(inner.id("stay", state.name, step), "endEvent", way.cue, "Stays"), way)
    name = f"{'Repeating timer' if timer.repeats else 'Timer'}: {phrase(step)}"
    timer_id = level.id("timer", state.name, step)
    level.add(Node(timer_id, "subProcess", fired, name, body=inner.scope))
