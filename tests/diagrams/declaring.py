"""Makes a real process of a description, with no function worth calling."""

from dataclasses import replace
from functools import cache

import statemachine
from statemachine import Process


def named(name, function):
    function.__name__ = name
    return function


def declare(description):
    """Its `describe()` gives the description back, without lanes and projections."""
    first = description.start
    start = statemachine.start(
        _event(first.signal, "signal"),
        _function(first.step),
        _event(first.event, "done"),
        _shape(first.target),
        None,
    )
    return Process(description.name, start, *_parts(description))


def _parts(description):
    for state in description.states:
        phase = next((p for p in description.phases if state.name in p.states), None)
        if phase is None:
            yield _state(state)
        elif state.name == phase.states[0]:
            members = [s for s in description.states if s.name in phase.states]
            made = statemachine.phase(phase.name, *(_state(s, len(phase.moves)) for s in members))
            yield _with_moves(made, phase.moves, phase.deadline)


def _state(described, shared=0):
    begin = statemachine.final if described.kind == "final" else statemachine.state
    made = (statemachine.settled if described.settled else begin)(_shape(described.name))
    made = made.runs(*(tuple(map(_step, stage)) for stage in described.stages))
    made = made.notifies(*_notices(described.notices))
    for timer in described.timers:
        when, returns = _function(timer.when), timer.event and _event(timer.event, "timer")
        made = made.timer(_step(timer.step), when, repeats=timer.repeats, returns=returns)
    return _with_moves(made, described.moves[: len(described.moves) - shared], described.deadline)


def _with_moves(made, moves, deadline):
    for move in moves:
        event, guards = _event(move.event, move.trigger), map(_function, move.guards)
        made = made.then(event, _function("conclude")) if move.trigger == "done" else made
        if move.stays:
            made = made.stays(event, None, *guards, notifies=_notices(move.notices))
        else:
            made = made.on(
                event, _shape(move.target), None, *guards, notifies=_notices(move.notices)
            )
    return replace(made, deadline=deadline and _function(deadline))


def _step(described):
    retry = statemachine.Retry(described.attempts)
    make = statemachine.step(retry=retry, sends=described.sends, can_fail=described.can_fail)
    made = make(_function(described.name))
    if described.for_each:
        made = made.for_each(_function(described.for_each), described.at_once)
    return made.undone_by(_step(described.undo)) if described.undo else made


def _notices(names):
    return [statemachine.step()(_function(name)) for name in names]


@cache
def _shape(name):
    return type(name, (statemachine.State,), {})


@cache
def _event(name, trigger):
    if trigger == "deadline":
        return statemachine.DeadlinePassed
    return type(name, (statemachine.Signal if trigger == "signal" else statemachine.Event,), {})


@cache
def _function(name):
    return named(name, lambda *_: None)
