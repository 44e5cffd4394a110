"""Studies: trends as lines, with their errors and the theory, and grids as heat maps."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from matplotlib.ticker import FuncFormatter, PercentFormatter

from bandit_tui.experiments.axes import ParamAxis
from bandit_tui.present.charts import CUT_SHORT, HeatMap, Trend, TrendChart
from bandit_tui.present.numbers import fraction
from bandit_tui.render.figure.page import (
    Page,
    as_text,
    charts,
    colour,
    legend,
    line,
    mark,
    plain_numbers,
    wrapped,
)

_MOST_TICKS = 12
_THEORY_DASHES = [(1, 1.5), (1, 3.5), (1, 1.5, 1, 4.5)]

_LineKeys = list[tuple[Line2D, str]]


def draw_studies(page: Page, stacked: Sequence[TrendChart | HeatMap], means: str = "") -> None:
    """`means` says what the numbers are the means of."""
    keys: _LineKeys = []
    for chart, axes in zip(stacked, charts(page, len(stacked)), strict=True):
        keys += _map(page, axes, chart) if isinstance(chart, HeatMap) else _lines(axes, chart)
    first = stacked[0]
    note = ", ".join(filter(None, [first.note, means]))
    if isinstance(first, TrendChart) and first.is_exact:
        note += ", with exact 95% intervals"
    elif isinstance(first, TrendChart) and any((t.high > t.y).any() for t in first.trends):
        note += " ± 2 standard errors"
    page.get_axes()[0].set_title(note, loc="right", color="0.4")
    # Stacked charts repeat their keys. Theory of one name may differ between agents.
    unique = {(words, str(key.get_color())): (key, words) for key, words in keys}
    if unique:
        legend(page, list(unique.values()))


def _lines(axes: Axes, chart: TrendChart) -> _LineKeys:
    keys: _LineKeys = []
    theories: list[int | None] = []
    for trend in chart.trends:
        if trend.role:
            # Lines of one colour get different dots.
            drawn = _plain_line(axes, trend)
            drawn.set_dashes(_THEORY_DASHES[theories.count(trend.slot) % len(_THEORY_DASHES)])
            theories.append(trend.slot)
        elif trend.x.size and trend.slot is not None:
            drawn = _measured(axes, trend, trend.slot, chart.is_exact)
        else:
            drawn = _plain_line(axes, trend)
            drawn.set_linestyle("--")
        keys.append((drawn, trend.label))
    if any(trend.best is not None for trend in chart.trends):
        keys.append((mark("*", "0.3", 9), "best measured"))
    if any(trend.cut.any() for trend in chart.trends):
        keys.append((mark("x", "0.3", 7), CUT_SHORT))
    _vertical(axes, chart)
    _horizontal(axes, chart)
    return keys


def _plain_line(axes: Axes, trend: Trend) -> Line2D:
    ink = "0.35" if trend.slot is None else colour(trend.slot)
    if not trend.x.size:
        return axes.axhline(trend.y[0], color=ink)
    return axes.plot(trend.x, trend.y, color=ink)[0]


def _measured(axes: Axes, trend: Trend, slot: int, is_exact: bool) -> Line2D:
    """A band always means two standard errors, so any other interval is drawn with bars."""
    ink, drawn = colour(slot), line(axes, slot, trend.x, trend.y, on_top=trend.selected)
    drawn.set(marker="o", markersize=3)
    if is_exact:
        axes.vlines(trend.x, trend.low, trend.high, color=ink, alpha=0.5, linewidth=1)
    else:
        axes.fill_between(trend.x, trend.low, trend.high, color=ink, alpha=0.13, lw=0)
    if trend.cut.any():
        axes.plot(trend.x[trend.cut], trend.y[trend.cut], "x", color=ink, markersize=8)
    if trend.best is not None:
        axes.plot(trend.x[trend.best], trend.y[trend.best], "*", color=ink, ms=11, zorder=4)
    return drawn


def _vertical(axes: Axes, chart: TrendChart) -> None:
    title, low, high, log, is_share = chart.upward
    if log:
        axes.set_yscale("log")
        axes.set_ylim(low / 1.5, high * 1.5)
    else:
        errors = [edge for t in chart.trends if not t.role for edge in (t.low, t.high)]
        edges = np.concatenate([[low, high], *errors])
        edges = edges[np.isfinite(edges)]
        if edges.size and (pad := 0.06 * np.ptp(edges)):
            axes.set_ylim(edges.min() - pad, edges.max() + pad)
    plain_numbers(axes.yaxis)
    if is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.set_ylabel(title)


def _horizontal(axes: Axes, chart: TrendChart) -> None:
    name, values = chart.across.label, chart.values
    if chart.across.log and values[0] > 0:
        axes.set_xscale("log")
        name += " (log scale)"
    elif chart.across.log:
        least = 10 ** math.floor(math.log10(values[1]))
        axes.set_xscale("symlog", linthresh=least, linscale=0.5)
        axes.set_xlim(-least / 4, values[-1] * 1.3)
        name += " (log scale, with 0 added)"
    if len(values) <= _MOST_TICKS:
        axes.set_xticks(values)
        axes.set_xticks([], minor=True)
    halves = {0.5: "1/2"} if 0.25 in values else {}
    axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: halves.get(x, _tick(float(x)))))
    axes.set_xlabel(name)


def _tick(value: object) -> str:
    text = fraction(value)
    return f"{value:,.6g}" if isinstance(value, float) and "/" not in text else as_text(text)


def _map(page: Page, axes: Axes, chart: HeatMap) -> _LineKeys:
    across = chart.axes[-1]
    down = chart.axes[0] if len(chart.axes) == 2 else ParamAxis(0, "", ())
    image = axes.imshow(chart.grid, aspect="auto", cmap="viridis")
    ticks = PercentFormatter(1) if chart.text.is_share else None
    page.colorbar(image, ax=axes, label=chart.title, format=ticks, pad=0.02)
    _write_cells(axes, chart)
    for set_ticks, axis in ((axes.set_xticks, across), (axes.set_yticks, down)):
        places = range(0, len(axis.values), math.ceil(len(axis.values) / _MOST_TICKS) or 1)
        set_ticks(places, [_tick(axis.values[place]) for place in places])
    axes.set(xlabel=across.key, ylabel=down.key, title=wrapped(chart.label, 36))
    axes.spines[:].set_visible(False)
    keys: _LineKeys = [(mark("x", "0.3", 7), CUT_SHORT)] if chart.cut.any() else []
    if chart.best is not None:
        row, column = divmod(chart.best, chart.grid.shape[1])
        box = Rectangle((column - 0.5, row - 0.5), 1, 1, fill=False, edgecolor="red", lw=1.5)
        axes.add_patch(box).set_clip_on(False)
        keys.append((mark("s", "red", 7, hollow=True), "best measured"))
    return keys


def _write_cells(axes: Axes, chart: HeatMap) -> None:
    known = np.isfinite(chart.grid)
    if not known.any():
        return
    light = chart.grid[known].min() + 0.55 * np.ptp(chart.grid[known])
    for row, column in np.argwhere(known).tolist():
        score = chart.grid[row, column]
        text = chart.text(score) if max(known.shape) <= _MOST_TICKS else ""
        if chart.cut[row, column]:
            text += "×"
        if text:
            ink = "black" if score > light else "white"
            axes.text(column, row, text, color=ink, ha="center", va="center", fontsize=7)
