"""Finds each state's badges the nearest place where they cover nothing."""

from collections.abc import Iterator
from itertools import count
from xml.etree.ElementTree import Element

from diagrams.bpmn.elements import Node, Scope
from diagrams.bpmn.figures import title_box
from diagrams.shared.badges import HEIGHT, Tally, badges_of, draw_badges, row_width
from diagrams.shared.geometry import Box, Drawing

_STRIDE = 6


def draw_counts(root: Element, scope: Scope, drawing: Drawing, page: Box, tally: Tally) -> None:
    """A state that is drawn several times is counted once, at the first."""
    nodes = scope.all_nodes()
    taken = [*drawing.labels.values(), *drawing.segments()]
    for node in nodes:
        shape = drawing.shapes[node.id]
        taken.append(title_box(node, shape) if node.body else shape)
    for state in sorted({*tally.counts, *tally.stuck}):
        own, badges = [node for node in nodes if node.state == state], badges_of(state, tally)
        if not (own and badges):
            continue
        if len(own) > 1:
            badges[0] = badges[0]._replace(text=f"{badges[0].text} in all")
        places = _places(own[0], drawing.shapes[own[0].id], row_width(badges))
        place = next(
            box
            for box in places
            if (page.holds(box) or box.top > page.bottom) and not box.grown(2).meets_any(taken)
        )
        taken.append(place)
        draw_badges(root, badges, (place.left, place.top), own[0].tag == "endEvent")


def _places(node: Node, shape: Box, width: int) -> Iterator[Box]:
    """On a sub-process's border, or else in ever wider rings around the node."""
    badge = Box(0, 0, width, HEIGHT)
    if node.body:
        yield badge.moved(shape.left + 14, shape.top - HEIGHT // 2)
    for distance in count(3, _STRIDE):
        ring = shape.grown(distance)
        xs = range(ring.left - width, ring.right + 1, _STRIDE)
        ys = range(ring.top - HEIGHT, ring.bottom + 1, _STRIDE)
        around = [badge.moved(x, y) for y in (ring.top - HEIGHT, ring.bottom) for x in xs]
        around += [badge.moved(x, y) for x in (ring.right, ring.left - width) for y in ys]
        yield from sorted(around, key=lambda box: box.distance_to(shape.centre))
