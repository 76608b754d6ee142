"""One node with its label and boundary events, drawn around the point (0, 0) of its row."""

from collections.abc import Collection, Sequence

from diagrams.bpmn.elements import Node
from diagrams.bpmn.tree import Side
from diagrams.shared.geometry import GRID, Box, Drawing, snap_up
from diagrams.shared.lettering import ACTIVITY_FONT, LABEL_WIDTH, Text, width_of, wrap

# The sizes that BPMN editors use, but for a wider task.
_EVENT = Box(-18, -18, 18, 18)
_GATEWAY = Box(-25, -25, 25, 25)
_TASK = Box(-60, -40, 60, 40)
_WIDEST_TASK = 240
_TASK_MARKERS = 44
"""The height that a task's icon and loop marker take."""
_TEXT_PADDING = 8
_BODY_PADDING = 20
_BOUNDARY_INSET = GRID
_BOUNDARY_PITCH = snap_up(LABEL_WIDTH + GRID)
_LABEL_SLACK = 4
"""bpmn-js wraps a label again, and counts the space after each line's last word."""
LABEL_GAP = 5


def activity_text(node: Node, width: int) -> Text:
    return wrap(node.name, ACTIVITY_FONT, width - 2 * _TEXT_PADDING)


def label_box(name: str) -> Box:
    """The size of a label, with its top left corner at (0, 0)."""
    text = wrap(name)
    width = text.width + _LABEL_SLACK if name else 0
    return Box(0, 0, width + width % 2, text.height)


def event_or_gateway(node: Node, sides: Collection[Side]) -> Drawing:
    """The label goes where no flow leaves: below an event, and by choice above a gateway."""
    shape = _EVENT if node.is_event else _GATEWAY
    figure = Drawing(shapes={node.id: shape})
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


def task(node: Node, boundaries: Sequence[Node]) -> Drawing:
    longest_word = max(width_of(word, ACTIVITY_FONT) for word in node.name.split())
    half_width = max(_TASK.right, snap_up(min(longest_word, _WIDEST_TASK) // 2 + _TEXT_PADDING + 1))
    text = activity_text(node, 2 * half_width)
    half_height = max(_TASK.bottom, (text.height + _TASK_MARKERS) // 2)
    return _activity(node, Box(-half_width, -half_height, half_width, half_height), boundaries)


def sub_process(node: Node, boundaries: Sequence[Node], body: Drawing) -> Drawing:
    inside = body.extent()
    width = max(inside.width + 2 * _BODY_PADDING, len(boundaries) * _BOUNDARY_PITCH + GRID)
    half_width = snap_up(width // 2)
    top = inside.top - _BODY_PADDING - activity_text(node, 2 * half_width).height
    bottom = inside.bottom + _BODY_PADDING + (_EVENT.bottom // 2 if boundaries else 0)
    figure = _activity(node, Box(-half_width, top, half_width, bottom), boundaries)
    figure.add(body, dx=-inside.centre[0])
    return figure


def _activity(node: Node, shape: Box, boundaries: Sequence[Node]) -> Drawing:
    """Boundary events sit on the bottom edge, the first of them furthest right."""
    figure = Drawing(shapes={node.id: shape})
    inset = _BOUNDARY_INSET * (2 if node.body else 1)
    for index, boundary in enumerate(boundaries):
        x = shape.right - inset - index * _BOUNDARY_PITCH
        figure.add(event_or_gateway(boundary, ()), x, shape.bottom)
    return figure
