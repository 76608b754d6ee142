"""Leads each move to its target: within one scope, or out of it.

A flow cannot leave a sub-process. So a move out of one stops at an end event, and goes on outside:
the main way from the sub-process itself, and any other from an escalation event on its border.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from diagrams.bpmn.elements import EventDefinition, Node
from diagrams.bpmn.mapping.builder import Builder, Exit
from diagrams.shared import marks
from diagrams.shared.names import phrase, sentence
from diagrams.shared.ways import is_end, main_way
from statemachine import ProcessDescription, Progress, StateDescription

TERMINATE = EventDefinition("terminate")


@dataclass(frozen=True)
class Departure:
    way: Exit
    source: str
    """A state or a phase."""
    target: str | None
    """None if the instance is over."""
    notices: tuple[str, ...] = ()
    """The move's own, yet to be sent."""
    origins: Mapping[str, marks.Cue] = field(default_factory=dict)
    """The states that it stands for, if it comes from a phase."""


def name_of(state: StateDescription) -> str:
    return sentence(state.name) + (" (settled)" if state.settled else "")


class Level(Builder):
    """A scope that holds states, or the moves of one."""

    def __init__(self, process: ProcessDescription, uses: Counter[str] | None = None) -> None:
        super().__init__(process, uses)
        self.entrances: dict[str, Node] = {}
        self.departures: list[Departure] = []

    def add_notices(self, state: str, notices: Sequence[str], way: Exit) -> Exit:
        """Those sent on one way into a state."""
        way_in = way.cue
        for notice in notices:
            event = self.notice(state, notice, way_in)
            self.add(event, way)
            way = Exit(event, way_in)
        return way

    def notice(self, state: str, notice: str, way_in: marks.Cue) -> Node:
        return Node(
            self.id("notice", state, notice),
            "intermediateThrowEvent",
            marks.only_after(way_in, marks.at_step(state, notice)),
            sentence(notice),
            definition=EventDefinition("message", notice),
        )

    def link(self, states: Collection[str]) -> list[Departure]:
        """Join the moves to their targets here, or to those of `states` that end the instance.

        Gives the moves that lead elsewhere, with their notices sent.
        """
        ends = {s.name: s for s in self.process.states if is_end(s) and s.name in states}
        ways_in = Counter(departure.target for departure in self.departures)
        for state, entrance in self.entrances.items():
            if ways_in[state] > 1 and not entrance.is_merge:
                merge_id = self.id("enter", entrance.phase or state)
                self.entrances[state] = Node(merge_id, "exclusiveGateway", marks.entered(state))
                self.connect(self.add(self.entrances[state]), entrance)
        self.scope.openings.update(self.entrances.values())
        leaving = []
        for departure in self.departures:
            if (target := departure.target) in ends:
                self._add_end(ends[target], departure)
                continue
            way = self.add_notices(target or "", departure.notices, departure.way)
            if target in self.entrances:
                self.connect(way, self.entrances[target])
            else:
                leaving.append(replace(departure, way=way, notices=()))
        return leaving

    def add_exit(self, departure: Departure, definition: EventDefinition | None = None) -> None:
        target = departure.target
        end_id = self.id("leave", departure.source, *[target] if target else [])
        name = f"To {phrase(target)}" if target else "Over"
        end = Node(end_id, "endEvent", departure.way.cue, name, definition=definition)
        self.add(end, departure.way)

    def lead_out(
        self,
        name: str,
        host: Node,
        inner: "Level",
        leaving: Sequence[Departure],
        *,
        ends_inside: marks.Cue | None = None,
        only_by_border: bool = False,
    ) -> None:
        """Take on the moves that leave `host`, whose inside is `inner`."""
        by_target: defaultdict[str | None, list[Departure]] = defaultdict(list)
        for departure in leaving:
            by_target[departure.target].append(departure)
        if ends_inside:
            by_target.setdefault(None, [])
        preferred = [None, *reversed(main_way(self.process)), *by_target]
        main = [] if only_by_border else [next(t for t in preferred if t in by_target)]
        has_timers = any(node.is_event_sub_process for node in inner.scope.nodes)
        for target, departures in by_target.items():
            cues = [departure.way.cue for departure in departures]
            cue = marks.any_of([*cues, ends_inside] if ends_inside and not target else cues)
            if target in main:
                definition, way = TERMINATE if has_timers else None, Exit(host, cue)
            else:
                definition = EventDefinition("escalation", target or "")
                event = Node(
                    self.id("left", name, definition.name),
                    "boundaryEvent",
                    cue,
                    f"To {phrase(definition.name)}",
                    definition=definition,
                    host=host,
                )
                way = self.add(event)
            for departure in departures:
                inner.add_exit(departure, definition)
            origins = {departure.source: departure.way.cue for departure in departures}
            self.departures.append(Departure(way, name, target, origins=origins))

    def _add_end(self, state: StateDescription, departure: Departure) -> None:
        """Every move into a final state has an end event of its own, which saves long flows."""
        notices = (*departure.notices, *state.notices)
        way = self.add_notices(state.name, notices[:-1], departure.way)
        last_notice = notices[-1] if notices else None

        def cue(progress: Progress) -> marks.Mark | None:
            is_stuck = (state.name, last_notice) in progress.stuck
            return "stuck" if is_stuck else marks.at_state(state.name)(progress)

        end = Node(
            self.id("end", state.name, departure.source),
            "endEvent",
            marks.only_after(way.cue, cue),
            name_of(state),
            note=f"{sentence(last_notice)}." if last_notice else "",
            definition=EventDefinition("message", last_notice) if last_notice else None,
            state=state.name,
            aliases={
                self.id("end", state.name, origin): marks.only_after(way_in, cue)
                for origin, way_in in departure.origins.items()
                if origin != departure.source
            },
        )
        self.add(end, way)
