"""The statechart as a Mermaid state diagram."""

import re

from diagrams.shared.marks import COLOURS
from diagrams.statechart.chart import Statechart

# Whatever could be Mermaid's syntax, Markdown or HTML is written as a numbered entity.
_SYNTAX = re.compile(r"[^\w ,/()\[\]∥→✓✗▶⚠]|(?<![^\W_])_|_(?![^\W_])|(?<=\])\(|(?<=\[)\[")
_DIRECTION = re.compile(r"(?<=direction) ", re.IGNORECASE)  # a command, wherever in a line


def to_mermaid(chart: Statechart) -> str:
    lines = []
    for box in chart.boxes:
        lines.append(f'state "{_text(box.name)}" as {box.id}')
        lines += [f"{box.id} : {_text(line.text)}" for line in box.lines]
    for frame in chart.frames:
        lines.append(f'state "{_text(frame.name)}" as {frame.id} {{')
        lines += [*(f"    {box_id}" for box_id in frame.boxes), "}"]
    for arrow in chart.arrows:
        # A state diagram cannot colour one arrow, so a tick marks those taken.
        label = "✓ " * arrow.taken + " ".join(arrow.lines)
        lines.append(f"{arrow.source or '[*]'} --> {arrow.target} : {_text(label)}")
    lines += [f"{box.id} --> [*]" for box in chart.boxes if box.kind in ("final", "settled")]
    if chart.footnotes:
        lines += [f"footnotes : {_text(line)}" for line in ("Throughout", *chart.footnotes)]
    for mark, (stroke, fill) in COLOURS.items():
        if mark and (ids := [box.id for box in chart.boxes if box.mark == mark]):
            ink = COLOURS[None].stroke
            lines.append(f"classDef {mark} fill:{fill},stroke:{stroke},color:{ink}")
            lines.append(f"class {','.join(ids)} {mark}")
    return "stateDiagram-v2\n" + "".join(f"    {line}\n" for line in lines)


def _text(name: str) -> str:
    escaped = _SYNTAX.sub(lambda found: f"#{ord(found[0])};", name)
    return _DIRECTION.sub("#32;", escaped) or "#32;"
