"""Places a scope's nodes, flows and labels.

Each sub-process is laid out first, and then treated as one large node. A node's x is the longest
path to it. The happy path keeps to one row, and branches drop below all that is already drawn,
from right to left. Whatever a node leads to lies to its right, so the way down from it is always
free, and the tree needs no check for collisions. The router adds the flows that are left.

Given a width, what would reach beyond it starts a new row at the left, below all else.
"""

from collections.abc import Iterator

from diagrams.bpmn import figures
from diagrams.bpmn.elements import Flow, Node, Scope
from diagrams.bpmn.figures import BODY_PADDING, LABEL_GAP, label_box
from diagrams.bpmn.routing import APPROACH, CLEARANCE, Router
from diagrams.bpmn.tree import Side, Tree
from diagrams.shared.geometry import GRID, Box, Drawing, Point, snap_up

MARGIN = 30
_SHORTEST_FLOW = 34
_SHORTEST_PITCH = 80
_BETWEEN_LABELS = 10
_BETWEEN_ROWS = 14
_LOOP_HEIGHT = 80
_EXTRA_ROOM = (0, GRID, 2 * GRID, 4 * GRID)
_BORDER = 3 * GRID
"""Around the nodes, for jumps."""
_BESIDE_A_SUB_PROCESS = 6 * GRID
_ENDLESS = 10**9


def lay_out(scope: Scope, width: int | None = None) -> Drawing:
    """No wider than `width` with its margins, unless one node alone is."""
    drawing, placed = _arrange(scope, (width or _ENDLESS) - 2 * MARGIN), Drawing()
    extent = drawing.extent()
    placed.add(drawing, MARGIN - extent.left, MARGIN - extent.top)
    return placed


def _arrange(scope: Scope, width: int) -> Drawing:
    """Tries again with more room between the nodes until every jump finds a way of its own."""
    inside = width - 2 * (BODY_PADDING + GRID) - _BESIDE_A_SUB_PROCESS
    bodies = {node: _arrange(node.body, inside) for node in scope.nodes if node.body}
    for room in _EXTRA_ROOM:
        tree = Tree(scope)
        drawing = _wrapped(scope, tree, bodies, room, width).draw()
        extent = drawing.extent()
        border = max(GRID, min(_BORDER + room, (width - extent.width) // 2))
        field = extent.grown(_BORDER + room)._replace(
            left=extent.left - border, right=extent.right + border
        )
        if Router(drawing, tree.jumps, tree.roots[1:], field).route(force=room == _EXTRA_ROOM[-1]):
            break
    drawing.kept_free.clear()
    apart = [node for node in scope.nodes if node not in tree.order]
    _add_below(drawing, [_figure(node, tree, bodies) for node in apart], width)
    return drawing


def _wrapped(
    scope: Scope, tree: Tree, bodies: dict[Node, Drawing], room: int, width: int
) -> "_Placement":
    """Cuts the tree until it fits: by choice where a state or a stage begins."""
    while True:
        node_figures = {node: _figure(node, tree, bodies) for node in tree.order if not node.host}
        placement = _Placement(tree, node_figures, room)
        limit = width - 2 * (_BORDER - GRID + room // 2) if tree.jumps else width
        for node in placement.reaching_beyond(limit):
            before = [other for other in tree.lineage(node) if not other.host]
            if before:
                tree.cut(next((other for other in before if other in scope.openings), before[0]))
                break
        else:
            return placement


def _figure(node: Node, tree: Tree, bodies: dict[Node, Drawing]) -> Drawing:
    if node.body:
        return figures.sub_process(node, tree.boundaries[node], bodies[node])
    if node.tag == "textAnnotation":
        return figures.annotation(node)
    if node.tag.endswith("Task"):
        return figures.task(node, tree.boundaries[node])
    return figures.symbol(node, [tree.sides[flow] for flow in tree.flows[node]])


def _add_below(drawing: Drawing, node_figures: list[Drawing], width: int) -> None:
    """What no flow leads to stands in rows at the bottom."""
    whole = drawing.extent()
    right = whole.left + min(width, max(whole.width, 50 * GRID))
    x, y = whole.left, whole.bottom + GRID
    for figure in node_figures:
        extent = figure.extent()
        if x + extent.width > right:
            x, y = whole.left, drawing.extent().bottom + GRID
        drawing.add(figure, x - extent.left, y - extent.top)
        x += extent.width + GRID


class _Placement:
    """Draws the tree. A block is a node and all that it leads to, with its row at y = 0."""

    def __init__(self, tree: Tree, node_figures: dict[Node, Drawing], room: int) -> None:
        self._tree = tree
        self._figures = node_figures
        self._extents = {node: figure.extent() for node, figure in node_figures.items()}
        self._room = room
        self._x = dict.fromkeys(tree.order, 0)
        self._blocks: dict[Node, Drawing] = {}
        for root in tree.roots:
            self._x[root] = snap_up(self._lead_in(root) - self._extents[root].left)
        for node in tree.order:
            self._push_successors(node)

    def reaching_beyond(self, limit: int) -> Iterator[Node]:
        for node in self._tree.order:
            stubs = [flow for flow in self._tree.flows[node] if flow in self._tree.jumps]
            own = 0 if node.host else self._extents[node].right
            if self._x[node] + max([own, *map(self._stub_length, stubs)]) > limit:
                yield node

    def draw(self) -> Drawing:
        for node in reversed(self._tree.order):
            if not node.host:
                self._blocks[node] = self._block(node)
        drawing, *rows = (self._blocks[root] for root in self._tree.roots)
        for row in rows:
            gap = 2 * (GRID + self._room) + _BETWEEN_ROWS
            drawing.add(row, dy=snap_up(drawing.extent().bottom + gap - row.extent().top))
        return drawing

    def _lead_in(self, root: Node) -> int:
        return 0 if root is self._tree.roots[0] else GRID

    def _push_successors(self, node: Node) -> None:
        tree = self._tree
        for boundary in tree.boundaries[node]:
            self._x[boundary] = self._x[node] + self._figures[node].shapes[boundary.id].centre[0]
        leaps = {flow: self._leap(flow) for flow in tree.flows[node] if flow not in tree.loops}
        if node.tag in ("eventBasedGateway", "parallelGateway"):  # Their branches form a column.
            leaps = dict.fromkeys(leaps, max(leaps.values(), default=0))
        for flow, leap in leaps.items():
            if flow not in tree.jumps or tree.root_of(flow.target) is tree.root_of(node):
                self._x[flow.target] = max(self._x[flow.target], self._x[node] + leap)

    def _leap(self, flow: Flow) -> int:
        """How far to the right of its source a flow's target must be."""
        side = self._tree.sides[flow]
        if side is Side.DOWN:
            return 0
        if flow in self._tree.jumps:
            return self._stub_length(flow)
        shape_end, label_end = self._clear_of_source(flow)
        target = self._figures[flow.target]
        between_shapes = shape_end + _SHORTEST_FLOW - target.shapes[flow.target.id].left
        between_labels = label_end + _BETWEEN_LABELS - self._extents[flow.target].left
        pitch = _SHORTEST_PITCH if side is Side.AHEAD else 0
        return snap_up(max(between_shapes, between_labels, pitch)) + self._room

    def _stub_length(self, flow: Flow) -> int:
        shape_end, label_end = self._clear_of_source(flow)
        return snap_up(max(shape_end + GRID, label_end + _BETWEEN_ROWS))

    def _clear_of_source(self, flow: Flow) -> tuple[int, int]:
        """How far right the source's shape reaches on this flow's row, and how far any label."""
        if self._tree.sides[flow] is not Side.AHEAD:
            return 0, self._label(flow).right
        figure = self._figures[flow.source]
        on_this_row = [
            self._label(other)
            for other in self._tree.flows[flow.source]
            if self._tree.sides[other] in (Side.AHEAD, Side.UP) and other.name
        ]
        return figure.shapes[flow.source.id].right, Box.around(
            [figure.extent(), *on_this_row]
        ).right

    def _label(self, flow: Flow) -> Box:
        """Near the flow's start: measured from its source across, and from its own row down."""
        label, side = label_box(flow.name), self._tree.sides[flow]
        left, bottom = 2 * LABEL_GAP, -LABEL_GAP
        if side is Side.AHEAD:
            figure = self._figures[flow.source]
            shape = figure.shapes[flow.source.id]
            fits_under_its_label = label.height + LABEL_GAP <= -shape.top
            left = (shape.right if fits_under_its_label else figure.extent().right) + LABEL_GAP
        elif side is Side.UP:
            ahead = self._tree.flows[flow.source][0]
            bottom = min(self._label(ahead).top - LABEL_GAP, -2 * GRID)
        elif side is Side.DOWN and flow in self._tree.jumps:
            bottom = -CLEARANCE - 1  # so that the jump can turn right, under its own label
        return label.moved(left, bottom - label.height)

    def _block(self, node: Node) -> Drawing:
        block, x = Drawing(), self._x[node]
        block.add(self._figures[node], dx=x)
        if node.is_merge and any(jump.target is node for jump in self._tree.jumps):
            block.kept_free.append(Box(x, -APPROACH, x, APPROACH).grown(self._room))
        if node in self._tree.roots[1:]:
            block.kept_free.append(Box(0, 0, x, 0))
        for source in (node, *self._tree.boundaries[node]):
            for flow in self._tree.flows[source]:
                self._attach(block, flow)
        return block

    def _attach(self, block: Drawing, flow: Flow) -> None:
        side, x, shape = self._tree.sides[flow], self._x[flow.source], block.shapes[flow.source.id]
        onward, end = self._stub(flow) if flow in self._tree.jumps else self._subtree(flow)
        if flow.name:
            onward.labels[flow.id] = self._label(flow).moved(x, 0)
        if side in (Side.AHEAD, Side.UP):
            block.add(onward)
            block.paths[flow.id] = [(x, shape.top) if side is Side.UP else (shape.right, 0), end]
            return
        lead = Box.spanning((x, end[1]), end)
        least = shape.bottom + _SHORTEST_FLOW - end[1]
        if flow.source.host:  # Below the labels of all the host's events, so that ends line up.
            least = max(least, self._figures[flow.source.host].extent().bottom + GRID - end[1])
        y = snap_up(max(least, self._depth_below(block, [lead, *onward.footprint()])))
        block.add(onward, dy=y)
        corner = [(x, y)] if side is Side.BRANCH else []
        block.paths[flow.id] = [(x, shape.bottom), *corner, (end[0], end[1] + y)]

    def _subtree(self, flow: Flow) -> tuple[Drawing, Point]:
        block = self._blocks.pop(flow.target)
        shape = block.shapes[flow.target.id]
        is_from_above = self._tree.sides[flow] is Side.DOWN
        return block, (shape.centre[0], shape.top) if is_from_above else (shape.left, 0)

    def _stub(self, flow: Flow) -> tuple[Drawing, Point]:
        side, x, y = self._tree.sides[flow], self._x[flow.source], 0
        if side is Side.UP:
            highest = min(self._label(flow).top, self._figures[flow.source].extent().top)
            y = -max(_LOOP_HEIGHT, snap_up(_BETWEEN_ROWS + 1 - highest))
        elif side is not Side.DOWN:
            x += self._stub_length(flow)
        runs_straight_back = flow.resumes and side in (Side.UP, Side.DOWN)
        room = Box(self._x[flow.target] if runs_straight_back else x, y, x, y)
        return Drawing(kept_free=[room.grown(LABEL_GAP + self._room)]), (x, y)

    def _depth_below(self, block: Drawing, boxes: list[Box]) -> int:
        """How far these boxes must drop to lie below everything in the block."""
        gap, taken = _BETWEEN_ROWS + self._room, block.footprint()
        return max(
            (
                above.bottom + gap - box.top
                for box in boxes
                for above in taken
                if above.left < box.right + LABEL_GAP and box.left < above.right + LABEL_GAP
            ),
            default=0,
        )
