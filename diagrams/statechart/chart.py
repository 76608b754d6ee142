"""The process as boxes and arrows, one box a state: what Graphviz and Mermaid both draw."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from diagrams.shared.marks import Mark, any_of, at_state, at_step, mark_of, moved
from diagrams.shared.names import counted, printable
from diagrams.shared.ways import lane_of, members, own_moves, phase_of, steps_of
from statemachine import (
    MoveDescription,
    PhaseDescription,
    ProcessDescription,
    Progress,
    StateDescription,
    StepDescription,
)

_SIGNS: dict[Mark | None, str] = {None: "", "visited": "✓ ", "current": "▶ ", "stuck": "⚠ "}
_PLAIN_NAME = re.compile(r"[A-Z][A-Za-z0-9]*")
_MERMAID_KEYWORDS = re.compile(
    r"acc(title|descr)|as|class(def)?|click|default|direction|end|href|note|scale|state.*|style",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Line:
    text: str
    mark: Mark | None = None


@dataclass(frozen=True)
class Box:
    id: str
    name: str
    kind: str
    lines: tuple[Line, ...]
    mark: Mark | None


@dataclass(frozen=True)
class Arrow:
    source: str | None
    """A box or a frame. None for the arrow that starts the process."""
    target: str
    trigger: str
    lines: tuple[str, ...]
    taken: bool


@dataclass(frozen=True)
class Frame:
    id: str
    name: str
    boxes: tuple[str, ...]


@dataclass(frozen=True)
class Statechart:
    name: str
    boxes: tuple[Box, ...]
    frames: tuple[Frame, ...]
    arrows: tuple[Arrow, ...]
    footnotes: tuple[str, ...]


def statechart(
    process: ProcessDescription, only: PhaseDescription | None, progress: Progress | None
) -> Statechart:
    """Of `only` one phase, it has that phase's states in full and its neighbours by name."""
    ids = {state.name: _id(state.name, index) for index, state in enumerate(process.states)}
    frames = {
        phase: Frame(
            f"phase{index}", printable(phase.name), tuple(map(ids.__getitem__, phase.states))
        )
        for index, phase in enumerate(process.phases)
        if only in (None, phase)
    }
    states = members(process, only) if only else process.states
    shown = {ids[state.name] for state in states}
    arrows = [
        arrow
        for arrow in _arrows(process, ids, frames, progress)
        if {arrow.source, arrow.target} & (shown | {frame.id for frame in frames.values()})
    ]
    ends = shown.union(*({arrow.source, arrow.target} for arrow in arrows))
    boxes = tuple(
        Box(
            ids[state.name],
            printable(state.name),
            "settled" if state.settled else state.kind,
            tuple(_lines(process, state, progress)) if state in states else (),
            mark_of(at_state(state.name), progress),
        )
        for state in process.states
        if ids[state.name] in ends
    )
    footnotes = tuple(map(printable, _footnotes(process, states if only else None)))
    return Statechart(printable(process.name), boxes, (*frames.values(),), (*arrows,), footnotes)


def _arrows(
    process: ProcessDescription,
    ids: dict[str, str],
    frames: dict[PhaseDescription, Frame],
    progress: Progress | None,
) -> Iterator[Arrow]:
    def arrow(
        source: str, states: Sequence[str], move: MoveDescription, deadline: str | None
    ) -> Arrow:
        when = [f"at {deadline}"] if deadline and move.trigger == "deadline" else []
        lines = (move.event, *when, *_guards(move), *(f"/ notice {name}" for name in move.notices))
        taken = mark_of(any_of(moved(state, [move]) for state in states), progress) is not None
        return Arrow(source, ids[move.target], move.trigger, tuple(map(printable, lines)), taken)

    start = process.start
    opening = tuple(map(printable, (start.signal, f"/ {start.step}", f"→ {start.event}")))
    yield Arrow(None, ids[start.target], "signal", opening, taken=progress is not None)
    for state in process.states:
        phase = phase_of(process, state.name)
        for move in own_moves(state, phase if phase in frames else None):
            if not move.stays:
                yield arrow(ids[state.name], [state.name], move, phase.deadline if phase else None)
    for phase, frame in frames.items():
        yield from (arrow(frame.id, phase.states, move, phase.deadline) for move in phase.moves)


def _guards(move: MoveDescription) -> list[str]:
    """In brackets, two to a line."""
    pairs = [", ".join(move.guards[index : index + 2]) for index in range(0, len(move.guards), 2)]
    return [
        "[" * (index == 0) + pair + ("]" if index == len(pairs) - 1 else ",")
        for index, pair in enumerate(pairs)
    ]


def _footnotes(
    process: ProcessDescription, states: Sequence[StateDescription] | None
) -> Iterator[str]:
    steps = {step for state in states or () for step in steps_of(state)}
    for lane in process.lanes:
        if states is None or steps.intersection(lane.steps):
            yield f"lane {lane.name}, {counted(lane.workers, 'worker')}"
    yield from (f"projection {name}" for name in process.projections)


def _id(name: str, index: int) -> str:
    """The name itself where both languages take it bare, so that the source reads well."""
    is_plain = _PLAIN_NAME.fullmatch(name) and not _MERMAID_KEYWORDS.fullmatch(name)
    return name if is_plain else f"s{index}"


def _lines(
    process: ProcessDescription, state: StateDescription, progress: Progress | None
) -> Iterator[Line]:
    def line(prefix: str, step: StepDescription, suffix: str = "") -> Line:
        mark = mark_of(at_step(state.name, step.name), progress)
        only_failed = progress and (state.name, step.name) in progress.failed - progress.finished
        sign = "✗ " if mark == "visited" and only_failed else _SIGNS[mark]
        remarks = _remarks(step, lane_of(process, step.name))
        return Line(printable(f"{sign}{prefix}{step.name}{suffix}{remarks}"), mark)

    for notice in state.notices:
        yield line("notice ", StepDescription(notice))
    for stage in state.stages:
        for step in stage:
            each = f" for each of {step.for_each}" if step.for_each else ""
            yield line("∥ " if len(stage) > 1 else "", step, each)
            if step.undo:
                yield line("undo by ", step.undo)
    for timer in state.timers:
        yield line("timer ", timer.step, f" {'at each' if timer.repeats else 'at'} {timer.when}")
    for move in (move for move in state.moves if move.stays):
        mark = mark_of(moved(state.name, [move]), progress)
        words = [f"stays on {move.event}", *_guards(move), *(f"/ notice {n}" for n in move.notices)]
        yield Line(printable(_SIGNS[mark] + " ".join(words)), mark)
    phase = phase_of(process, state.name)
    if state.deadline and not (phase and phase.deadline):
        yield Line(printable(f"deadline at {state.deadline}"))
    if state.settled:
        yield Line("settled")


def _remarks(step: StepDescription, lane: str) -> str:
    remarks = [f"{step.at_once} at once"] * (step.for_each is not None and step.at_once > 1)
    remarks += [f"{step.attempts} tries"] * (step.attempts > 1) + ["can fail"] * step.can_fail
    remarks += [f"lane {lane}"] * bool(lane)
    return f" ({', '.join(remarks)})" if remarks else ""
