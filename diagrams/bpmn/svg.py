"""Draws the elements as SVG, at the coordinates that the XML has."""

from xml.etree.ElementTree import Element

from diagrams.bpmn import figures, symbols
from diagrams.bpmn.counts import draw_counts
from diagrams.bpmn.elements import Flow, Node, Scope
from diagrams.bpmn.layout import MARGIN
from diagrams.shared import painting
from diagrams.shared.badges import Tally
from diagrams.shared.geometry import Box, Drawing
from diagrams.shared.lettering import ACTIVITY_FONT, LABEL_FONT, PHASE_FONT, one_line
from diagrams.shared.marks import mark_of
from diagrams.shared.markup import child, serialise
from diagrams.shared.names import identifier, printable, sentence
from diagrams.shared.painting import FAINT, PHASE_FILL, at, bounds, marked_group, write
from statemachine import Progress

_SUB_PROCESS_FILL = "#f8f9fb"
_ARROW = 10


def to_svg(
    process: str,
    phase: str | None,
    scope: Scope,
    drawing: Drawing,
    progress: Progress | None,
    tally: Tally,
) -> str:
    extent = drawing.extent()
    page = Box(0, 0, extent.right + MARGIN, extent.bottom + MARGIN)
    title = f"{sentence(process)} process" + (f": {sentence(phase)}" if phase else "")
    root = painting.sheet("process", title, page.width, page.height)
    if phase:  # in the margin, so that the coordinates stay those of the XML
        painting.write_from(root, one_line(sentence(phase), PHASE_FONT), PHASE_FONT, (MARGIN, 6))
        page = page._replace(top=MARGIN - 4)
    for inner in scope.with_nested():
        for flow in inner.flows_to_paint(progress):
            _draw_flow(root, flow, drawing, progress)
        for node in inner.nodes:
            _draw_node(root, node, drawing, progress)
    draw_counts(root, scope, drawing, page, tally)
    return serialise(root)


def _kind(node: Node) -> str:
    if node.body:
        return "phase" if node.phase else "work"
    kinds = {"dataStoreReference": "projection", "textAnnotation": "lane"}
    return (
        "event" if node.is_event else "gateway" if node.is_gateway else kinds.get(node.tag, "task")
    )


def _draw_node(root: Element, node: Node, drawing: Drawing, progress: Progress | None) -> None:
    box, kind = drawing.shapes[node.id], _kind(node)
    group = marked_group(root, node.id, kind, mark_of(node.cue, progress))
    if node.state:
        group.set("data-state", identifier(node.state))
    if node.phase:
        group.set("data-phase", printable(node.phase))
    if node.note:
        child(group, "title", text=node.note)
    for alias, cue in node.aliases.items():  # Inside, so that a rule for one overrides the colours.
        group = child(group, "g", {"id": alias, "class": mark_of(cue, progress)})
    match kind:
        case "event":
            symbols.event(at(group, box.centre), node, box.width // 2)
        case "gateway":
            symbols.gateway(at(group, box.centre), node, box.width // 2)
        case "projection":
            symbols.store(at(group, box.centre))
        case "lane":
            _draw_annotation(group, node, box)
        case "task":
            _draw_task(group, node, box)
        case _:
            _draw_sub_process(group, node, box)
    if label := drawing.labels.get(node.id):
        write(group, figures.label_text(node.name), LABEL_FONT, label.centre)


def _draw_sub_process(group: Element, node: Node, box: Box) -> None:
    style = {
        "rx": 10,
        "fill": PHASE_FILL if node.phase else _SUB_PROCESS_FILL,
        "stroke-dasharray": "2 3" if node.is_event_sub_process else None,
    }
    child(group, "rect", {"class": "outline", **bounds(box), **style})
    title = figures.title_text(node, box.width)
    write(group, title, figures.title_font(node), figures.title_box(node, box).centre)
    if node.items:
        symbols.items_marker(at(group, (box.centre[0], box.bottom - 12)), node.items.in_sequence)


def _draw_task(group: Element, node: Node, box: Box) -> None:
    child(group, "rect", {"class": "outline", **bounds(box), "rx": 10})
    write(group, figures.activity_text(node, box.width), ACTIVITY_FONT, box.centre)
    symbols.task_icon(at(group, (box.left + 16, box.top + 14)), node)
    if node.lane:
        tag = one_line(figures.lane_tag(node), LABEL_FONT)
        write(group, tag, LABEL_FONT, (box.right - 8 - tag.width // 2, box.top + 12), FAINT)
    if node.attempts > 1:
        x, y = box.centre[0], box.bottom - 12
        symbols.loop_marker(at(group, (x, y)))
        tries = one_line(f"{node.attempts}×", LABEL_FONT)
        write(group, tries, LABEL_FONT, (x - 10 - tries.width // 2, y))


def _draw_annotation(group: Element, node: Node, box: Box) -> None:
    bracket = f"M{box.left + 10} {box.top}H{box.left}V{box.bottom}h10"
    child(group, "path", {"class": "outline", "d": bracket, "fill": "none", "stroke-width": 1})
    corner = box.left + 8, box.top + 8
    painting.write_from(group, figures.annotation_text(node), ACTIVITY_FONT, corner)


def _draw_flow(root: Element, flow: Flow, drawing: Drawing, progress: Progress | None) -> None:
    group = marked_group(root, flow.id, "flow", mark_of(flow.cue, progress))
    path = drawing.paths[flow.id]
    painting.arrow(group, path, _ARROW)
    if flow.is_default:  # BPMN's sign for it is a slash near the start.
        x, y = painting.towards(path[0], path[1], _ARROW)
        child(group, "path", {"d": f"M{x - 4} {y + 4}l8-8"})
    if label := drawing.labels.get(flow.id):
        write(group, figures.label_text(flow.name), LABEL_FONT, label.centre)
