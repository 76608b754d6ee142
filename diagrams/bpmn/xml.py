"""Writes the elements and their layout as BPMN 2.0 XML."""

from xml.etree.ElementTree import Element

from diagrams.bpmn.elements import EventDefinition, Flow, Node, Scope
from diagrams.shared.geometry import Box, Drawing
from diagrams.shared.marks import COLOURS, mark_of
from diagrams.shared.markup import child, serialise
from diagrams.shared.names import identifier, sentence
from statemachine import Progress

_DEFINITIONS = {
    "xmlns:bpmn": "http://www.omg.org/spec/BPMN/20100524/MODEL",
    "xmlns:bpmndi": "http://www.omg.org/spec/BPMN/20100524/DI",
    "xmlns:dc": "http://www.omg.org/spec/DD/20100524/DC",
    "xmlns:di": "http://www.omg.org/spec/DD/20100524/DI",
    "xmlns:color": "http://www.omg.org/spec/BPMN/non-normative/color/1.0",
    "xmlns:xsi": "http://www.w3.org/2001/XMLSchema-instance",
    "id": "bpmn-definitions",
    "targetNamespace": "urn:statemachine:process",
}
_EXPRESSION = {"xsi:type": "bpmn:tFormalExpression"}
_RETRY_CONDITION = "should_retry"
_REFERRED_TO = ("message", "signal", "error", "escalation")
_EXPRESSIONS = {
    "timer": ("timer", "timeDate"),
    "cycle": ("timer", "timeCycle"),
    "conditional": ("conditional", "condition"),
}


def to_bpmn(
    name: str, scope: Scope, drawing: Drawing, progress: Progress | None, *, is_whole: bool
) -> str:
    root = Element("bpmn:definitions", _DEFINITIONS)
    for definition in dict.fromkeys(node.definition for node in scope.all_nodes()):
        if definition and definition.kind in _REFERRED_TO:
            attributes = {"id": _reference(definition), "name": definition.name}
            if definition.kind in ("error", "escalation"):
                attributes[f"{definition.kind}Code"] = definition.name
            child(root, f"bpmn:{definition.kind}", attributes)
    process_id = identifier(name)
    process = child(
        root,
        "bpmn:process",
        {"id": process_id, "name": sentence(name), "isExecutable": str(is_whole).lower()},
    )
    _write_scope(process, scope, progress)
    diagram = child(root, "bpmndi:BPMNDiagram", {"id": "bpmn-diagram"})
    plane = child(diagram, "bpmndi:BPMNPlane", {"id": "bpmn-plane", "bpmnElement": process_id})
    for node in scope.all_nodes():
        _write_shape(plane, node, drawing, progress)
    for flow in scope.all_flows():
        _write_edge(plane, flow, drawing, progress)
    return '<?xml version="1.0" encoding="UTF-8"?>\n' + serialise(root)


def _reference(definition: EventDefinition) -> str:
    return f"{definition.kind}-{identifier(definition.name)}"


def _write_scope(parent: Element, scope: Scope, progress: Progress | None) -> None:
    annotations = [node for node in scope.nodes if node.tag == "textAnnotation"]
    for node in (node for node in scope.nodes if node not in annotations):
        element = _write_node(parent, node, scope.flows)
        if node.body:
            _write_scope(element, node.body, progress)
    for flow in scope.flows_to_paint(progress):
        element = child(
            parent,
            "bpmn:sequenceFlow",
            {
                "id": flow.id,
                "name": flow.name,
                "sourceRef": flow.source.id,
                "targetRef": flow.target.id,
            },
        )
        if flow.condition:
            child(element, "bpmn:conditionExpression", _EXPRESSION, flow.condition)
    for node in annotations:  # The schema wants them last.
        child(child(parent, "bpmn:textAnnotation", {"id": node.id}), "bpmn:text", text=node.name)


def _write_node(parent: Element, node: Node, flows: list[Flow]) -> Element:
    outgoing = [flow for flow in flows if flow.source is node]
    element = child(
        parent,
        f"bpmn:{node.tag}",
        {
            "id": node.id,
            "name": node.name,
            "attachedToRef": node.host and node.host.id,
            "cancelActivity": "false" if node.host and not node.interrupts else None,
            "isInterrupting": None if node.host or node.interrupts else "false",
            "triggeredByEvent": "true" if node.is_event_sub_process else None,
            "scriptFormat": node.script and "text/x-python",
            "default": next((flow.id for flow in outgoing if flow.is_default), None),
        },
    )
    if node.note:
        child(element, "bpmn:documentation", text=node.note)
    for flow in flows:
        if flow.target is node:
            child(element, "bpmn:incoming", text=flow.id)
    for flow in outgoing:
        child(element, "bpmn:outgoing", text=flow.id)
    if node.attempts > 1:
        # No loopMaximum: on reaching it an engine would go on as if the step had succeeded.
        loop = child(element, "bpmn:standardLoopCharacteristics")
        child(loop, "bpmn:loopCondition", _EXPRESSION, _RETRY_CONDITION)
    if node.items:
        order = {"isSequential": str(node.items.in_sequence).lower()}
        loop = child(element, "bpmn:multiInstanceLoopCharacteristics", order)
        child(loop, "bpmn:loopCardinality", _EXPRESSION, node.items.count)
    if node.script:
        child(element, "bpmn:script", text=node.script)
    if node.definition:
        _write_definition(element, node.definition)
    return element


def _write_definition(event: Element, definition: EventDefinition) -> None:
    kind, expression = _EXPRESSIONS.get(definition.kind, (definition.kind, None))
    element = child(event, f"bpmn:{kind}EventDefinition")
    if expression:
        child(element, f"bpmn:{expression}", _EXPRESSION, definition.name)
    elif kind in _REFERRED_TO:
        element.set(f"{kind}Ref", _reference(definition))


def _write_shape(plane: Element, node: Node, drawing: Drawing, progress: Progress | None) -> None:
    mark = mark_of(node.cue, progress)
    shape = child(
        plane,
        "bpmndi:BPMNShape",
        {
            "id": f"di-{node.id}",
            "bpmnElement": node.id,
            "isExpanded": "true" if node.body else None,
            "isMarkerVisible": "true" if node.tag == "exclusiveGateway" else None,
            "color:border-color": mark and COLOURS[mark].stroke,
            "color:background-color": COLOURS[mark].fill if mark and not node.body else None,
        },
    )
    _write_bounds(shape, drawing.shapes[node.id])
    if label := drawing.labels.get(node.id):
        _write_bounds(child(shape, "bpmndi:BPMNLabel"), label)


def _write_edge(plane: Element, flow: Flow, drawing: Drawing, progress: Progress | None) -> None:
    mark = mark_of(flow.cue, progress)
    edge = child(
        plane,
        "bpmndi:BPMNEdge",
        {
            "id": f"di-{flow.id}",
            "bpmnElement": flow.id,
            "color:border-color": mark and COLOURS[mark].stroke,
        },
    )
    for x, y in drawing.paths[flow.id]:
        child(edge, "di:waypoint", {"x": x, "y": y})
    if label := drawing.labels.get(flow.id):
        _write_bounds(child(edge, "bpmndi:BPMNLabel"), label)


def _write_bounds(parent: Element, box: Box) -> None:
    child(
        parent, "dc:Bounds", {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
    )
