"""Runs exported XML in SpiffWorkflow, one scripted action at a time."""

from collections import defaultdict

from lxml import etree
from SpiffWorkflow import TaskState
from SpiffWorkflow.bpmn import BpmnEvent, BpmnWorkflow
from SpiffWorkflow.bpmn.parser import BpmnParser
from SpiffWorkflow.bpmn.script_engine import PythonScriptEngine
from SpiffWorkflow.bpmn.specs.event_definitions import (
    ErrorEventDefinition,
    MessageEventDefinition,
)
from SpiffWorkflow.bpmn.specs.event_definitions.timer import TimerEventDefinition
from SpiffWorkflow.exceptions import WorkflowException

from tests.diagrams.machine import Action, View

LONG_AGO, FAR_OFF = "2000-01-01T00:00:00Z", "2999-01-01T00:00:00Z"


def parse(xml):
    root, parser = etree.fromstring(xml.encode()), BpmnParser()
    parser.add_bpmn_xml(root)
    process_id = root.find("{*}process").get("id")
    return parser.get_spec(process_id), parser.get_subprocess_specs(process_id)


class Script(PythonScriptEngine):
    """Conditions are really evaluated, over the action's verdicts."""

    def evaluate(self, task, expression, external_context=None):
        if any(isinstance(event, TimerEventDefinition) for event in _awaited(task)):
            return FAR_OFF
        return eval(expression, {}, self.facts)


class Spiff:
    def __init__(self, specs, start):
        self._script = Script()
        self._workflow = BpmnWorkflow(*specs, script_engine=self._script)
        self._end = None
        self._settle()
        self.act(Action("signal", event=start.signal))
        self.first_view = self.act(Action("succeed", start.step))

    def act(self, action):
        facts = {
            **dict(action.verdicts),
            "should_retry": action.kind == "retry",
            action.event: True,
        }
        self._script.facts = defaultdict(bool, facts)
        match action.kind:
            case "signal":
                self._send(action.event)
            case "deadline":
                for task in self._tasks(TaskState.WAITING):
                    if "event_value" in task.internal_data:
                        task.internal_data["event_value"] = LONG_AGO
                self._workflow.refresh_timers()
            case "fail":
                error = ErrorEventDefinition("StepFailed", "StepFailed")
                task = self._ready_steps()[action.step]
                self._workflow.catch(BpmnEvent(error, {}, target=task.workflow))
            case _:
                task = self._ready_steps()[action.step]
                if task.run() is None:  # A service task waits to be told that it has finished.
                    task.complete()
        return self._view(self._settle())

    def _send(self, signal):
        event = BpmnEvent(MessageEventDefinition(signal), {})
        if signal in self._signals():
            self._workflow.send_event(event)
        else:
            try:
                self._workflow.send_event(event)
            except WorkflowException:
                return
            raise AssertionError(f"{signal} was taken, though nothing waited for it")

    def _settle(self):
        """Run all that is ready but for the steps, and give the messages thrown on the way."""
        notices = []
        while task := next((t for t in self._tasks(TaskState.READY) if not _step_of(t)), None):
            task.run()
            role, *names = task.task_spec.name.split("-")
            if role == "end" and task.task_spec.bpmn_id:
                self._end = names[0]
            thrown = self._workflow.get_events()
            notices += [
                event.event_definition.name for event in thrown if event.event_definition.name
            ]
        return tuple(notices)

    def _view(self, notices):
        open_ids = [
            t.task_spec.bpmn_id or "" for t in self._tasks(TaskState.WAITING | TaskState.STARTED)
        ]
        states = [name.removeprefix("state-") for name in open_ids if name.startswith("state-")]
        awaited = [event for task in self._tasks(TaskState.WAITING) for event in _awaited(task)]
        return View(
            self._end or " and ".join(states),
            self._workflow.is_completed(),
            frozenset(self._ready_steps()),
            self._signals(),
            any(isinstance(event, TimerEventDefinition) for event in awaited),
            notices,
        )

    def _signals(self):
        awaited = (event for task in self._tasks(TaskState.WAITING) for event in _awaited(task))
        return frozenset(e.name for e in awaited if isinstance(e, MessageEventDefinition))

    def _ready_steps(self):
        return {_step_of(task): task for task in self._tasks(TaskState.READY) if _step_of(task)}

    def _tasks(self, state):
        return self._workflow.get_tasks(state=state)


def _step_of(task):
    """The step's name for a service or send task. With retries, that is the loop's child."""
    if type(task.task_spec).__name__ not in ("ServiceTask", "SendTask"):
        return None
    parts = task.task_spec.name.removesuffix(" [child]").split("-")
    return parts[-2] if parts[-1].isdigit() else parts[-1]


def _awaited(task):
    event = getattr(task.task_spec, "event_definition", None)
    return getattr(event, "event_definitions", [event])
