"""Maps a process's states, events and guards to BPMN. docs/diagrams.md has the table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from diagrams.bpmn.builder import Builder, Exit
from diagrams.bpmn.elements import EventDefinition, Node, Scope
from diagrams.bpmn.work import failure_of, work_scope
from diagrams.shared import marks
from diagrams.shared.names import phrase, sentence
from statemachine import MoveDescription, ProcessDescription, Progress, StateDescription

Moves = Sequence[MoveDescription]
Guards = Sequence[str]


def to_elements(process: ProcessDescription) -> Scope:
    return _Mapping(process).build()


class _Mapping:
    def __init__(self, process: ProcessDescription) -> None:
        self._process = process
        self._builder = Builder()
        self._finals = {state.name: state for state in process.states if state.kind == "final"}
        self._ways_in = Counter(move.target for state in process.states for move in state.moves)
        self._ways_in[process.start.target] += 1
        self._entrances: dict[str, Node] = {}
        self._departures: list[tuple[Exit, str, str]] = []

    def build(self) -> Scope:
        self._add_start()
        for state in self._process.states:
            if state.kind != "final":
                self._add_state(state)
        for way, source, target in self._departures:
            if target in self._finals:
                self._add_end(self._finals[target], source, way)
            else:
                self._builder.connect(way, self._entrances[target])
        return self._builder.scope

    def _add_start(self) -> None:
        start, builder = self._process.start, self._builder
        event = Node(
            builder.id("start", start.signal),
            "startEvent",
            marks.always,
            sentence(start.signal),
            definition=EventDefinition("message", start.signal),
        )
        task = Node(
            builder.id("step", start.step),
            "serviceTask",
            marks.always,
            sentence(start.step),
            note=f"Ends with {phrase(start.event)}.",
        )
        self._departures.append((builder.add(task, builder.add(event)), start.step, start.target))

    def _add_state(self, state: StateDescription) -> None:
        nodes = self._builder.scope.nodes
        first = len(nodes)
        ways: list[Exit] = []
        if self._ways_in[state.name] > 1:
            ways = [self._add_merge("enter", state, ways)]
        for notice in state.notices:
            ways = [self._add_notice(state, notice, marks.always, ways)]
        if state.kind == "working":
            self._add_work(state, ways)
        else:
            self._add_wait(state, ways)
        self._entrances[state.name] = nodes[first]

    def _add_merge(self, role: str, state: StateDescription, ways: list[Exit]) -> Exit:
        merge_id = self._builder.id(role, state.name)
        return self._builder.add(
            Node(merge_id, "exclusiveGateway", marks.entered(state.name)), *ways
        )

    def _add_notice(
        self, state: StateDescription, notice: str, way_in: marks.Cue, ways: list[Exit]
    ) -> Exit:
        event = Node(
            self._builder.id("notice", state.name, notice),
            "intermediateThrowEvent",
            marks.only_after(way_in, marks.at_step(state.name, notice)),
            sentence(notice),
            definition=EventDefinition("message", notice),
        )
        self._builder.add(event, *ways)
        return Exit(event, marks.only_after(way_in, marks.entered(state.name)))

    def _add_work(self, state: StateDescription, ways: list[Exit]) -> None:
        builder = self._builder
        work = replace(self._rest(state), tag="subProcess", body=work_scope(state, builder))
        builder.add(work, *ways)
        for moves in _by_event(state):
            if moves[0].trigger == "done":
                way = Exit(work, marks.moved(state.name, moves))
            else:
                way = builder.add(
                    replace(self._catch(state, moves), tag="boundaryEvent", host=work)
                )
            self._add_choice(state, moves, way, None)

    def _add_wait(self, state: StateDescription, ways: list[Exit]) -> None:
        builder, events = self._builder, _by_event(state)
        if any(map(_can_be_refused, events)) and (state.notices or not ways):
            ways = [self._add_merge("resume", state, ways)]  # A refusal sends no notice again.
        resume = ways[0].source if ways else None
        wait = self._rest(state)
        if len(events) > 1:
            builder.add(wait, *ways)
        for moves in events:
            catch = self._catch(state, moves)
            if len(events) > 1:
                builder.add(catch, Exit(wait, catch.cue))
            else:  # An event-based gateway needs two events, so a lone one stands for the state.
                name = f"{wait.name}: {catch.name}"
                catch = replace(wait, tag=catch.tag, name=name, definition=catch.definition)
                builder.add(catch, *ways)
            way = Exit(catch, marks.moved(state.name, moves))
            self._add_choice(state, moves, way, resume if _can_be_refused(moves) else None)

    def _rest(self, state: StateDescription) -> Node:
        node_id, cue = self._builder.id("state", state.name), marks.at_state(state.name)
        return Node(node_id, "eventBasedGateway", cue, sentence(state.name), state=state.name)

    def _catch(self, state: StateDescription, moves: Moves) -> Node:
        event, trigger = _event_of(state, moves[0]), moves[0].trigger
        if trigger == "deadline":
            definition = EventDefinition("timer", state.deadline or event)
        else:
            definition = EventDefinition("error" if trigger == "failure" else "message", event)
        return Node(
            self._builder.id("on", state.name, event),
            "intermediateCatchEvent",
            marks.moved(state.name, moves),
            sentence(definition.name),
            note=f"{sentence(event)}." if trigger == "deadline" else "",
            definition=definition,
        )

    def _add_choice(
        self, state: StateDescription, moves: Moves, way: Exit, resume: Node | None
    ) -> None:
        """The gateway asks the first move's guards; the other flows name their own."""
        event = _event_of(state, moves[0])
        tests = [
            move.guards if move.event == event else (move.event, *move.guards) for move in moves
        ]
        if not tests[0]:
            self._departures.append((way, state.name, moves[0].target))
            return
        gateway_id = self._builder.id("choice", state.name, event)
        gateway = Node(gateway_id, "exclusiveGateway", way.cue, f"{_claim(tests[0])}?")
        self._builder.add(gateway, way)
        for index, (move, guards) in enumerate(zip(moves, tests, strict=True)):
            branch = Exit(
                gateway,
                marks.moved(state.name, [move]),
                name="yes" if index == 0 else _claim(guards) or "otherwise",
                condition=_condition(guards, tests[:index]) if guards else "",
                is_default=not guards,
            )
            self._departures.append((branch, state.name, move.target))
        if resume:
            refusal = Exit(gateway, marks.never, "refused", is_default=True, is_refusal=True)
            self._builder.connect(refusal, resume)

    def _add_end(self, state: StateDescription, source: str, way: Exit) -> None:
        """Every move into a final state has an end event of its own, which saves long flows."""
        way_in, last_notice = way.cue, state.notices[-1] if state.notices else None
        for notice in state.notices[:-1]:
            way = self._add_notice(state, notice, way_in, [way])

        def cue(progress: Progress) -> marks.Mark | None:
            is_stuck = (state.name, last_notice) in progress.stuck
            return "stuck" if is_stuck else marks.at_state(state.name)(progress)

        end = Node(
            self._builder.id("end", state.name, source),
            "endEvent",
            marks.only_after(way_in, cue),
            sentence(state.name),
            note=f"{sentence(last_notice)}." if last_notice else "",
            definition=EventDefinition("message", last_notice) if last_notice else None,
            state=state.name,
        )
        self._builder.add(end, way)


def _event_of(state: StateDescription, move: MoveDescription) -> str:
    return failure_of(state) if move.trigger == "failure" else move.event


def _by_event(state: StateDescription) -> list[Moves]:
    events: dict[tuple[str, str], list[MoveDescription]] = {}
    for move in state.moves:
        events.setdefault((move.trigger, _event_of(state, move)), []).append(move)
    return list(events.values())


def _can_be_refused(moves: Moves) -> bool:
    return moves[0].trigger == "signal" and all(move.guards for move in moves)


def _claim(guards: Guards) -> str:
    text = ", ".join(map(phrase, guards))
    return text[:1].upper() + text[1:]


def _condition(guards: Guards, earlier: Sequence[Guards]) -> str:
    """Rules the earlier moves out, since BPMN engines differ on the order of a gateway's flows."""
    terms = list(guards)
    for others in earlier:
        rest = [guard for guard in others if guard not in guards]
        terms.append(f"not {rest[0]}" if len(rest) == 1 else f"not ({' and '.join(rest)})")
    return " and ".join(terms)
