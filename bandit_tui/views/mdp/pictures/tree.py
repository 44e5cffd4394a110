"""Sparse sampling's tree: its first levels node by node, and the count at every depth."""

from bandit_tui.mdp.learners.sparse_sampling import SparseSampling
from bandit_tui.present.numbers import compact, count
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.views.mdp.pictures.marks import entry
from bandit_tui.views.mdp.pictures.scene import Room, Scene, Sketch, WorldPicture

# Columns for a level's depth on the left, and for its count on the right.
_MARGIN = 9


class SampleTree(WorldPicture):
    def __init__(self, scene: Scene) -> None:
        super().__init__(scene)
        method = scene.run.method
        assert isinstance(method, SparseSampling)
        setting = scene.run.kind.setting(scene.world, method)
        self.actions = int(scene.world.model.allowed.sum(axis=1).max())
        self.horizon = setting.objective.phases
        self.samples = method.width or method.proven_width(scene.world, setting)
        self.branches = self.actions * self.samples
        # The share of the root's branches that have been grown to their full depth.
        self.grown = float(scene.now.known.max())

    def wants(self, most: Room) -> Room:
        return Room(most.width, min(most.height, 2 * self.horizon + 1, 13))

    @property
    def enough_rows(self) -> int:
        return 7

    def draw(self, width: int, height: int) -> list[Line]:
        across = max(1, width - 2 * _MARGIN)
        sheet, row = Sketch(width, height), 0
        for depth in range(self.horizon + 1):
            nodes = self.branches**depth
            if depth:
                linked = nodes <= across
                # A level needs its own rows, and leaves one to sum up those below it.
                needed = (2 if linked else 1) + min(1, self.horizon - depth)
                if row + needed > height:
                    sheet.put(1, row, Span(self._rest(depth, width - 2), "bold"))
                    row += 1
                    break
                if linked:
                    self._links(sheet, row, nodes, across)
                    row += 1
            sheet.put(1, row, Span(f"depth {depth}", "muted"))
            self._nodes(sheet, row, nodes, across)
            sheet.put(width - _MARGIN + 1, row, Span(f"{_figure(nodes):>7}", "bold"))
            row += 1
        return sheet.lines()[:row]

    def _nodes(self, sheet: Sketch, row: int, nodes: int, across: int) -> None:
        """Where they outnumber the columns, they are drawn as a band."""
        marks = min(nodes, across)
        for index in range(marks):
            grown = nodes == 1 or (index + 0.5) / marks <= self.grown
            mark = "●" if grown else "○"
            if nodes > across:
                mark = "⣿"
            style = self.scene.ink if grown else "faint"
            sheet.put(_column(index, marks, across), row, Span(mark, style))

    def _links(self, sheet: Sketch, row: int, nodes: int, across: int) -> None:
        parents = nodes // self.branches
        for parent in range(parents):
            family = range(parent * self.branches, (parent + 1) * self.branches)
            children = [_column(child, nodes, across) for child in family]
            first, last, stem = children[0], children[-1], _column(parent, parents, across)
            strokes = dict.fromkeys(range(first, last), "─") | dict.fromkeys(children, "┬")
            strokes |= {first: "╭", last: "╮"}
            strokes[stem] = {"─": "┴", "┬": "┼", "╭": "├", "╮": "┤"}[strokes[stem]]
            if first == last:
                strokes = {stem: "│"}
            for x, stroke in strokes.items():
                sheet.put(x, row, Span(stroke, "muted"))

    def _rest(self, depth: int, width: int) -> str:
        """The counts at this depth and below."""
        counts = [_figure(self.branches**below) for below in range(depth, self.horizon + 1)]
        name = f"depths {depth} to {self.horizon}" if len(counts) > 1 else f"depth {depth}"
        whole = f"{name}: {' → '.join(counts)}"
        return whole if len(whole) <= width else f"{name}: {counts[0]} → … → {counts[-1]}"

    def legend(self) -> list[Line]:
        fan = f"{count(self.actions, 'action')} × width {self.samples:,} from each"
        return [entry(Span("●", self.scene.ink), "sampled state"), [Span(fan, "muted")]]


def _column(index: int, nodes: int, across: int) -> int:
    """The middle of a node's share of the row."""
    return _MARGIN + (2 * index + 1) * across // (2 * nodes)


def _figure(nodes: int) -> str:
    return f"{nodes:,}" if nodes < 1_000_000 else compact(nodes)
