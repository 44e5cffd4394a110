"""A grid of scores as a heat map."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.experiments.studies import shares
from bandit_tui.params import show
from bandit_tui.present.charts import CUT_SHORT, HeatMap
from bandit_tui.present.numbers import Format
from bandit_tui.render.terminal.chart import share_rows
from bandit_tui.render.terminal.clicks import Pick, RunAction
from bandit_tui.render.terminal.text import Line, Span, fit, rule, walls, window
from bandit_tui.render.terminal.themes import RANKS

Axes = Sequence[ParamAxis]
_SHADES = " ·:#"


def _name(value: object) -> str:
    return f"{value:.3g}" if isinstance(value, float) else show(value)


def _shade(level: int) -> str:
    return _SHADES[level * len(_SHADES) // len(RANKS)]


class _Shading(NamedTuple):
    """The different scores in rising order, how one is written, and what is known."""

    scores: Floats
    text: Format
    complete: bool
    has_best: bool

    def level(self, score: float) -> int:
        """Colour goes by rank, so that a few poor settings leave colours for the close ones."""
        rank = int(self.scores.searchsorted(score))
        return round(rank / max(1, len(self.scores) - 1) * (len(RANKS) - 1))

    def key(self, width: int, cell_width: int) -> Line:
        """It shows the shades only where cells are too narrow for scores."""
        narrow = any(len(self.text(score)) > cell_width for score in self.scores)
        line = [Span(" [ ] cursor  ", "muted")]
        if not self.complete:
            line.insert(0, Span(" · computing ", "muted"))
        elif self.has_best:
            line.insert(0, Span(" * best ", "muted"))
        if len(self.scores) > 1:
            if width > 70:
                line.append(Span("colour by rank: ", "muted"))
            swatches = [
                Span(_shade(level) if narrow else " ", f"rank{level}")
                for level in range(len(RANKS))
            ]
            low, high = self.text(self.scores[0]), self.text(self.scores[-1])
            line += [Span(f"{low} "), *swatches, Span(f" {high}")]
        return line

    def cell(self, score: float, sign: str, under_cursor: bool, width: int) -> Span:
        """The score if it fits; otherwise its sign, or a shade."""
        if not np.isfinite(score):
            return Span("[·]" if under_cursor else "·", "faint")
        level = self.level(score)
        room = width - 2 if under_cursor else width
        label = self.text(score) + sign
        if len(label) > room:
            label = sign or _shade(level) * room
        if under_cursor:
            return Span(f"[{label}]", f"rank{level} bold")
        return Span(label, f"rank{level}")


def draw_maps(maps: Sequence[HeatMap], cursor: int, width: int, height: int) -> list[Line]:
    """Stacked in one frame. Only the first is drawn if they would be cramped."""
    if height <= 2 * (len(maps[0].grid) + 5):
        maps = maps[:1]
    lines: list[Line] = []
    for chart, rows in zip(maps, share_rows(height, len(maps)), strict=True):
        title = [Span(f"{chart.title} of {chart.label}", "bold", RunAction("metric"))]
        note = [Span(chart.note, "muted")] if chart.note and not lines else []
        last = _explained(chart.grid, chart.axes, width)
        if chart.cut.any():
            last = [Span(f" × {CUT_SHORT}", "warn")]
        lines.append(rule(width, "├┤" if lines else "╭╮", title, note))
        lines += walls([*_cells(chart, cursor, width - 2, rows - 1), last], width, rows)
    return [*lines, rule(width, "╰╯")]


def _cells(chart: HeatMap, cursor: int, width: int, height: int) -> list[Line]:
    """Cells that equal the best get a star, and those that the budget cut short a cross."""
    _, _, axes, grid, text, best, cut, _ = chart
    down = axes[0] if len(axes) == 2 else ParamAxis(0, "", ("",))
    across = axes[-1]
    margin = max(len(down.key), *(len(_name(value)) for value in down.values)) + 2
    cell_width = max(2, min(20, (width - margin - 1) // len(across.values)))
    cell_height = max(1, min(3, (height - 3) // len(down.values)))
    cursor_row, cursor_column = divmod(cursor, len(across.values))
    rows = window(len(down.values), max(1, (height - 3) // cell_height), cursor_row)
    columns = window(len(across.values), max(1, (width - margin) // cell_width), cursor_column)

    title = across.key
    if (shown := len(rows) * len(columns)) < grid.size:
        title += f" ({shown} of {grid.size} cells fit)"
    lines = [
        [Span(" " * margin), Span(title.center(cell_width * len(columns)), "bold")],
        [Span(f"{down.key:>{margin - 1}} ", "bold"), *_column_names(across, columns, cell_width)],
    ]
    known = np.isfinite(grid)
    shading = _Shading(np.unique(grid[known]), text, bool(known.all()), best is not None)
    signs = np.full(grid.shape, "")
    if best is not None and shading.complete:
        signs[grid == grid.flat[best]] = "*"
    signs[cut] = "×"
    for row in rows:
        labelled = [Span(f"{_name(down.values[row]):>{margin - 1}} ", "muted")]
        blank = [Span(" " * margin, "muted")]
        for column in columns:
            index = row * len(across.values) + column
            score, sign = grid[row, column], str(signs[row, column])
            label, style, _ = shading.cell(score, sign, index == cursor, cell_width)
            labelled += fit([Span(label.center(cell_width), style, Pick(index))], cell_width, "")
            blank.append(Span(" " * cell_width, style, Pick(index)))
        middle = (cell_height - 1) // 2
        lines += [labelled if part == middle else blank for part in range(cell_height)]
    if len(lines) + 1 < height:
        lines.append([])
    return [*lines, shading.key(width, cell_width)]


def _column_names(axis: ParamAxis, columns: range, cell_width: int) -> Line:
    """Names that are wider than a cell go over every second or third column."""
    longest = max(len(_name(value)) for value in axis.values)
    stride = math.ceil((longest + 1) / cell_width)
    names = [_name(axis.values[column]).center(cell_width) for column in columns[::stride]]
    return [Span(name.ljust(cell_width * stride), "muted") for name in names]


def _explained(grid: Floats, axes: Axes, width: int) -> Line:
    """The share of the variation that each parameter explains."""
    if len(axes) < 2 or not np.isfinite(parts := shares(grid)).all():
        return []
    names = (axes[0].key, axes[1].key, "interaction")
    line = [Span(" share of the variation:" if width > 70 else " share:", "muted")]
    gap = "  " if width > 55 else " "
    for name, part in zip(names, parts, strict=True):
        line += [Span(f"{gap}{name} "), Span(f"{part:.0%}", "bold")]
    return line
