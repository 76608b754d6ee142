"""Draws the elements as SVG, at the coordinates that the XML has.

Only presentation attributes are used, so the picture needs no style sheet, passes a strict
Content-Security-Policy when inlined, and yields to any CSS of the page. Nothing refers to an id.
"""

from collections.abc import Mapping
from xml.etree.ElementTree import Element

from diagrams.bpmn import symbols
from diagrams.bpmn.elements import Flow, Node, Scope
from diagrams.bpmn.figures import activity_text
from diagrams.bpmn.layout import MARGIN
from diagrams.shared.geometry import Box, Drawing, Point
from diagrams.shared.lettering import ACTIVITY_FONT, LABEL_FONT, Font, Text, width_of, wrap
from diagrams.shared.marks import COLOURS, Mark, mark_of
from diagrams.shared.markup import child, serialise
from diagrams.shared.names import identifier, sentence
from statemachine import Progress

_INK, _PAPER = COLOURS[None]
_SUB_PROCESS_FILL = "#f8f9fb"
_CORNER = 6
_ARROW = 10


def to_svg(
    name: str, scope: Scope, drawing: Drawing, progress: Progress | None, counts: Mapping[str, int]
) -> str:
    extent = drawing.extent()
    width, height = str(extent.right + MARGIN), str(extent.bottom + MARGIN)
    root = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "class": "process",
            "role": "img",
            "viewBox": f"0 0 {width} {height}",
            "width": width,
            "height": height,
            "font-family": "Arial, 'Liberation Sans', Helvetica, sans-serif",
            "text-anchor": "middle",
            "stroke-linejoin": "round",
        },
    )
    child(root, "title", text=f"{sentence(name)} process")
    child(
        root, "rect", {"class": "paper", "width": width, "height": height, "rx": 12, "fill": _PAPER}
    )
    for inner in scope.with_nested():
        for flow in inner.flows_to_paint(progress):
            _draw_flow(root, flow, drawing, mark_of(flow.cue, progress))
        for node in inner.nodes:
            _draw_node(root, node, drawing, mark_of(node.cue, progress))
    for state, count in sorted(counts.items()):
        if count and (nodes := [node for node in scope.nodes if node.state == state]):
            _draw_count(root, state, nodes, drawing, count)
    return serialise(root)


def _group(root: Element, element_id: str, kind: str, mark: Mark | None) -> Element:
    stroke, fill = COLOURS[mark]
    return child(
        root,
        "g",
        {
            "id": element_id,
            "class": f"{kind} {mark}" if mark else kind,
            "color": stroke,
            "stroke": "currentColor",
            "stroke-width": 3 if mark in ("current", "stuck") else 2.2 if mark else 1.6,
            "fill": fill,
        },
    )


def _draw_node(root: Element, node: Node, drawing: Drawing, mark: Mark | None) -> None:
    box = drawing.shapes[node.id]
    kind = "event" if node.is_event else "gateway" if node.is_gateway else "task"
    group = _group(root, node.id, "work" if node.body else kind, mark)
    if node.state:
        group.set("data-state", identifier(node.state))
    if node.note:
        child(group, "title", text=node.note)
    if node.is_event:
        symbols.event(_at(group, box.centre), node, box.width // 2)
    elif node.is_gateway:
        symbols.gateway(_at(group, box.centre), node, box.width // 2)
    else:
        _draw_activity(group, node, box)
    if label := drawing.labels.get(node.id):
        _write(group, wrap(node.name), LABEL_FONT, label.centre)


def _draw_activity(group: Element, node: Node, box: Box) -> None:
    fill = _SUB_PROCESS_FILL if node.body else None
    child(group, "rect", {"class": "outline", **_bounds(box), "rx": 10, "fill": fill})
    text, (x, y) = activity_text(node, box.width), box.centre
    if node.body:
        title = _write(group, text, ACTIVITY_FONT, (x, box.top + 8 + text.height // 2))
        title.set("font-weight", "bold")
        return
    _write(group, text, ACTIVITY_FONT, (x, y))
    symbols.task_icon(_at(group, (box.left + 16, box.top + 14)), node)
    if node.attempts > 1:
        symbols.loop_marker(_at(group, (x, box.bottom - 12)))
        tries = wrap(f"{node.attempts}×")
        _write(group, tries, LABEL_FONT, (x - 10 - tries.width // 2, box.bottom - 12))


def _draw_flow(root: Element, flow: Flow, drawing: Drawing, mark: Mark | None) -> None:
    group, path = _group(root, flow.id, "flow", mark), drawing.paths[flow.id]
    tip, base = path[-1], _towards(path[-1], path[-2], _ARROW)
    line = [f"M{_pair(path[0])}"]
    for before, corner, after in zip(path, path[1:], path[2:], strict=False):
        into, out = _towards(corner, before, _CORNER), _towards(corner, after, _CORNER)
        line.append(f"L{_pair(into)}Q{_pair(corner)} {_pair(out)}")
    line.append(f"L{_pair(base)}")
    if flow.is_default:  # BPMN's sign for it is a slash near the start.
        x, y = _towards(path[0], path[1], _ARROW)
        line.append(f"M{x - 4} {y + 4}l8-8")
    child(group, "path", {"d": "".join(line), "fill": "none"})
    dx, dy = (tip[1] - base[1]) * 2 // 5, (tip[0] - base[0]) * 2 // 5
    head = f"M{_pair(tip)} {base[0] + dx} {base[1] + dy} {base[0] - dx} {base[1] - dy}Z"
    child(group, "path", {"d": head, "fill": "currentColor", "stroke-width": 1})
    if label := drawing.labels.get(flow.id):
        _write(group, wrap(flow.name), LABEL_FONT, label.centre)


def _draw_count(root: Element, state: str, nodes: list[Node], drawing: Drawing, count: int) -> None:
    """At a corner where no flow or label is. A state that is drawn often is counted once."""
    number = f"{count:,}" if len(nodes) == 1 else f"{count:,} in all"
    node, width = nodes[0], max(22, width_of(number, ACTIVITY_FONT) + 14)
    shape, badge = drawing.shapes[node.id], Box(0, 0, width, 22)
    if node.body:
        badge = badge.moved(shape.left + 14, shape.top - 11)
    elif node.is_gateway:
        badge = badge.moved(shape.left + 17 - width, shape.bottom - 15)
    else:
        rightmost = drawing.extent().right + MARGIN - width
        badge = badge.moved(min(shape.right - 8, rightmost), shape.top - 14)
    group = child(root, "g", {"id": f"count-{identifier(state)}", "class": "count"})
    child(group, "title", text=f"{sentence(state)}: {number}")
    fill = _INK if node.tag == "endEvent" else COLOURS["current"].stroke
    child(group, "rect", {**_bounds(badge), "rx": 11, "fill": fill, "stroke": _PAPER})
    text = _write(group, wrap(number, ACTIVITY_FONT, width), ACTIVITY_FONT, badge.centre)
    text.attrib |= {"fill": _PAPER, "font-weight": "bold"}


def _write(group: Element, text: Text, font: Font, centre: Point) -> Element:
    element = child(group, "text", {"font-size": font.size, "fill": _INK, "stroke": "none"})
    baseline = centre[1] - text.height // 2 + font.size
    for index, line in enumerate(text.lines):
        child(element, "tspan", {"x": centre[0], "y": baseline + index * font.line_height}, line)
    return element


def _at(group: Element, point: Point) -> Element:
    return child(group, "g", {"transform": f"translate({_pair(point)})"})


def _bounds(box: Box) -> dict[str, object]:
    return {"x": box.left, "y": box.top, "width": box.width, "height": box.height}


def _towards(start: Point, end: Point, distance: int) -> Point:
    """The point at that distance along a level or upright segment."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = abs(dx) + abs(dy)
    return start[0] + dx * distance // length, start[1] + dy * distance // length


def _pair(point: Point) -> str:
    return f"{point[0]} {point[1]}"
