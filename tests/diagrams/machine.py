"""Runs a declaration on the engine's pure core, with a script in place of guards and steps."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from statemachine import Event, Failure, Process, Refused, Signal, Unavailable
from statemachine.core import decisions
from tests.diagrams.declaring import named

NOW = datetime(2030, 1, 1, tzinfo=UTC)
LONGEST_WALK = 60  # SpiffWorkflow slows down as its history grows.


class Action(NamedTuple):
    kind: str
    """One of signal, deadline, succeed, fail and retry."""
    step: str | None = None
    event: str | None = None
    verdicts: tuple[tuple[str, bool], ...] = ()


class View(NamedTuple):
    """What is compared after each action."""

    state: str
    is_final: bool
    ready_steps: tuple[str, ...]
    """Once for each item that is ready."""
    signals: frozenset[str]
    has_deadline: bool
    timers: frozenset[str]
    notices_sent: tuple[str, ...]


class Turn(NamedTuple):
    action: Action
    view: View
    moves: tuple
    """Each move taken, with the state that it was taken in."""


class Machine:
    """Keeps the process's states, stages, undo steps and moves; scripts what needs real data.

    A step for each item has `items` of them. BPMN has no cap, so that must not exceed one above 1.
    """

    def __init__(self, process, items=2):
        self._items, self._verdicts, self._asked = list(map(str, range(items))), {}, []
        start = replace(process.start, build=lambda _: process.start.target.model_construct())
        self._process = Process(process.name, start, *map(self._script, process.states.values()))
        assert self._process.describe().states == process.describe().states
        moves = [move for state in process.describe().states for move in state.moves]
        self.guards = dict.fromkeys((guard for move in moves for guard in move.guards), True)
        begun = decisions.begin(self._process, "one", start.event.model_construct(), NOW, None)
        self._start = begun[-1].after
        self.first_view = self._view(self._start, {})

    def _script(self, state):
        def guard(name):
            return named(
                name, lambda *_: self._asked.append(name) or self._verdicts.get(name, True)
            )

        def move(real):
            guards = tuple(guard(function.__name__) for function in real.guards)
            return replace(real, build=lambda *_: real.target.model_construct(), guards=guards)

        def step(real):
            items = real.items and named(real.items.__name__, lambda _: self._items)
            return replace(real, items=items, known=None)

        def later(real):
            return real and named(real.__name__, lambda _, at: at + timedelta(1))

        return replace(
            state,
            stages=tuple(tuple(map(step, stage)) for stage in state.stages),
            moves=tuple(map(move, state.moves)),
            deadline=later(state.deadline),
            timers=tuple(replace(timer, when=later(timer.when)) for timer in state.timers),
            conclude=state.done and (lambda _: state.done.model_construct()),
        )

    def walks(self):
        """Ways from the start which together take every action at every point of every state."""
        turns, waiting = {}, [self._start]
        while waiting:
            instance = waiting.pop()
            if _point(instance) not in turns:
                onward = [
                    t for action in self._actions(instance) for t in self._try(instance, action)
                ]
                turns[_point(instance)] = [(turn, _point(after)) for turn, after in onward]
                waiting += [after for _, after in onward]
        untaken = {(point, turn) for point in turns for turn, _ in turns[point]}
        while untaken:
            walk, point = [], _point(self._start)
            while len(walk) < LONGEST_WALK and (stretch := _nearest(turns, point, untaken)):
                for turn, after in stretch:
                    untaken.discard((point, turn))
                    walk.append(turn)
                    point = after
            yield walk

    def _try(self, instance, action, given=None):
        """With every run of verdicts that the guards can give."""
        given = given or {}
        self._verdicts, self._asked = given, []
        change = decisions.PendingChange(self._process, instance, NOW)
        try:
            self._act(change, action)
        except Refused:
            # BPMN has no picture for an event that is no signal, and that no move takes.
            is_drawn = action.kind == "signal"
        else:
            is_drawn = True
        fresh = [name for name in dict.fromkeys(self._asked) if name not in given]
        if is_drawn:
            scripted = action._replace(verdicts=tuple((self.guards | given).items()))
            view = self._view(change.instance, instance.tasks)
            yield Turn(scripted, view, tuple(self._moves(instance, change))), change.instance
        for index, name in enumerate(fresh):
            held = dict.fromkeys(fresh[:index], True)
            yield from self._try(instance, action, given | held | {name: False})

    def _moves(self, before, change):
        for entry in change.entries:
            if isinstance(entry.fact, Event):
                move, _ = self._process.choose(before.state, entry.fact)
                yield before.state_name, self._process.states[before.state_name].describe_move(move)
            before = entry.after

    def _actions(self, instance):
        """Each thing that can happen now."""
        state = self._process.states[instance.state_name].describe()
        if state.settled or not instance.is_final:
            events = self._process.events.items()
            yield from (Action("signal", event=name) for name, e in events if issubclass(e, Signal))
        if instance.timer:
            yield Action("deadline")
        failure = _failure(instance)
        failures = (
            [failure] if failure else [m.event for m in state.moves if m.trigger == "failure"]
        )
        returned = {timer.step.name: timer.event for timer in state.timers}
        for name in dict.fromkeys(task.step for task in _runnable(instance)):
            step, task = self._process.steps[name], _task_of(instance, name)
            if task.attempts + 1 < step.retry.attempts:
                yield Action("retry", name)
            yield Action("succeed", name, failure)
            if returned.get(name):
                yield Action("succeed", name, returned[name])
            if task.kind == "step" and self._process.states[state.name].work[name].can_fail:
                yield from (Action("fail", name, event) for event in dict.fromkeys(failures))

    def _act(self, change, action):
        event = action.event and self._process.events[action.event].model_construct()
        task = action.step and _task_of(change.instance, action.step)
        match action.kind:
            case "signal":
                decisions.signal(change, event, None)
            case "deadline":
                decisions.succeed(change, change.instance.timer, None)
            case "succeed":
                decisions.succeed(change, task, event if task.kind == "alarm" else None)
            case "fail":
                decisions.fail(change, task, Failure(event))
            case "retry":
                decisions.fail(change, task, Unavailable("not now"))

    def _view(self, instance, tasks_before):
        tasks = instance.tasks.values()
        return View(
            instance.state_name,
            instance.is_final,
            tuple(sorted(task.step for task in tasks if task.is_work)),
            frozenset(signal.__name__ for signal in self._process.signals(instance.state_name)),
            instance.timer is not None,
            frozenset(task.step for task in tasks if task.kind == "alarm"),
            tuple(t.step for t in tasks if t.kind == "notice" and t.name not in tasks_before),
        )


def _runnable(instance):
    return [task for task in instance.tasks.values() if task.is_work or task.kind == "alarm"]


def _task_of(instance, step):
    return next(task for task in _runnable(instance) if task.step == step)


def _failure(instance):
    return instance.failure and type(instance.failure).__name__


def _point(instance):
    """A timer's step that has begun is another point, since leaving the state must end it."""
    tasks = _runnable(instance)
    under_way = frozenset(t.slot if t.is_work else (t.step, t.attempts > 0) for t in tasks)
    return instance.state_name, frozenset(instance.results), _failure(instance), under_way


def _nearest(turns, start, untaken):
    """The way to an untaken turn, breadth first. Turns that stay go first, and the ends last."""
    queue, seen = [(start, [])], {start}
    for point, way in queue:
        for turn, after in sorted(turns[point], key=lambda t: (t[1] != point, t[0].view.is_final)):
            if (point, turn) in untaken:
                return [*way, (turn, after)]
            if after not in seen:
                seen.add(after)
                queue.append((after, [*way, (turn, after)]))
    return []
