"""Paints the paper, text and arrows of an SVG.

Only presentation attributes are used, so a picture needs no style sheet, passes a strict
Content-Security-Policy when inlined, and yields to any CSS of the page. Nothing refers to an id.
"""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from diagrams.shared.geometry import Box, Point
from diagrams.shared.lettering import Font, Text
from diagrams.shared.marks import COLOURS, Mark
from diagrams.shared.markup import child

INK, PAPER = COLOURS[None]
FAINT = "#57606a"
PHASE_FILL, PHASE_LINE = "#f3f5fa", "#8c97b0"
_CORNER = 6


def sheet(kind: str, title: str, width: int, height: int) -> Element:
    """It has its own white background, and so reads the same on a dark page."""
    root = Element(
        "svg",
        {
            "xmlns": "http://www.w3.org/2000/svg",
            "class": kind,
            "role": "img",
            "viewBox": f"0 0 {width} {height}",
            "width": str(width),
            "height": str(height),
            "font-family": "Arial, 'Liberation Sans', Helvetica, sans-serif",
            "text-anchor": "middle",
            "stroke-linejoin": "round",
        },
    )
    child(root, "title", text=title)
    child(
        root, "rect", {"class": "paper", "width": width, "height": height, "rx": 12, "fill": PAPER}
    )
    return root


def marked_group(root: Element, element_id: str, kind: str, mark: Mark | None) -> Element:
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


def write(group: Element, text: Text, font: Font, centre: Point, colour: str = INK) -> Element:
    weight = "bold" if font.is_bold else None
    style = {"font-size": font.size, "font-weight": weight, "fill": colour, "stroke": "none"}
    element = child(group, "text", style)
    baseline = centre[1] - text.height // 2 + font.size
    for index, line in enumerate(text.lines):
        child(element, "tspan", {"x": centre[0], "y": baseline + index * font.line_height}, line)
    return element


def write_from(group: Element, text: Text, font: Font, corner: Point, colour: str = INK) -> None:
    """Flush left, from the top left corner."""
    left_middle = corner[0], corner[1] + text.height // 2
    write(group, text, font, left_middle, colour).set("text-anchor", "start")


def arrow(group: Element, path: Sequence[Point], head: int, dashes: str = "") -> None:
    tip, base = path[-1], towards(path[-1], path[-2], head)
    line = [f"M{_pair(path[0])}"]
    for before, corner, after in zip(path, path[1:], path[2:], strict=False):
        into, out = towards(corner, before, _CORNER), towards(corner, after, _CORNER)
        line.append(f"L{_pair(into)}Q{_pair(corner)} {_pair(out)}")
    line.append(f"L{_pair(base)}")
    child(group, "path", {"d": "".join(line), "fill": "none", "stroke-dasharray": dashes})
    dx, dy = (tip[1] - base[1]) * 2 / 5, (tip[0] - base[0]) * 2 / 5
    outline = f"M{_pair(tip)} {base[0] + dx:g} {base[1] + dy:g} {base[0] - dx:g} {base[1] - dy:g}Z"
    child(group, "path", {"d": outline, "fill": "currentColor", "stroke-width": 1})


def at(group: Element, point: Point) -> Element:
    return child(group, "g", {"transform": f"translate({_pair(point)})"})


def bounds(box: Box) -> dict[str, object]:
    return {"x": box.left, "y": box.top, "width": box.width, "height": box.height}


def towards(start: Point, end: Point, distance: int) -> Point:
    """The point at that distance along a level or upright segment."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    length = abs(dx) + abs(dy)
    return start[0] + dx * distance // length, start[1] + dy * distance // length


def _pair(point: Point) -> str:
    return f"{point[0]} {point[1]}"
