"""Maps a working state's steps, retries and undo to the inside of a BPMN sub-process."""

from collections.abc import Sequence

from diagrams.bpmn.builder import Builder, Exit
from diagrams.bpmn.elements import EventDefinition, Node, Scope
from diagrams.shared import marks
from diagrams.shared.names import sentence
from statemachine import StateDescription, StepDescription

_STEP_FAILED = EventDefinition("error", "StepFailed")


def failure_of(state: StateDescription) -> str:
    """The error that ends the work. Any step may raise any failure event, so several share one."""
    events = {move.event for move in state.moves if move.trigger == "failure"}
    return events.pop() if len(events) == 1 else "Failed"


def work_scope(state: StateDescription, outer: Builder) -> Scope:
    builder = Builder(outer)
    begin = Node(builder.id("begin", state.name), "startEvent", marks.entered(state.name), "Begin")
    way = builder.add(begin)
    undo_steps: list[StepDescription] = []
    for stage in state.stages:
        if len(stage) > 1:
            way = _add_parallel(builder, state.name, stage, way)
        else:
            way = _add_step(builder, state.name, stage[0], way)
            if stage[0].can_fail:
                _add_failure(builder, state, stage[0], way.source, undo_steps)
        undo_steps += [step.undo for step in stage if step.undo]
    moves = [move for move in state.moves if move.trigger == "done"]
    cue = marks.moved(state.name, moves)
    builder.add(
        Node(builder.id("done", state.name), "endEvent", cue, sentence(moves[0].event)), way
    )
    return builder.scope


def _add_parallel(
    builder: Builder, state: str, stage: Sequence[StepDescription], way: Exit
) -> Exit:
    names = [step.name for step in stage]
    fork = builder.add(Node(builder.id("fork", state, names[0]), "parallelGateway", way.cue), way)
    branches = [_add_step(builder, state, step, fork) for step in stage]
    join = Node(
        builder.id("join", state, names[0]), "parallelGateway", marks.finished(state, *names)
    )
    return builder.add(join, *branches)


def _add_failure(
    builder: Builder,
    state: StateDescription,
    step: StepDescription,
    task: Node,
    undo_steps: Sequence[StepDescription],
) -> None:
    """Each step that can fail has its own chain of undo tasks, the latest first."""
    failed = marks.failed(state.name, step.name)
    boundary_id = builder.id("fails", state.name, step.name)
    way = builder.add(
        Node(boundary_id, "boundaryEvent", failed, "Fails", definition=_STEP_FAILED, host=task)
    )
    for undo in reversed(undo_steps):
        way = _add_step(builder, state.name, undo, way, only_after=failed)
    moves = [move for move in state.moves if move.trigger == "failure"]
    end = Node(
        builder.id("failed", state.name, step.name),
        "endEvent",
        marks.only_after(way.cue, marks.moved(state.name, moves)),
        sentence(failure_of(state)),
        definition=EventDefinition("error", failure_of(state)),
    )
    builder.add(end, way)


def _add_step(
    builder: Builder,
    state: str,
    step: StepDescription,
    way: Exit,
    only_after: marks.Cue = marks.always,
) -> Exit:
    retries = f"Tried up to {step.attempts} times; then it waits for an operator."
    task = Node(
        builder.id("step", state, step.name),
        "sendTask" if step.sends else "serviceTask",
        marks.only_after(only_after, marks.at_step(state, step.name)),
        sentence(step.name),
        note=retries if step.attempts > 1 else "",
        attempts=step.attempts,
    )
    builder.add(task, way)
    return Exit(task, marks.only_after(only_after, marks.finished(state, step.name)))
