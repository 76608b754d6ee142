"""Seeded random processes, which use every concept."""

import random
from dataclasses import replace

from statemachine import LaneDescription as Lane
from statemachine import MoveDescription as Move
from statemachine import PhaseDescription as Phase
from statemachine import ProcessDescription, StartDescription
from statemachine import StateDescription as State
from statemachine import StepDescription as Step
from statemachine import TimerDescription as Timer

WORDS = [
    *("go", "pay", "check", "order", "review", "approval"),
    *("warehouse", "confirmation", "internationalisation"),
]


def random_process(seed):
    """Up to 15 states, each of which is reachable and can reach a final state."""
    dice = random.Random(seed)
    size = 15 if seed % 4 == 0 else dice.randint(2, 15)
    names = [f"{_title(dice)}{index}" for index in range(size)]
    active = size - dice.randint(1, min(3, size - 1))
    targets = [[dice.choice(names[index + 1 : index + 4])] for index in range(active)]
    for index, name in enumerate(names[1:], 1):
        if not any(name in earlier for earlier in targets[:index]):
            dice.choice(targets[:index]).append(name)
    for own in targets:
        own += dice.choices(names, k=dice.randint(0, 3))
        if dice.random() < 0.3:
            dice.shuffle(own)
    states = [_state(dice, index, names[index], own) for index, own in enumerate(targets)]
    states += [_final(dice, index, names[index], names) for index in range(active, size)]
    phases = list(_phases(dice, states)) if seed % 5 else []
    steps = [step.name for state in states for stage in state.stages for step in stage]
    return ProcessDescription(
        f"random_{seed}",
        StartDescription("Begin", "open_case", "Begun", names[0]),
        tuple(states),
        tuple(phases),
        tuple(Lane(dice.choice(WORDS), 2, tuple(steps[::5])) for _ in range(dice.randint(0, 1))),
        tuple(dice.sample(WORDS, dice.randint(0, 2))),
    )


def _name(dice):
    return "_".join(dice.choices(WORDS, k=dice.randint(1, 3)))


def _title(dice):
    return _name(dice).title().replace("_", "")


def _notices(dice, verb="tell", counts=(0, 0, 1, 2)):
    return tuple(f"{verb}_{_name(dice)}_{index}" for index in range(dice.choice(counts)))


def _moves(dice, event, trigger, targets, here=None):
    """A target that is None stays `here`."""
    for index, target in enumerate(targets):
        is_default = index == len(targets) - 1 and dice.random() < 0.6
        guards = [f"is_{_name(dice)}_{index}{n}" for n in range(dice.randint(1, 2))]
        notices = _notices(dice, "say", (0, 0, 0, 0, 1, 2))
        guards = () if is_default else tuple(guards)
        yield Move(event, trigger, target or here, guards, target is None, notices)


def _state(dice, serial, name, targets):
    kind = dice.choice(["working", "waiting"])
    events = [("Finished", "done")] if kind == "working" else []
    others = [(f"Signal{index}", "signal") for index in range(len(targets))]
    others += [("DeadlinePassed", "deadline")]
    others += [("Broke", "failure"), ("RanOut", "failure")] if kind == "working" else []
    events += dice.sample(others, len(others))
    moves, left = [], list(targets)
    for event, trigger in events:
        count = dice.choice([1, 1, 1, 2, 3])
        chosen, left = left[:count], left[count:]
        if chosen and trigger == "signal" and dice.random() < 0.1:
            chosen.insert(dice.randint(0, len(chosen)), None)
        moves += _moves(dice, event, trigger, chosen, name)
    triggers = {move.trigger for move in moves}
    stages = _stages(dice, serial, "failure" in triggers) if kind == "working" else ()
    deadline = _name(dice) if "deadline" in triggers else None
    state = State(name, kind, stages, tuple(moves), _notices(dice), deadline)
    return _with_what_stays(dice, serial, state)


def _final(dice, serial, name, names):
    state = State(name, "final", notices=_notices(dice))
    if dice.random() < 0.6:
        return state
    moves = _moves(dice, "Reopen", "signal", dice.sample(names, dice.randint(0, 1)))
    return _with_what_stays(dice, serial, replace(state, moves=tuple(moves), settled=True))


def _with_what_stays(dice, serial, state):
    moves, timers = list(state.moves), []
    if dice.random() < 0.25:
        moves += _moves(dice, "Amend", "signal", [None], state.name)
    for index in range(dice.choice([0] * 8 + [1, 2])):
        event = dice.choice([None, f"Noticed{index}"])
        step = Step(f"watch_{_name(dice)}_{serial}_{index}", dice.choice([1, 3]))
        timers.append(Timer(step, f"next_{_name(dice)}", dice.random() < 0.5, event))
        moves += _moves(dice, event, "timer", [None] if event else [], state.name)
    return replace(state, moves=tuple(moves), timers=tuple(timers))


def _stages(dice, serial, fails):
    def step(place, can_fail=False):
        number = f"{serial}_{place}"
        undo = Step(f"undo_{_name(dice)}_{number}", 3) if fails and dice.random() < 0.5 else None
        attempts, sends = dice.choice([1, 5]), dice.random() < 0.2
        made = Step(f"{_name(dice)}_{number}", attempts, sends, can_fail, undo)
        if dice.random() < 0.15:
            return replace(made, for_each=f"{dice.choice(WORDS)}s", at_once=dice.choice([1, 3]))
        return made

    stages = []
    for index in range(dice.randint(0 if fails else 1, 3)):
        width = dice.choice([1, 1, 2, 4])
        can_fail = fails and width == 1 and dice.random() < 0.5
        stages.append(tuple(step(f"{index}{branch}", can_fail) for branch in range(width)))
    return (*stages, (step("last", can_fail=True),)) if fails else tuple(stages)


def _phases(dice, states):
    """Runs of neighbours. Each of their `states` is given the moves that it shares."""
    names, first = [state.name for state in states], dice.randint(0, 1)
    while members := states[first : first + dice.randint(1, 6)]:
        moves, deadline = [], None
        if all(state.kind != "final" or state.settled for state in members):
            event = dice.choice(["Abort", "Abort", "Abort", "Signal0"])
            own = [move for state in members for move in state.moves if move.event == event]
            if all(move.guards for move in own):
                moves += _moves(
                    dice, event, "signal", dice.sample(names, dice.choice([0, 1, 1, 2]))
                )
        if not any(state.deadline or state.kind == "final" for state in members):
            deadline = _name(dice)
            moves.append(Move("DeadlinePassed", "deadline", dice.choice(names)))
        for index, state in enumerate(members, first):
            shared = {"moves": (*state.moves, *moves), "deadline": state.deadline or deadline}
            states[index] = replace(state, **shared)
        name = f"{_title(dice)}Phase{first}"
        yield Phase(name, tuple(state.name for state in members), tuple(moves), deadline)
        first += len(members) + dice.randint(0, 2)
