"""Line charts in a frame. Each curve is rasterised once, and uncovered as the playhead moves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bandit_tui.arrays import Array, Bools, Floats
from bandit_tui.present.numbers import TWO_SE
from bandit_tui.render.terminal.axes import Axis, ruler
from bandit_tui.render.terminal.clicks import Click
from bandit_tui.render.terminal.grid import Grid
from bandit_tui.render.terminal.text import Line, Span, cells, rule, walls
from bandit_tui.render.terminal.themes import shades

GUTTER = 6


class Look(NamedTuple):
    theme: str = "dark"
    marker: str = "braille"


class Series(NamedTuple):
    """`tip` marks the line's end, `band` is a half-width, and dotted lines lie underneath."""

    x: Array
    y: Array
    style: str
    tip: str = ""
    band: Array | None = None
    selected: bool = False
    dotted: bool = False
    # Puts `tip` on every point.
    marked: bool = False
    # Written after its end, if the chart keeps room for names.
    name: str = ""


class Fill(NamedTuple):
    """The gap between two curves. `colour` is a role, such as "band" or `ink(slot, faded=True)`."""

    x: Array
    low: Array
    high: Array
    colour: str = "band"


class Panel(NamedTuple):
    title: str
    series: Sequence[Series]
    axis: Axis
    rows: int
    note: Sequence[Span] = ()
    click: Click | None = None
    fills: Sequence[Fill] = ()


class _Placed(NamedTuple):
    """A series, with its points as positions from 0 to 1."""

    series: Series
    x: Floats
    y: Floats


def plot(
    panel: Panel, axis: Axis, width: int, upto: float | None, look: Look, name_room: int = 0
) -> list[Line]:
    """The panel's series, as far as `upto` on the horizontal axis."""
    edge = 1.0 if upto is None else max(0.0, float(axis.place(upto)))
    grid = Grid(width, panel.rows, edge, look.marker)
    placed = [_Placed(s, axis.place(s.x), panel.axis.place(s.y)) for s in panel.series if len(s.x)]
    for x, low, high, colour in panel.fills:
        if len(x):
            limits = axis.place(x), panel.axis.place(low), panel.axis.place(high)
            grid.fill(*limits, colour, tinted=shades(look.theme))
    _draw_bands(grid, placed, axis, panel, look.theme)
    _draw_lines(grid, placed)
    _draw_tips(grid, placed)
    if name_room:
        grid.widen(name_room)
        _draw_names(grid, placed)
    return grid.lines()


def _tall(series: Series, axis: Axis, panel: Panel, width: int) -> Bools:
    """The columns in which its band is taller than a cell."""
    if series.band is None or not len(series.x) or not np.isfinite(series.band).all():
        return np.zeros(width, bool)
    low, high = (panel.axis.place(series.y + side * series.band) for side in (-1, 1))
    heights = np.interp((np.arange(width) + 0.5) / width, axis.place(series.x), high - low)
    # Judged with its neighbours, so that a band about one cell tall does not break into patches.
    reach = width // 8
    nearby = sliding_window_view(np.pad(heights, reach, "reflect"), 2 * reach + 1)
    return np.asarray(nearby.mean(axis=1) * panel.rows > 1)


def _draw_bands(grid: Grid, placed: list[_Placed], axis: Axis, panel: Panel, theme: str) -> None:
    for series, x, _ in placed:
        tall = _tall(series, axis, panel, grid.width)
        if series.band is None or not tall.any():
            continue
        low, high = (panel.axis.place(series.y + side * series.band) for side in (-1, 1))
        if shades(theme):
            grid.band(x, low, high, tall)
        else:
            edges = [grid.trace(x, y, dotted=True) * tall for y in (low, high)]
            grid.lay([(edge, series.style + " dim") for edge in edges])


def _draw_lines(grid: Grid, placed: list[_Placed]) -> None:
    dotted, solid, selected = [], [], []
    for series, x, y in placed:
        trace = grid.trace(x, y, series.dotted), series.style
        if series.dotted:
            dotted.append(trace)
        elif series.selected:
            selected.append(trace)
        else:
            solid.append(trace)
    grid.lay(dotted)
    grid.lay(solid)
    grid.lay(selected, yielding=True)


def _draw_tips(grid: Grid, placed: list[_Placed]) -> None:
    for series, x, y in placed:
        if not series.tip:
            continue
        for point in x if series.marked else [min(grid.edge, x[-1])]:
            height = float(np.interp(point, x, y))
            grid.mark(point, height, series.tip, series.style, dodge=not series.marked)


def _draw_names(grid: Grid, placed: list[_Placed]) -> None:
    """Each name follows its line's end, on a row of its own, in the order of the lines."""
    ends = []
    for series, x, y in placed:
        end = min(grid.edge, x[-1])
        # The mean of the last stretch, so that a noisy line does not shake its name.
        height = float(np.interp(np.linspace(end - 0.03, end, 5), x, y).mean())
        if series.name and x[0] <= grid.edge and -0.05 <= height <= 1.05:
            ends.append(((1 - height) * grid.rows - 0.5, end, series))
    if len(ends) > grid.rows:
        return
    ends.sort(key=lambda end: end[0])
    rows = _rows_apart([row for row, _, _ in ends], grid.rows)
    for row, (_, end, series) in zip(rows, ends, strict=True):
        grid.write(end, row, series.name, series.style)


def _rows_apart(wanted: list[float], rows: int) -> list[int]:
    """Different rows, in the same order and near those wanted."""
    # Less their ranks, the rows must not fall. Pushing down and pushing up each give such rows.
    ranks = np.arange(len(wanted))
    level = np.array(wanted) - ranks
    down, up = np.maximum.accumulate(level), np.minimum.accumulate(level[::-1])[::-1]
    between = np.clip(np.floor((down + up) / 2 + 0.5), 0, rows - len(wanted))
    return [int(row) for row in between + ranks]


def share_rows(height: int, panels: int) -> list[int]:
    """The rows left for data in each of `panels` stacked in a frame of `height`."""
    rows = max(panels, height - panels - 1)
    return [(rows + panels - 1 - index) // panels for index in range(panels)]


def plot_width(width: int) -> int:
    return max(1, width - GUTTER - 3)


def charts(
    panels: Sequence[Panel],
    axis: Axis,
    width: int,
    look: Look,
    upto: float | None = None,
    name: str = "",
    joined: bool = False,
    name_room: int = 0,
) -> list[Line]:
    """Panels stacked in one frame over a shared horizontal axis called `name`.

    With `joined`, it continues a frame above it. `name_room` columns are kept for lines' names.
    """
    gutter = max([GUTTER, *(len(label) + 1 for p in panels for _, label in p.axis.ticks)])
    inner = max(1, plot_width(width) + GUTTER - gutter - name_room)
    lines = []
    for index, panel in enumerate(panels):
        title = [Span(panel.title, "bold", panel.click)]
        note = list(panel.note)
        if any(_tall(series, axis, panel, inner).any() for series in panel.series):
            note.append(Span(f"{'  ' if note else ''}band: {TWO_SE}", "muted"))
        while len(note) > 1 and cells([*title, *note]) > width - 6:
            note.pop()
        lines.append(rule(width, "├┤" if index or joined else "╭╮", title, note))
        rows = _beside_ticks(plot(panel, axis, inner, upto, look, name_room), panel.axis, gutter)
        lines += walls(rows, width, panel.rows)
    return [*lines, ruler(axis, gutter + 2, inner, width, f" {name} " if name else "")]


def _beside_ticks(plotted: list[Line], vertical: Axis, gutter: int) -> list[Line]:
    rows = len(plotted)
    labels = {
        min(rows - 1, int((1 - float(vertical.place(value))) * rows)): label
        for value, label in vertical.ticks
    }
    lines = []
    for row, line in enumerate(plotted):
        label = Span(f"{labels.get(row, ''):>{gutter - 1}} ", "muted")
        lines.append([label, Span("┤" if row in labels else "│", "frame"), *line])
    return lines
