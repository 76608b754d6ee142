"""Lays the overview out, with more room between its boxes until every arrow has its label."""

from diagrams.overview.arrows import Routed, route
from diagrams.overview.parts import Overview
from diagrams.overview.placing import Spacing, place
from diagrams.overview.sizes import PITCH, WIDTH
from diagrams.shared.geometry import Box

MARGIN = PITCH
_SPACINGS = (Spacing(50, 60, 20), Spacing(50, 90, 20), Spacing(70, 90, 30), Spacing(90, 120, 50))
_BORDER = 6 * PITCH
"""Above and below the boxes, for arrows."""


def lay_out(overview: Overview) -> Routed:
    """No wider than `WIDTH` with its margins. Where it has its origin is left open."""
    tries = []
    for spacing in _SPACINGS:
        drawing = place(overview, WIDTH - 2 * (MARGIN + spacing.inset - 2 * PITCH), spacing)
        extent = drawing.extent()
        left = extent.left - (WIDTH - 2 * MARGIN - extent.width) // (2 * PITCH) * PITCH
        page = Box(left, extent.top - _BORDER, left + WIDTH - 2 * MARGIN, extent.bottom + _BORDER)
        tries.append(route(overview, drawing, Box.around([page, extent])))
        # Never only the first: where boxes are close, a label can send a later arrow far around.
        if len(tries) > 1 and any(routed.is_clean for routed in tries):
            break
    return min(tries, key=lambda routed: (not routed.is_clean, routed.price))
