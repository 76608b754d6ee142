"""Maps a working state's steps, with their retries, items and undo."""

from collections.abc import Sequence

from diagrams.bpmn.elements import EventDefinition, Items, Node
from diagrams.bpmn.mapping.builder import Builder, Exit
from diagrams.bpmn.mapping.choices import failure_of
from diagrams.shared import marks
from diagrams.shared.names import phrase, sentence
from diagrams.shared.ways import lane_of
from statemachine import StateDescription, StepDescription

_STEP_FAILED = EventDefinition("error", "StepFailed")


def add_stages(builder: Builder, state: StateDescription, way: Exit) -> Exit:
    earlier: list[StepDescription] = []
    for stage in state.stages:
        first = len(builder.scope.nodes)
        if len(stage) > 1:
            way = _add_parallel(builder, state.name, stage, way)
        else:
            way = add_step(builder, state.name, stage[0], way)
            if stage[0].can_fail:
                way = _add_failure(builder, state, stage[0], way, earlier)
        builder.scope.openings.add(builder.scope.nodes[first])
        earlier += stage
    return way


def add_step(builder: Builder, state: str, step: StepDescription, way: Exit) -> Exit:
    if not step.for_each:
        return _add_task(builder, state, step, way, marks.always)
    pace = "one by one" if step.at_once == 1 else f"{step.at_once} at once"
    items = Items(f"len({step.for_each})", in_sequence=step.at_once == 1)
    name = f"Each of {phrase(step.for_each)}, {pace}"
    return _add_items(builder, state, step, way, marks.always, name, items)


def _add_parallel(
    builder: Builder, state: str, stage: Sequence[StepDescription], way: Exit
) -> Exit:
    names = [step.name for step in stage]
    fork = builder.add(Node(builder.id("fork", state, names[0]), "parallelGateway", way.cue), way)
    branches = [add_step(builder, state, step, fork) for step in stage]
    join = Node(
        builder.id("join", state, names[0]), "parallelGateway", marks.finished(state, *names)
    )
    return builder.add(join, *branches)


def _add_failure(
    builder: Builder,
    state: StateDescription,
    step: StepDescription,
    onward: Exit,
    earlier: Sequence[StepDescription],
) -> Exit:
    """Each step that can fail has its own chain of undo tasks, the latest first.

    Gives the flow that goes on if it does not fail.
    """
    failed = marks.failed(state.name, step.name)
    if _outlasts_a_failure(step):
        gateway_id = builder.id("outcome", state.name, step.name)
        cue = marks.any_of([onward.cue, failed])
        gateway = Node(gateway_id, "exclusiveGateway", cue, "All done?")
        builder.add(gateway, onward)
        onward = Exit(gateway, onward.cue, "yes", is_default=True)
        way = Exit(
            gateway, failed, "One failed", condition=f"an_item_failed({step.name!r})", rank=1
        )
    else:
        way = builder.add(_fails(builder, state.name, step, onward.source))
    undone = [done for done in ([*earlier, step] if step.for_each else earlier) if done.undo]
    if way.source.host and any(done.for_each for done in undone):
        # Without a gateway between, SpiffWorkflow starts no instances after a boundary event.
        gateway_id = builder.id("undo", state.name, step.name)
        gateway = Node(gateway_id, "exclusiveGateway", failed, "Anything to undo?")
        builder.add(gateway, way)
        began = marks.any_of(marks.at_step(state.name, d.undo.name) for d in undone if d.undo)
        condition = " or ".join(f"times_finished({done.name!r})" for done in undone)
        way = Exit(gateway, marks.only_after(failed, began), "yes", condition)
        _add_undoing(builder, state, step, way, undone)
        nothing = marks.only_after(failed, marks.unless(began))
        way, undone = Exit(gateway, nothing, "no", is_default=True, rank=1), []
    _add_undoing(builder, state, step, way, undone)
    return onward


def _add_undoing(
    builder: Builder,
    state: StateDescription,
    failing: StepDescription,
    way: Exit,
    undone: Sequence[StepDescription],
) -> None:
    way_in = way.cue
    for done in reversed(undone):
        if done.undo and done.for_each:
            items = Items(f"times_finished({done.name!r})", in_sequence=True)
            name = "Each one done, last first"
            way = _add_items(builder, state.name, done.undo, way, way_in, name, items)
        elif done.undo:
            way = _add_task(builder, state.name, done.undo, way, way_in)
    moves = [move for move in state.moves if move.trigger == "failure"]
    end = Node(
        builder.id("failed", state.name, failing.name),
        "endEvent",
        marks.only_after(way_in, marks.moved(state.name, moves)),
        sentence(failure_of(moves)),
        definition=EventDefinition("error", failure_of(moves)),
    )
    builder.add(end, way)


def _outlasts_a_failure(step: StepDescription) -> bool:
    """Items that run at once go on when one fails. An error on their border would stop them."""
    return step.can_fail and step.for_each is not None and step.at_once > 1


def _fails(builder: Builder, state: str, step: StepDescription, host: Node) -> Node:
    event_id, cue = builder.id("fails", state, step.name), marks.failed(state, step.name)
    return Node(event_id, "boundaryEvent", cue, "Fails", definition=_STEP_FAILED, host=host)


def _add_items(
    builder: Builder,
    state: str,
    step: StepDescription,
    way: Exit,
    only_after: marks.Cue,
    name: str,
    items: Items,
) -> Exit:
    """A sub-process, since a task has room for one loop only, and each item has its retries."""
    inner = builder.inner()
    began = marks.only_after(only_after, marks.passed(marks.at_step(state, step.name)))
    begin = inner.add(Node(inner.id("item", state, step.name), "startEvent", began, "Item"))
    done = _add_task(inner, state, step, begin, only_after)
    inner.add(Node(inner.id("item_done", state, step.name), "endEvent", done.cue, "Done"), done)
    if _outlasts_a_failure(step):
        fails = inner.add(_fails(inner, state, step, done.source))
        end_id = inner.id("item_failed", state, step.name)
        inner.add(Node(end_id, "endEvent", fails.cue, "Failed"), fails)
    each_id = builder.id("each", state, step.name)
    each = Node(each_id, "subProcess", began, name, items=items, body=inner.scope)
    builder.add(each, way)
    return Exit(each, done.cue)


def _add_task(
    builder: Builder, state: str, step: StepDescription, way: Exit, only_after: marks.Cue
) -> Exit:
    retries = f"Tried up to {step.attempts} times; then it waits for an operator."
    task = Node(
        builder.id("step", state, step.name),
        "sendTask" if step.sends else "serviceTask",
        marks.only_after(only_after, marks.at_step(state, step.name)),
        sentence(step.name),
        note=retries if step.attempts > 1 else "",
        attempts=step.attempts,
        lane=lane_of(builder.process, step.name),
    )
    builder.add(task, way)
    return Exit(task, marks.only_after(only_after, marks.finished(state, step.name)))
