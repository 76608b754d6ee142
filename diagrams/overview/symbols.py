"""The overview's outlines and small signs, in the colours of the group that holds them."""

from xml.etree.ElementTree import Element

from diagrams.overview.parts import Kind, Sign
from diagrams.shared.geometry import Box, Point
from diagrams.shared.markup import child
from diagrams.shared.painting import FAINT, at, bounds

FAILURE_DASHES = "5 4"
_SIGNS: dict[Sign, str] = {
    "stays": "M-2 4.5A4.9 4.9 0 1 1 2.5 4.2M-5.5 4.8H-1.8V1.2",
    "timer": "M0-5.5A5.5 5.5 0 1 0 0 5.5 5.5 5.5 0 1 0 0-5.5ZM0-3V0H2.8",
    "items": "M-3.5-5V5M0-5V5M3.5-5V5",
    "notice": "M-6-4.5H6V4.5H-6ZM-6-4.5 0 1 6-4.5",
}


def sign(group: Element, which: Sign, centre: Point) -> None:
    style = {"fill": "none", "stroke": FAINT, "stroke-width": 1.3}
    child(at(group, centre), "path", {"d": _SIGNS[which], **style})


def outline(group: Element, kind: Kind, box: Box) -> None:
    """As in the statechart: square for work, round for a wait, and double for an end."""
    radius = 2 if kind == "working" else min(14, box.height // 2 - 1)
    child(group, "rect", {"class": "outline", **bounds(box), "rx": radius})
    if kind in ("final", "settled"):
        style = {"stroke-width": 1, "stroke-dasharray": "3 2" if kind == "settled" else None}
        child(group, "rect", {**bounds(box.grown(-3)), "rx": radius - 3, "fill": "none", **style})
