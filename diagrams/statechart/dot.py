"""The statechart as Graphviz DOT, and that rendered as SVG."""

import html
from functools import lru_cache
from threading import Lock

from diagrams.shared.marks import COLOURS
from diagrams.statechart.chart import Arrow, Box, Frame, Statechart

_FONT = "Helvetica"
_FAINT, _PHASE_FILL = "#6b7280", "#e9edf6"
_LINE_STYLES = {"signal": "solid", "done": "solid", "failure": "dashed", "deadline": "dotted"}
_graphviz_lock = Lock()  # Graphviz keeps its parser and its layout in global variables.


def to_dot(chart: Statechart) -> str:
    import graphviz

    graph = graphviz.Digraph(
        graphviz.escape(chart.name),
        graph_attr={"bgcolor": "white", "nodesep": "0.35", "pad": "0.2", "ranksep": "0.4"},
        node_attr={"fontname": _FONT, "fontsize": "10", "margin": "0.14,0.06", "shape": "box"},
        edge_attr={"arrowsize": "0.7", "fontname": _FONT, "fontsize": "10"},
    )
    if any(arrow.source is None for arrow in chart.arrows):
        graph.node("start", label="", shape="point", width="0.16")
    for box in chart.boxes:
        graph.node(box.id, **_box_attributes(box))
    for frame in chart.frames:
        with graph.subgraph(name=f"cluster_{frame.id}") as cluster:
            cluster.attr(**_frame_attributes(frame))
            for box_id in frame.boxes:
                cluster.node(box_id)
            if any(arrow.source == frame.id for arrow in chart.arrows):
                cluster.node(frame.id, label="any state", shape="plaintext")
                cluster.edge(frame.boxes[-1], frame.id, style="invis")  # puts it at the foot
    for arrow in chart.arrows:
        graph.edge(arrow.source or "start", arrow.target, **_arrow_attributes(arrow))
    if chart.footnotes:
        rows = "".join(f'{_text(line)}<br align="left"/>' for line in chart.footnotes)
        graph.attr(label=f"<{rows}>", labeljust="l", fontname=_FONT, fontsize="10")
    return str(graph.source)


@lru_cache(maxsize=64)
def render_dot(source: str) -> str:
    """Render with the Graphviz that pygraphviz bundles, so that no `dot` program is needed."""
    import pygraphviz

    with _graphviz_lock, pygraphviz.AGraph(string=source) as graph:
        picture: bytes = graph.draw(format="svg", prog="dot")
    return picture.decode()


def _box_attributes(box: Box) -> dict[str, str]:
    rows = [f'<tr><td><font point-size="13"><b>{_text(box.name)}</b></font></td></tr>']
    rows += [
        f'<tr><td align="left"><font color="{COLOURS[line.mark].stroke}">'
        f"{_text(line.text)}</font></td></tr>"
        for line in box.lines
    ]
    stroke, fill = COLOURS[box.mark]
    kind = "final settled" if box.kind == "settled" else box.kind
    return {
        "label": f'<<table border="0" cellspacing="0" cellpadding="1">{"".join(rows)}</table>>',
        "class": f"{kind} {box.mark or ''}".strip(),
        "color": stroke,
        "fillcolor": fill,
        "penwidth": "2" if box.mark else "1",
        "peripheries": "2" if box.kind in ("final", "settled") else "1",
        "style": "filled" if box.kind == "working" else "filled,rounded",
    }


def _frame_attributes(frame: Frame) -> dict[str, str]:
    return {
        "label": f"<<b>{_text(frame.name)}</b>>",
        "labeljust": "l",
        "labelloc": "b",  # since arrows mostly enter from above
        "class": "phase",
        "fillcolor": _PHASE_FILL,
        "margin": "14",
        "penwidth": "0",  # Graphviz would let the line strike through labels
        "fontname": _FONT,
        "style": "filled,rounded",
    }


def _arrow_attributes(arrow: Arrow) -> dict[str, str]:
    attributes = {
        "label": f"<{'<br/>'.join(f' {_text(line)} ' for line in arrow.lines)}>",
        "color": _FAINT,
        "penwidth": "1.6" if arrow.trigger == "deadline" else "1",
        "style": _LINE_STYLES[arrow.trigger],
    }
    if arrow.taken:
        stroke = COLOURS["visited"].stroke
        attributes |= {"class": "visited", "color": stroke, "fontcolor": stroke, "penwidth": "2"}
    return attributes


def _text(name: str) -> str:
    """Graphviz expands `\\N` and its like even in HTML labels, and refuses an empty element."""
    return html.escape(name).replace("\\", "\\\\") or " "
