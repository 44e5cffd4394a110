"""Curves against the step, framed as they are on screen."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from bandit_tui.present.charts import StepChart
from bandit_tui.present.framing import Trace, Window, fitted_range
from bandit_tui.render.figure.page import (
    Keys,
    Page,
    charts,
    legend,
    line,
    mark,
    plain_numbers,
    wrapped,
)


def draw_steps(
    page: Page, stacked: Sequence[StepChart], runs: int, fitted: Mapping[str, bool]
) -> None:
    """`fitted` says which charts the screen chose to fit, where that is left open."""
    references: Keys = []
    for chart, axes in zip(stacked, charts(page, len(stacked)), strict=True):
        fit = fitted.get(chart.upward.label) if chart.fit is None else chart.fit
        keys = _draw(axes, chart._replace(fit=fit))
        for name, about, (x, y, _) in chart.references:
            above = ", which ends above the chart" if y[-1] > axes.get_ylim()[1] else ""
            references.append(
                (axes.plot(x, y, ":", color="0.3")[0], f"{name} rate, {about}{above}")
            )
        axes.label_outer()
    if any(axes.collections for axes in page.get_axes()):
        words = f"mean of {runs:,} runs ± 2 standard errors"
        references.append((Patch(color="0.85", linewidth=0), words))
    else:
        references.append((mark(""), f"mean of {runs:,} runs" if runs > 1 else "one run"))
    legend(page, keys + references)


def _draw(axes: Axes, chart: StepChart) -> Keys:
    (title, low, high, _, is_share), window = chart.upward, chart.window
    if chart.base:
        title += "\n" + wrapped(f"minus {chart.base.label}", 32)
    if chart.bins:
        title += f"\n({_bins(window, chart.bins)})"
    keys: Keys = [(line(axes, c.slot, *c.trace, c.selected), c.label) for c in chart.curves]
    axes.set(ylabel=title, xlabel="Step (log scale)" if window.log else "Step")
    if window.log:
        axes.set_xscale("log")
    else:
        plain_numbers(axes.xaxis)
    axes.set_xlim(window.first, max(window.last, window.first + 1))
    plain_numbers(axes.yaxis)
    if is_share:
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    traces = [curve.trace for curve in chart.curves]
    fitted = fitted_range(traces, window, chart.fit, (low, high))
    low, high = _with_bands(traces, *(fitted or (low, high)))
    if low < high:
        axes.set_ylim(low - 0.04 * (high - low), high + 0.04 * (high - low))
    return keys


def _with_bands(traces: Sequence[Trace], low: float, high: float) -> tuple[float, float]:
    """Limits that also hold the bands of the points between `low` and `high`."""
    edges = [low, high]
    for _, y, band in traces:
        if band is not None:
            inside = (low <= y) & (y <= high) & np.isfinite(band)
            edges += [*(y - band)[inside], *(y + band)[inside]]
    return min(edges), max(edges)


def _bins(window: Window, bins: int) -> str:
    if window.log:
        return f"averaged in {bins} bins"
    width = (window.last - window.first) / bins
    about = "" if width.is_integer() else "about "
    return f"bins of {about}{max(2, round(width)):,} steps"
