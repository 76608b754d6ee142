"""Runs a declaration on the engine's pure core, with a script in place of guards and steps."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import product
from typing import NamedTuple

import statemachine
from statemachine import Failure, Process, Refused, Unavailable
from statemachine.core import decisions, folding

NOW = datetime(2030, 1, 1, tzinfo=UTC)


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
    ready_steps: frozenset[str]
    signals: frozenset[str]
    has_deadline: bool
    notices_sent: tuple[str, ...]


class Turn(NamedTuple):
    action: Action
    view: View
    move: tuple | None
    """The state left and the move taken; None if the instance stayed."""


def named(name, function):
    function.__name__ = name
    return function


def declare(description):
    """A real process that has this description, and no function worth calling."""
    states = {s.name: type(s.name, (statemachine.State,), {}) for s in description.states}
    events = {"DeadlinePassed": statemachine.DeadlinePassed}
    functions = {}

    def event(name, is_signal=False):
        base = statemachine.Signal if is_signal else statemachine.Event
        return events.setdefault(name, type(name, (base,), {}))

    def function(name):
        return functions.setdefault(name, named(name, lambda *_: None))

    def step(described):
        retry = statemachine.Retry(described.attempts)
        make = statemachine.step(retry=retry, sends=described.sends, can_fail=described.can_fail)
        made = make(function(described.name))
        return made.undone_by(step(described.undo)) if described.undo else made

    def state(described):
        begin = statemachine.final if described.kind == "final" else statemachine.state
        made = begin(states[described.name])
        made = made.runs(*(tuple(map(step, stage)) for stage in described.stages))
        made = made.notifies(*(statemachine.step()(function(n)) for n in described.notices))
        for move in described.moves:
            kind = event(move.event, move.trigger == "signal")
            made = made.then(kind, function("conclude")) if move.trigger == "done" else made
            made = made.on(kind, states[move.target], None, *map(function, move.guards))
        return replace(made, deadline=described.deadline and function(described.deadline))

    first = description.start
    start = statemachine.start(
        event(first.signal, is_signal=True),
        function(first.step),
        event(first.event),
        states[first.target],
        None,
    )
    return Process(description.name, start, *map(state, description.states))


class Machine:
    """Keeps the process's states, stages, undo steps and moves; scripts what needs real data."""

    def __init__(self, process):
        self._verdicts, self._asked = {}, set()
        start = replace(process.start, build=lambda _: process.start.target.model_construct())
        self._process = Process(process.name, start, *map(self._script, process.states.values()))
        assert self._process.describe().states == process.describe().states
        self._start = folding.begin(self._process, "one", start.event.model_construct(), NOW)
        self.first_view = self._view(self._start)

    def _script(self, state):
        def guard(name):
            return named(name, lambda *_: self._asked.add(name) or self._verdicts[name])

        def move(real):
            guards = tuple(guard(function.__name__) for function in real.guards)
            return replace(real, build=lambda *_: real.target.model_construct(), guards=guards)

        later = state.deadline and named(state.deadline.__name__, lambda _, at: at + timedelta(1))
        conclude = state.done and (lambda _: state.done.model_construct())
        return replace(
            state, moves=tuple(map(move, state.moves)), deadline=later, conclude=conclude
        )

    def walks(self):
        """Ways from the start which together take every action at every point of every state."""
        turns, waiting = {}, [self._start]
        while waiting:
            instance = waiting.pop()
            if _point(instance) not in turns:
                onward = list(self._turns(instance))
                turns[_point(instance)] = [(turn, _point(after)) for turn, after in onward]
                waiting += [after for _, after in onward]
        untaken = {(point, turn) for point in turns for turn, _ in turns[point]}
        while untaken:
            walk, point = [], _point(self._start)
            while stretch := _nearest_untaken(turns, point, untaken):
                for turn, after in stretch:
                    untaken.discard((point, turn))
                    walk.append(turn)
                    point = after
            yield walk

    def _turns(self, instance):
        state, seen = self._process.states[instance.state_name], set()
        for action, moves in self._actions(instance):
            guards = sorted({guard for move in moves for guard in move.guards})
            for answers in product([True, False], repeat=len(guards)):
                self._verdicts, self._asked = dict(zip(guards, answers, strict=True)), set()
                draft = decisions.PendingChange(self._process, instance, NOW)
                try:
                    self._act(draft, action)
                except Refused:
                    if action.kind != "signal" or (moves and state.kind == "working"):
                        continue  # BPMN has no picture for these: see "Limits" in the manual.
                asked = (action, *sorted((name, self._verdicts[name]) for name in self._asked))
                if asked not in seen:
                    seen.add(asked)
                    scripted = action._replace(verdicts=tuple(self._verdicts.items()))
                    yield self._turn(scripted, instance, draft), draft.instance

    def _turn(self, action, before, draft):
        after = draft.instance
        if after.entered == before.entered:
            return Turn(action, self._view(after)._replace(notices_sent=()), None)
        move, _ = self._process.choose(before.state, draft.entries[-1].fact)
        described = self._process.states[before.state_name].describe_move(move)
        return Turn(action, self._view(after), (before.state_name, described))

    def _actions(self, instance):
        """Each thing that can happen now, with the moves whose guards it may come to ask."""
        state = self._process.states[instance.state_name].describe()

        def moves(trigger, event=None):
            return [m for m in state.moves if m.trigger == trigger and event in (None, m.event)]

        for name, kind in self._process.events.items():
            if issubclass(kind, statemachine.Signal) and not instance.is_final:
                yield Action("signal", event=name), moves("signal", name)
        if instance.timer:
            yield Action("deadline"), moves("deadline")
        for task in (task for task in instance.tasks.values() if task.is_work):
            step = self._process.steps[task.step]
            if step.retry.attempts > 1:
                yield Action("retry", task.step), []
            failure = _failure(instance)
            ending = moves("failure", failure) if failure else moves("done")
            yield Action("succeed", task.step, failure), ending
            for name in dict.fromkeys(move.event for move in moves("failure") if step.can_fail):
                yield Action("fail", task.step, name), moves("failure", name)

    def _act(self, draft, action):
        event = action.event and self._process.events[action.event].model_construct()
        task = next((t for t in draft.instance.tasks.values() if t.step == action.step), None)
        match action.kind:
            case "signal":
                decisions.signal(draft, event, None)
            case "deadline":
                decisions.succeed(draft, draft.instance.timer, None)
            case "succeed":
                decisions.succeed(draft, task, None)
            case "fail":
                decisions.fail(draft, task, Failure(event))
            case "retry":
                decisions.fail(draft, task, Unavailable("not now"))

    def _view(self, instance):
        opened = [task for task in instance.tasks.values() if task.entered == instance.entered]
        return View(
            instance.state_name,
            instance.is_final,
            frozenset(task.step for task in opened if task.is_work),
            frozenset(signal.__name__ for signal in self._process.signals(instance.state_name)),
            instance.timer is not None,
            tuple(task.step for task in opened if task.kind == "notice"),
        )


def _failure(instance):
    return instance.failure and type(instance.failure).__name__


def _point(instance):
    return instance.state_name, frozenset(instance.results), _failure(instance)


def _nearest_untaken(turns, start, untaken):
    """Breadth first. At any one point, the turns that stay there go first and the ends last."""
    queue, seen = [(start, [])], {start}
    for point, way in queue:
        for turn, after in sorted(turns[point], key=lambda t: (t[1] != point, t[0].view.is_final)):
            if (point, turn) in untaken:
                return [*way, (turn, after)]
            if after not in seen:
                seen.add(after)
                queue.append((after, [*way, (turn, after)]))
    return []
