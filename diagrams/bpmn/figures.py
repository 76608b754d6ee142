"""One node with its label and boundary events, drawn around the point (0, 0) of its row."""

from collections.abc import Collection, Sequence

from diagrams.bpmn.elements import Node
from diagrams.bpmn.tree import Side
from diagrams.shared.geometry import GRID, Box, Drawing, snap_up
from diagrams.shared.lettering import (
    ACTIVITY_FONT,
    LABEL_FONT,
    LABEL_WIDTH,
    PHASE_FONT,
    TITLE_FONT,
    Font,
    Text,
    longest_word,
    width_of,
    wrap,
)
from diagrams.shared.names import phrase

# The sizes that BPMN editors use, but for a wider task.
_EVENT = Box(-18, -18, 18, 18)
_GATEWAY = Box(-25, -25, 25, 25)
_TASK = Box(-60, -40, 60, 40)
_STORE = Box(-25, -25, 25, 25)
_WIDEST_TASK = 240
_TASK_ICON = 40
_ITEMS_MARKER = 10
_WIDE_LABEL, _MOST_NARROW_LINES = 170, 4
_ANNOTATION_WIDTH = 300
_TASK_MARKERS = 44
"""The height that a task's icon and loop marker take."""
_TEXT_PADDING = 8
BODY_PADDING = 20
_BOUNDARY_INSET = GRID
_LABEL_SLACK = 4
"""bpmn-js wraps a label again, and counts the space after each line's last word."""
LABEL_GAP = 5


def activity_text(node: Node, width: int) -> Text:
    return wrap(node.name, ACTIVITY_FONT, width - 2 * _TEXT_PADDING)


def title_font(node: Node) -> Font:
    return PHASE_FONT if node.phase else TITLE_FONT


def title_text(node: Node, width: int) -> Text:
    return wrap(node.name, title_font(node), width - 2 * _TEXT_PADDING)


def title_box(node: Node, shape: Box) -> Box:
    text = title_text(node, shape.width)
    corner = shape.centre[0] - text.width // 2, shape.top + _TEXT_PADDING
    return Box(0, 0, text.width, text.height).moved(*corner)


def label_text(name: str) -> Text:
    """A long list of guards gets wider lines, so that it is no tower."""
    narrow = wrap(name)
    return narrow if len(narrow.lines) <= _MOST_NARROW_LINES else wrap(name, limit=_WIDE_LABEL)


def annotation_text(node: Node) -> Text:
    return wrap(node.name, ACTIVITY_FONT, _ANNOTATION_WIDTH)


def label_box(name: str) -> Box:
    """The size of a label, with its top left corner at (0, 0)."""
    text = label_text(name)
    width = text.width + _LABEL_SLACK if name else 0
    return Box(0, 0, width + width % 2, text.height)


def symbol(node: Node, sides: Collection[Side]) -> Drawing:
    """The label goes where no flow leaves: below an event, and by choice above a gateway."""
    shape = _EVENT if node.is_event else _GATEWAY if node.is_gateway else _STORE
    figure = Drawing(shapes={node.id: shape}, axes={node.id: 0})
    if node.name:
        label = label_box(node.name)
        if node.host:
            corner = -label.width - 2 * LABEL_GAP, shape.bottom + 2
        elif node.is_gateway and Side.UP not in sides:
            corner = -label.width // 2, shape.top - LABEL_GAP - label.height
        elif Side.DOWN in sides or Side.BRANCH in sides:
            corner = -label.width - 2 * LABEL_GAP, shape.top - label.height
        else:
            corner = -label.width // 2, shape.bottom + LABEL_GAP
        figure.labels[node.id] = label.moved(*corner)
    return figure


def annotation(node: Node) -> Drawing:
    text = annotation_text(node)
    shape = Box(0, 0, text.width + 2 * _TEXT_PADDING, text.height + 2 * _TEXT_PADDING)
    return Drawing(shapes={node.id: shape.moved(0, _STORE.top)})


def lane_tag(node: Node) -> str:
    return f"{phrase(node.lane)} lane" if node.lane else ""


def task(node: Node, boundaries: Sequence[Node]) -> Drawing:
    needed = min(longest_word(node.name, ACTIVITY_FONT), _WIDEST_TASK)
    needed = max(needed, width_of(lane_tag(node), LABEL_FONT) + _TASK_ICON)
    half_width = max(_TASK.right, snap_up(needed // 2 + _TEXT_PADDING + 1))
    text = activity_text(node, 2 * half_width)
    half_height = max(_TASK.bottom, (text.height + _TASK_MARKERS) // 2)
    return _activity(node, Box(-half_width, -half_height, half_width, half_height), boundaries)


def sub_process(node: Node, boundaries: Sequence[Node], body: Drawing) -> Drawing:
    inside = body.extent()
    width = max(inside.width + 2 * BODY_PADDING, sum(map(_pitch, boundaries)) + GRID)
    half_width = snap_up(width // 2)
    top = inside.top - BODY_PADDING - title_text(node, 2 * half_width).height
    bottom = inside.bottom + BODY_PADDING + (_EVENT.bottom // 2 if boundaries else 0)
    bottom += _ITEMS_MARKER if node.items else 0
    figure = _activity(node, Box(-half_width, top, half_width, bottom), boundaries)
    figure.add(body, dx=-inside.centre[0])
    return figure


def _pitch(boundary: Node) -> int:
    return snap_up(max(LABEL_WIDTH, label_text(boundary.name).width) + GRID)


def _activity(node: Node, shape: Box, boundaries: Sequence[Node]) -> Drawing:
    """Boundary events sit on the bottom edge, the first of them furthest right."""
    figure = Drawing(shapes={node.id: shape}, axes={node.id: 0})
    x = shape.right - _BOUNDARY_INSET * (2 if node.body else 1)
    for boundary in boundaries:
        figure.add(symbol(boundary, ()), x, shape.bottom)
        x -= _pitch(boundary)
    return figure
