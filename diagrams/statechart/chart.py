"""The process as boxes and arrows, one box a state: what Graphviz and Mermaid both draw."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from diagrams.shared.marks import Mark, at_state, at_step, mark_of
from diagrams.shared.names import printable
from statemachine import ProcessDescription, Progress, StateDescription, StepDescription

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
    """None for the arrow that starts the process."""
    target: str
    trigger: str
    lines: tuple[str, ...]
    taken: bool


@dataclass(frozen=True)
class Statechart:
    name: str
    boxes: tuple[Box, ...]
    arrows: tuple[Arrow, ...]


def statechart(process: ProcessDescription, progress: Progress | None) -> Statechart:
    ids = {state.name: _id(state.name, index) for index, state in enumerate(process.states)}
    boxes = tuple(
        Box(
            ids[state.name],
            printable(state.name),
            state.kind,
            tuple(_lines(state, progress)),
            mark_of(at_state(state.name), progress),
        )
        for state in process.states
    )
    start = process.start
    opening = tuple(map(printable, (start.signal, f"/ {start.step}", f"→ {start.event}")))
    arrows = [Arrow(None, ids[start.target], "signal", opening, taken=progress is not None)]
    for state in process.states:
        for move in state.moves:
            guards = [f"[{', '.join(move.guards)}]"] if move.guards else []
            lines = tuple(map(printable, (move.event, *guards)))
            taken = progress is not None and (state.name, move) in progress.moves
            arrows.append(Arrow(ids[state.name], ids[move.target], move.trigger, lines, taken))
    return Statechart(printable(process.name), boxes, tuple(arrows))


def _id(name: str, index: int) -> str:
    """The name itself where both languages take it bare, so that the source reads well."""
    is_plain = _PLAIN_NAME.fullmatch(name) and not _MERMAID_KEYWORDS.fullmatch(name)
    return name if is_plain else f"s{index}"


def _lines(state: StateDescription, progress: Progress | None) -> Iterator[Line]:
    def line(prefix: str, name: str, suffix: str = "") -> Line:
        mark = mark_of(at_step(state.name, name), progress)
        only_failed = progress and (state.name, name) in progress.failed - progress.finished
        sign = "✗ " if mark == "visited" and only_failed else _SIGNS[mark]
        return Line(printable(f"{sign}{prefix}{name}{suffix}"), mark)

    for notice in state.notices:
        yield line("notice ", notice)
    for stage in state.stages:
        for step in stage:
            yield line("∥ " if len(stage) > 1 else "", step.name, _remarks(step))
            if step.undo:
                yield line("undo by ", step.undo.name, _remarks(step.undo))
    if state.deadline:
        yield Line(printable(f"deadline at {state.deadline}"))


def _remarks(step: StepDescription) -> str:
    remarks = [f"{step.attempts} tries"] * (step.attempts > 1) + ["can fail"] * step.can_fail
    return f" ({', '.join(remarks)})" if remarks else ""
