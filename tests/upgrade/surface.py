"""What a program can rely on, as subjects with facts. Run as a module, it prints them as JSON.

The recorder runs this file in the release's tree too, so it uses only what both trees have.
"""

import argparse
import asyncio
import dataclasses
import inspect
import json
import re
import tempfile
from datetime import timedelta
from typing import get_args
from unittest.mock import patch

from fastapi.routing import iter_route_contexts
from pydantic import BaseModel, SecretStr

import diagrams
import statemachine
from api.__main__ import main
from api.app import create_app
from api.settings import Settings
from tests.api.harness import running
from tripagent.process import TRIP

# A program is handed these and never builds them, so their constructors are the engine's own.
HANDED_OUT = {"Attempt", "Context", "Instance", "Step", "Work"}
# These have no underscore, but serve the engine's other modules, and no page offers them.
INTERNAL = {
    "EmbeddedRunner": {"after_commit", "before_commit"},
    "Engine": {"driver", "watchers", "writer"},
    "Instance": {"kept", "stuck_tasks", "tasks"},
    "Step": {"result_type"},
}
DECLARING = ("runs", "then", "on", "expires", "notifies")


def _shown(value):
    if isinstance(value, SecretStr):
        value = value.get_secret_value()
    if dataclasses.is_dataclass(value) and value == type(value)():
        return f"{type(value).__name__}()"  # its own defaults are held under its own name
    return repr(value)


def _arguments(function):
    if inspect.iscoroutinefunction(function):
        yield "is awaited"
    parameters = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, each in enumerate(parameters, 1):
        if each.kind is each.VAR_POSITIONAL:
            yield f"takes any number from place {place}"
        elif each.kind is each.VAR_KEYWORD:
            yield "takes any keyword"
        else:
            if each.kind is not each.KEYWORD_ONLY:
                yield f"takes {each.name} in place {place}"
            if each.kind is not each.POSITIONAL_ONLY:
                yield f"takes {each.name} by name"
            is_required = each.default is each.empty
            yield f"needs {each.name}" if is_required else f"{each.name}={_shown(each.default)}"


def _members(kind, sample):
    names = {*dir(kind), *dir(sample), *getattr(kind, "__dataclass_fields__", ())}
    if issubclass(kind, BaseModel):
        names = (names - set(dir(BaseModel))) | set(kind.model_fields)
    names -= {*dir(Exception), *INTERNAL.get(kind.__name__, ())}
    return sorted(name for name in names if not name.startswith("_"))


def _class(subject, kind, sample):
    members = _members(kind, sample)
    bases = [base.__name__ for base in kind.__mro__[1:-1]]
    known = {*statemachine.__all__, "BaseModel", "Exception", "LookupError"}
    facts = [f"is a {base}" for base in bases if base in known]
    # A program may write a clock of its own, which would lack a method that is added.
    facts += [f"needs {name}" for name in members if kind is statemachine.Clock]
    yield subject, facts + [f"has {name}" for name in members]
    is_built = kind.__name__ not in HANDED_OUT and "Protocol" not in bases
    if is_built and inspect.isfunction(kind.__init__):
        yield f"{subject}()", list(_arguments(kind))
    for name in members:
        if inspect.isroutine(method := getattr(kind, name, None)) and callable(method):
            yield f"{subject}.{name}()", list(_arguments(method))


def names(engine):
    # Attributes that a constructor sets show only on an object.
    samples = [
        engine,
        TRIP,
        statemachine.Failure(statemachine.DeadlinePassed()),
        statemachine.Refused("no", state="Sent"),
        statemachine.Unavailable("busy"),
        statemachine.Unsettled("unknown", again_in=timedelta(seconds=1)),
    ]
    sample_of = {type(sample): sample for sample in samples}
    for package in (statemachine, diagrams):
        yield package.__name__, [f"exports {name}" for name in package.__all__]
        for name in package.__all__:
            subject, value = f"{package.__name__}.{name}", getattr(package, name)
            if inspect.isclass(value):
                yield from _class(subject, value, sample_of.get(value))
            elif inspect.isfunction(value):
                yield f"{subject}()", list(_arguments(value))
    yield "statemachine.Status", [f"has {status}" for status in get_args(statemachine.Status)]
    yield "diagrams.MEDIA_TYPES", [f"{name} is {t}" for name, t in diagrams.MEDIA_TYPES.items()]
    for begin in (statemachine.state, statemachine.final):
        declared = begin(statemachine.State)
        for name in DECLARING:
            subject = f"statemachine.{begin.__name__}().{name}()"
            yield subject, list(_arguments(getattr(declared, name)))


def trip():
    described = TRIP.describe()
    yield "TRIP", [f"is named {TRIP.name}", f"starts on {described.start.signal}"]
    for state in described.states:
        facts = [f"is {state.kind}"]
        facts += [f"takes {signal.__name__}" for signal in TRIP.signals(state.name)]
        facts += [f"goes to {move.target} on {move.event}" for move in state.moves]
        facts += [f"runs {step.name}" for stage in state.stages for step in stage]
        yield f"state {state.name}", facts


def settings():
    for name, field in Settings.model_fields.items():
        fact = "needs a value" if field.is_required() else f"defaults to {_shown(field.default)}"
        yield f"setting {Settings.model_config['env_prefix']}{name.upper()}", [fact]
    required = [name for name, field in Settings.model_fields.items() if field.is_required()]
    yield "settings", [f"reads {Settings.model_config['env_file']}"]
    yield "settings without a default", [f"needs {name}" for name in required]


class _Built(Exception):
    """Carries the parser out of `main`, before anything is parsed or run."""


def _stop(parser, *_):
    raise _Built(parser)


def _command(parser):
    facts = []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for subcommand in action.choices.values():
                yield from _command(subcommand)
            continue
        for name in action.option_strings or [action.dest]:
            facts.append(f"takes {name}{'' if action.nargs == 0 else ' VALUE'}")
            facts.append(f"needs {name}" if action.required else f"{name}={action.default!r}")
            facts += [f"takes {name} {choice}" for choice in action.choices or ()]
    yield f"command {parser.prog}", facts


def commands():
    try:
        with patch.object(argparse.ArgumentParser, "parse_args", _stop):
            main()
    except _Built as built:
        yield from _command(built.args[0])


def routes(web):
    """Those of the pages too, which the OpenAPI document leaves out."""
    for route in iter_route_contexts(web.routes):
        for method in sorted(route.methods or ["GET"]):
            yield f"route {method} {re.sub(r'{.*?}', '{}', route.path)}", []


def metrics(exposition):
    for name, kind in re.findall(r"^# TYPE (tripagent_\w+) (\w+)", exposition, re.MULTILINE):
        labels = re.findall(rf"^{name}(?:_count)?{{(.*)}}", exposition, re.MULTILINE)
        keys = sorted({key for each in labels for key in re.findall(r'(\w+)="', each)})
        yield f"metric {name}", [f"is a {kind}", *(f"has the label {key}" for key in keys)]


async def survey(folder):
    async with running(f"sqlite:///{folder}/trips.db") as app:
        await app.ask()  # a histogram has no series before its first step
        runtime = getattr(app, "runtime", None) or app.service  # its name in the release
        subjects = [
            *names(runtime.engine),
            *trip(),
            *settings(),
            *routes(create_app(runtime)),
            *metrics((await app.http.get("/metrics")).text),
        ]
        openapi = (await app.http.get("/openapi.json")).json()
    return {"openapi": openapi, "subjects": dict([*subjects, *commands()])}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(asyncio.run(survey(scratch))))
