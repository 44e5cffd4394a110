"""Trends as lines: measurements solid with their errors, and theory dotted."""

import math
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from bandit_tui.experiments.trends import CUT_SHORT, Trend, heights, log_across, log_upward
from bandit_tui.figures.page import Keys, colour, line, mark, plain_numbers

_MOST_TICKS = 10
_THEORY_DASHES = [(1, 1.5), (1, 3.5), (1, 1.5, 1, 4.5)]


def draw_theory(axes: Axes, trends: Sequence[Trend]) -> Keys:
    """Lines of one colour get different dots."""
    keys: Keys = []
    for place, trend in enumerate(trends):
        drawn = _plain_line(axes, trend)
        earlier = [other.slot for other in trends[:place]].count(trend.slot)
        drawn.set_dashes(_THEORY_DASHES[earlier % len(_THEORY_DASHES)])
        keys.append((drawn, trend.label))
    return keys


def _plain_line(axes: Axes, trend: Trend) -> Line2D:
    ink = "0.35" if trend.slot is None else colour(trend.slot)
    if not trend.x.size:
        return axes.axhline(trend.y[0], color=ink)
    return axes.plot(trend.x, trend.y, color=ink)[0]


def draw_trends(
    axes: Axes, trends: Sequence[Trend], name: str, log: bool | None = None, bars: bool = False
) -> Keys:
    """`name` is the horizontal axis's. Left out, `log` follows the values.

    A band always means two standard errors, so any other interval is drawn with `bars`.
    """
    keys: Keys = []
    for trend in (trend for trend in trends if not trend.theory):
        if trend.x.size and trend.slot is not None:
            ink = colour(trend.slot)
            drawn = line(axes, trend.slot, trend.x, trend.y, on_top=trend.selected)
            drawn.set(marker="o", markersize=3)
            if bars:
                axes.vlines(trend.x, trend.low, trend.high, color=ink, alpha=0.5, linewidth=1)
            else:
                axes.fill_between(trend.x, trend.low, trend.high, color=ink, alpha=0.13, lw=0)
            axes.plot(trend.x[trend.cut], trend.y[trend.cut], "x", color=ink, markersize=8)
        else:
            drawn = _plain_line(axes, trend)
        keys.append((drawn, trend.label))
    keys += draw_theory(axes, [trend for trend in trends if trend.theory])
    if any(trend.cut.any() for trend in trends):
        keys.append((mark("x", "0.3", 7), CUT_SHORT))
    _vertical(axes, trends, log_upward(trends) if log is None else log)
    _horizontal(axes, trends, name)
    return keys


def _vertical(axes: Axes, trends: Sequence[Trend], log: bool) -> None:
    values = heights(trends)
    if log:
        axes.set_yscale("log")
        axes.set_ylim(values[values > 0].min() / 1.5, values.max() * 1.5)
    else:
        edges = [edge for trend in trends if not trend.theory for edge in (trend.low, trend.high)]
        values = np.concatenate([values, *(edge[np.isfinite(edge)] for edge in edges)])
        if values.size and np.ptp(values):
            pad = 0.1 * np.ptp(values)
            axes.set_ylim(values.min() - pad, values.max() + pad)
    plain_numbers(axes.yaxis)


def _horizontal(axes: Axes, trends: Sequence[Trend], name: str) -> None:
    values = np.unique(np.concatenate([[], *(trend.x for trend in trends)]))
    if log_across(values):
        if values[0] > 0:
            axes.set_xscale("log")
            name += " (log scale)"
        else:
            least = 10 ** math.floor(math.log10(values[1]))
            axes.set_xscale("symlog", linthresh=least, linscale=0.5)
            axes.set_xlim(-least / 4, values[-1] * 1.3)
            name += " (log scale, with 0 added)"
    if len(values) <= _MOST_TICKS:
        axes.set_xticks(values)
        axes.set_xticks([], minor=True)
    axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.6g}"))
    axes.set_xlabel(name)
