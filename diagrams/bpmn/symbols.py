"""BPMN's symbols as SVG, each around (0, 0) and in the colours of the group that holds it."""

from xml.etree.ElementTree import Element

from diagrams.bpmn.elements import Node
from diagrams.shared.markup import child

_ENVELOPE = "M-9-6.5H9V6.5H-9Z"
_ENVELOPE_FLAP = "M-9-6.5 0 1 9-6.5"
_LIGHTNING = "M-8 8.5-3.5-8 2.5 1 8-8.5 3.5 8-2.5-1Z"
_CLOCK = "M0-11A11 11 0 1 0 0 11 11 11 0 1 0 0-11Z"
_CLOCK_FACE = "M2.5-7 0 0H5.5M0-11V-9M11 0H9M0 11V9M-11 0H-9"
_GEAR = (
    "M-1.6-8H1.6L2-5.7 4-4.5 6.1-5.4 7.7-2.6 5.9-1.1V1.1L7.7 2.6 6.1 5.4 4 4.5 2 5.7 1.6 8H-1.6"
    "L-2 5.7-4 4.5-6.1 5.4-7.7 2.6-5.9 1.1V-1.1L-7.7-2.6-6.1-5.4-4-4.5-2-5.7Z"
)
_LOOP = "M-3 5A5.8 5.8 0 1 1 2 5.4M-6.8 5.2H-2.6V1"
_GATEWAY_SIGNS = {
    "exclusiveGateway": "M-7-7 7 7M7-7-7 7",
    "parallelGateway": "M0-11V11M-11 0H11",
}
_EVENT_SIGNS = {
    "error": _LIGHTNING,
    "timer": _CLOCK + _CLOCK_FACE,
    "cycle": _CLOCK + _CLOCK_FACE,
    "conditional": "M-7-9H7V9H-7ZM-4.5-5.5H4.5M-4.5-2H4.5M-4.5 2H4.5M-4.5 5.5H4.5",
    "escalation": "M0-9 7 8 0 2-7 8Z",
    "signal": "M0-10 9 6H-9Z",
    "terminate": _CLOCK,
}
_SCRIPT = "M-4-7H7C1-3 9 3 4 7H-7C-1 3-9-3-4-7ZM-3-3.5H2M-2 0H3M-2 3.5H3"
_STORE = "M-25-17V17C-25 28 25 28 25 17V-17C25-28-25-28-25-17Z"
_STORE_RINGS = "M-25-17C-25-7 25-7 25-17M-25-11C-25-1 25-1 25-11M-25-5C-25 5 25 5 25-5"
_PENTAGON = "M0-7.5 7.1-2.3 4.4 6.1H-4.4L-7.1-2.3Z"


def event(group: Element, node: Node, radius: int) -> None:
    is_intermediate = node.tag not in ("startEvent", "endEvent")
    width = 4 if node.tag == "endEvent" else 1.3 if is_intermediate else None
    ring = {"stroke-width": width, "stroke-dasharray": None if node.interrupts else "5 3"}
    child(group, "circle", {"class": "outline", "r": radius, **ring})
    if is_intermediate:
        child(group, "circle", {"r": radius - 3, **ring})
    is_thrown = node.tag in ("endEvent", "intermediateThrowEvent")
    if node.definition and node.definition.kind == "message":
        _envelope(group, is_thrown)
    elif node.definition:
        fill = "currentColor" if is_thrown else "none"
        _path(group, _EVENT_SIGNS[node.definition.kind], fill, width=1.3)


def gateway(group: Element, node: Node, radius: int) -> None:
    diamond = f"M0-{radius} {radius} 0 0 {radius}-{radius} 0Z"
    child(group, "path", {"class": "outline", "d": diamond})
    if node.tag in _GATEWAY_SIGNS:
        _path(group, _GATEWAY_SIGNS[node.tag], width=4)
    else:
        for ring in (14, 11):
            child(group, "circle", {"r": ring, "stroke-width": 1})
        _path(group, _PENTAGON, width=1.4)


def task_icon(group: Element, node: Node) -> None:
    if node.tag == "sendTask":
        _envelope(group, is_thrown=True)
    elif node.tag == "scriptTask":
        _path(group, _SCRIPT)
    else:
        _path(group, _GEAR)
        child(group, "circle", {"r": 2.4, "stroke-width": 1.1})


def loop_marker(group: Element) -> None:
    _path(group, _LOOP, width=1.4)


def items_marker(group: Element, in_sequence: bool) -> None:
    _path(group, "M-6-4H6M-6 0H6M-6 4H6" if in_sequence else "M-4-6V6M0-6V6M4-6V6", width=2)


def store(group: Element) -> None:
    child(group, "path", {"class": "outline", "d": _STORE})
    _path(group, _STORE_RINGS)


def _envelope(group: Element, is_thrown: bool) -> None:
    _path(group, _ENVELOPE, fill="currentColor" if is_thrown else "none")
    flap = _path(group, _ENVELOPE_FLAP)
    if is_thrown:
        flap.set("stroke", "#ffffff")


def _path(group: Element, outline: str, fill: str = "none", width: float = 1.1) -> Element:
    return child(group, "path", {"d": outline, "fill": fill, "stroke-width": width})
