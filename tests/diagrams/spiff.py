"""Runs exported XML in SpiffWorkflow, one scripted action at a time."""

from collections import Counter, defaultdict
from contextlib import suppress

from lxml import etree
from SpiffWorkflow import TaskState
from SpiffWorkflow.bpmn import BpmnEvent, BpmnWorkflow
from SpiffWorkflow.bpmn.parser import BpmnParser
from SpiffWorkflow.bpmn.script_engine import PythonScriptEngine
from SpiffWorkflow.bpmn.specs.event_definitions import (
    ConditionalEventDefinition,
    CycleTimerEventDefinition,
    ErrorEventDefinition,
    MessageEventDefinition,
    SignalEventDefinition,
    TimeDateEventDefinition,
)
from SpiffWorkflow.exceptions import WorkflowException

from tests.diagrams.machine import Action, View

LONG_AGO, FAR_OFF = "2000-01-01T00:00:00+00:00", "2999-01-01T00:00:00+00:00"
DEADLINES = (TimeDateEventDefinition, ConditionalEventDefinition)


def parse(xml):
    root, parser = etree.fromstring(xml.encode()), BpmnParser()
    parser.add_bpmn_xml(root)
    process_id = root.find("{*}process").get("id")
    return parser.get_spec(process_id), parser.get_subprocess_specs(process_id)


class Script(PythonScriptEngine):
    """Expressions are really evaluated: over the action's verdicts, and what this run has seen."""

    def __init__(self, items):
        super().__init__()
        self.facts, self.time_is_up = {}, False
        self.finished, self.failed = Counter(), set()
        self._functions = {
            "len": lambda _: items,
            "times_finished": self.finished.__getitem__,
            "an_item_failed": self.failed.__contains__,
            "has_passed": lambda _: self.time_is_up,
        }

    def evaluate(self, task, expression, external_context=None):
        if _awaits(task, CycleTimerEventDefinition):
            return f"R/{FAR_OFF}/PT1H"
        if _awaits(task, TimeDateEventDefinition):
            return FAR_OFF
        return eval(expression, {}, defaultdict(bool, self.facts | task.data | self._functions))


class Spiff:
    def __init__(self, specs, start, guards, items=2):
        self._script = Script(items)
        self._workflow = BpmnWorkflow(*specs, script_engine=self._script)
        self._end = None
        self._settle()
        self.act(Action("signal", event=start.signal))
        self.first_view = self.act(Action("succeed", start.step, verdicts=tuple(guards.items())))

    def act(self, action):
        retries = {"should_retry": action.kind == "retry"}
        self._script.facts = {**dict(action.verdicts), **retries, action.event: True}
        match action.kind:
            case "signal":
                self._send(action.event)
            case "deadline":
                self._let_the_deadline_pass()
            case "fail":
                error = ErrorEventDefinition("StepFailed", "StepFailed")
                self._workflow.catch(BpmnEvent(error, {}, target=self._step(action.step).workflow))
            case _:
                task = self._step(action.step)
                self._script.finished[action.step] += action.kind == "succeed"
                if task.run() is None:  # A service task waits to be told that it has finished.
                    task.complete()
        return self._view(self._settle())

    def erase(self):
        """Whether that ends the run."""
        self._workflow.send_event(BpmnEvent(SignalEventDefinition("Erase"), {}))
        self._settle()
        return self._workflow.is_completed()

    def _send(self, signal):
        event = BpmnEvent(MessageEventDefinition(signal), {})
        if signal in self._signals():
            self._workflow.send_event(event)
            return
        with suppress(WorkflowException):
            self._workflow.send_event(event)
            raise AssertionError(f"{signal} was taken, though nothing waited for it")

    def _let_the_deadline_pass(self):
        self._script.time_is_up = True
        for task in self._deadlines():
            task.internal_data["event_value"] = LONG_AGO
            task.task_spec._update(task)
        self._script.time_is_up = False

    def _step(self, name):
        """A timer's step becomes ready when it is asked for."""
        if not self._ready(name):
            (timer,) = (task for task in self._tasks(TaskState.WAITING) if _timer_of(task) == name)
            if _awaits(timer, CycleTimerEventDefinition):
                timer.internal_data["event_value"]["next"] = LONG_AGO
                timer.task_spec._update(timer)
                timer.internal_data["event_value"]["next"] = FAR_OFF
            else:
                timer.internal_data["event_value"] = LONG_AGO
                timer.task_spec._update(timer)
            assert self._settle() == ()
        return self._ready(name)[0]

    def _ready(self, name):
        return [task for task in self._tasks(TaskState.READY) if _step_of(task) == name]

    def _settle(self):
        """Run all that is ready but for the steps, and give the messages thrown on the way."""
        notices = []
        while task := next((t for t in self._tasks(TaskState.READY) if not _step_of(t)), None):
            self._watch(*(task.task_spec.bpmn_id or "").split("-"))
            task.run()
            _listen_again(task)
            thrown = self._workflow.get_events()
            notices += [e.event_definition.name for e in thrown if e.event_definition.name]
        return tuple(notices)

    def _watch(self, role, *names):
        if role == "end":
            self._end = names[0]
        elif role == "fails":
            self._script.failed.add(names[1])
        elif role == "begin":
            self._script.finished.clear()
            self._script.failed.clear()

    def _view(self, notices):
        waiting, ready = self._tasks(TaskState.WAITING), self._tasks(TaskState.READY)
        open_ids = [t.task_spec.bpmn_id or "" for t in waiting + self._tasks(TaskState.STARTED)]
        states = [name.removeprefix("state-") for name in open_ids if name.startswith("state-")]
        timed = [task for task in ready if task.workflow.spec.name.startswith("timer-")]
        return View(
            " and ".join([self._end, *states] if self._end else states),
            self._workflow.is_completed()
            or any(_awaits(t, SignalEventDefinition) for t in waiting),
            tuple(sorted(_step_of(task) for task in ready if task not in timed)),
            self._signals(),
            bool(self._deadlines()),
            frozenset([*filter(None, map(_timer_of, waiting)), *map(_step_of, timed)]),
            notices,
        )

    def _signals(self):
        awaited = (event for task in self._tasks(TaskState.WAITING) for event in _awaited(task))
        return frozenset(e.name for e in awaited if isinstance(e, MessageEventDefinition))

    def _deadlines(self):
        waiting = self._tasks(TaskState.WAITING)
        return [task for task in waiting if _awaits(task, DEADLINES) and not _timer_of(task)]

    def _tasks(self, state):
        return self._workflow.get_tasks(state=state)


def _listen_again(task):
    """BPMN takes a boundary event that does not interrupt each time it comes; Spiff only once."""
    if getattr(task.task_spec, "cancel_activity", True) is False:
        again = task.parent._add_child(task.task_spec, TaskState.WAITING)
        again.triggered = True
        again.task_spec._predict(again, mask=TaskState.NOT_FINISHED_MASK)
        again.task_spec._update(again)


def _step_of(task):
    """The step's name for a service or send task. With retries, that is the loop's child."""
    if type(task.task_spec).__name__ not in ("ServiceTask", "SendTask"):
        return None
    parts = task.task_spec.name.removesuffix(" [child]").split("-")
    return parts[-2] if parts[-1].isdigit() else parts[-1]


def _timer_of(task):
    """The step's name for the start event of a named timer."""
    role, *names = (task.task_spec.bpmn_id or "").split("-")
    return names[1] if role == "due" else None


def _awaited(task):
    event = getattr(task.task_spec, "event_definition", None)
    return getattr(event, "event_definitions", [event])


def _awaits(task, kinds):
    return any(isinstance(event, kinds) for event in _awaited(task))
