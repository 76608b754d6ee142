"""Draws the overview as SVG."""

from xml.etree.ElementTree import Element

from diagrams.overview import sizes, symbols
from diagrams.overview.arrows import Routed
from diagrams.overview.layout import MARGIN
from diagrams.overview.legend import draw_legend, legend_of
from diagrams.overview.parts import START, Arrow, Card, Group, Overview, frame_id
from diagrams.overview.sizes import ARROW_FONT, NAME_FONT, SIGN, WIDTH
from diagrams.shared import badges, marks, painting
from diagrams.shared.badges import Tally
from diagrams.shared.geometry import Box, Drawing
from diagrams.shared.lettering import LABEL_FONT, PHASE_FONT, Text
from diagrams.shared.marks import mark_of
from diagrams.shared.markup import child, serialise
from diagrams.shared.names import identifier, printable, sentence
from diagrams.shared.painting import FAINT, INK, bounds, marked_group, write, write_from
from statemachine import ProcessDescription, Progress

_ARROW = 8
_TOP = 2 * MARGIN


def to_overview(
    process: ProcessDescription,
    overview: Overview,
    routed: Routed,
    progress: Progress | None,
    tally: Tally,
) -> str:
    extent, drawing = routed.drawing.extent(), Drawing()
    drawing.add(routed.drawing, (WIDTH - extent.width) // 2 - extent.left, _TOP - extent.top)
    foot = _TOP + extent.height + 2 * MARGIN
    legend = legend_of(process, overview, Box(2 * MARGIN, foot, WIDTH - 2 * MARGIN, foot))
    title = f"{sentence(process.name)} process, at a glance"
    root = painting.sheet("overview", title, WIDTH, legend[-1].box.bottom + MARGIN + 4)
    for group in overview.groups:
        _draw_frame(root, group, drawing)
    x, y = drawing.shapes[START].centre
    start = marked_group(root, START, "event", mark_of(marks.always, progress))
    child(start, "circle", {"class": "outline", "cx": x, "cy": y, "r": 9, "fill": "currentColor"})
    for arrow in overview.arrows:
        _draw_arrow(root, arrow, drawing, routed.texts.get(arrow.id), progress)
    for card in overview.cards:
        _draw_card(root, card, drawing.shapes[card.id], progress, tally)
    draw_legend(root, legend)
    return serialise(root)


def _draw_frame(root: Element, group: Group, drawing: Drawing) -> None:
    if group.phase is None:
        return
    box = drawing.shapes[frame_id(group.phase)]
    frame = marked_group(root, frame_id(group.phase), "phase", None)
    frame.attrib |= {
        "data-phase": printable(group.phase),
        "color": painting.PHASE_LINE,
        "fill": painting.PHASE_FILL,
        "stroke-width": "1.2",
    }
    child(frame, "rect", {"class": "outline", **bounds(box), "rx": 8})
    left, top, _, _ = drawing.labels[frame_id(group.phase)]
    write_from(frame, sizes.title_text(group.phase), PHASE_FONT, (left, top))


def _draw_arrow(
    root: Element, arrow: Arrow, drawing: Drawing, text: Text | None, progress: Progress | None
) -> None:
    mark = mark_of(arrow.cue, progress)
    group = marked_group(root, arrow.id, "flow main" if arrow.is_main else "flow", mark)
    if not mark:
        colour, width = (INK, "2.2") if arrow.is_main else (FAINT, "1.2")
        group.attrib |= {"color": colour, "stroke-width": width}
    child(group, "title", text=arrow.label)
    dashes = symbols.FAILURE_DASHES if arrow.is_failure else ""
    painting.arrow(group, drawing.paths[arrow.id], _ARROW, dashes)
    if text:
        box = drawing.labels[arrow.id]
        write(group, text, ARROW_FONT, (box.centre[0], box.bottom - text.height // 2))
        left = box.centre[0] - (len(arrow.signs) - 1) * SIGN // 2
        for index, sign in enumerate(arrow.signs):
            symbols.sign(group, sign, (left + index * SIGN, box.top + SIGN // 2))


def _draw_card(
    root: Element, card: Card, box: Box, progress: Progress | None, tally: Tally
) -> None:
    mark = mark_of(marks.at_state(card.state), progress)
    group = marked_group(root, card.id, f"state {card.kind}", mark)
    group.set("data-state", identifier(card.state))
    if card.phase is not None:
        group.set("data-phase", printable(card.phase))
    symbols.outline(group, card.kind, box)
    counts = badges.within(box.width - sizes.PADDING, badges.badges_of(card.state, tally))
    name, (x, middle) = sizes.name_text(card), box.centre
    y = middle - (sizes.text_height(card) + (badges.HEIGHT + 2 if counts else 0)) // 2
    write(group, name, NAME_FONT, (x, y + name.height // 2))
    y += name.height + 2
    details = [(sign, sizes.detail_text(words)) for sign, words in card.details]
    left = x - (SIGN + max((text.width for _, text in details), default=0)) // 2
    for sign, text in details:
        symbols.sign(group, sign, (left + 6, y + LABEL_FONT.line_height // 2))
        write_from(group, text, LABEL_FONT, (left + SIGN, y))
        y += text.height + 2
    corner = x - badges.row_width(counts) // 2, y
    badges.draw_badges(root, counts, corner, card.kind in ("final", "settled"))
