"""Curves against the step, framed as they are on screen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes

from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.figures.page import Keys, line, plain_numbers, wrapped
from bandit_tui.present.framing import Trace, Window, fitted_range, framed, smoothed

# Per-step curves are averaged down to this many points.
BINS = 100


class AgentCurve(NamedTuple):
    label: str
    slot: int
    selected: bool
    trace: Trace


def draw_curves(
    axes: Axes,
    curves: Sequence[AgentCurve],
    title: str,
    window: Window,
    settings: ViewSettings,
    per_step: bool = False,
    in_sight: Sequence[float] = (),
) -> Keys:
    """`per_step` curves are noisy, and are smoothed. Totals are drawn as they are.

    Unless it is fitted to the curves, the vertical axis also reaches the heights `in_sight`.
    """
    base = _baseline(curves, settings)
    traces = framed([curve.trace for curve in curves], window, base.trace if base else None)
    if base:
        title += "\n" + wrapped(f"minus {base.label}", 32)
    if per_step and any(len(trace.x) > BINS for trace in traces):
        traces = [smoothed(trace, window, BINS) for trace in traces]
        title += f"\n({_bins(window)})"
    keys: Keys = []
    for curve, (x, y, band) in zip(curves, traces, strict=True):
        keys.append((line(axes, curve.slot, x, y, band, curve.selected), curve.label))
    axes.set(ylabel=title, xlabel="Step (log scale)" if window.log else "Step")
    if window.log:
        axes.set_xscale("log")
    else:
        plain_numbers(axes.xaxis)
    axes.set_xlim(window.first, max(window.last, window.first + 1))
    plain_numbers(axes.yaxis)
    heights = np.concatenate([[], *(trace.y[np.isfinite(trace.y)] for trace in traces)])
    if heights.size:
        heights = np.append(heights, 0 if base else in_sight)
        whole = (float(heights.min()), float(heights.max()))
        low, high = _with_bands(
            traces, *(fitted_range(traces, window, settings.fit, whole) or whole)
        )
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


def _baseline(curves: Sequence[AgentCurve], settings: ViewSettings) -> AgentCurve | None:
    """The curve that is taken from every other, if differences are shown."""
    if not settings.differences:
        return None
    return next((curve for curve in curves if curve.selected), None)


def _bins(window: Window) -> str:
    if window.log:
        return f"averaged in {BINS} bins"
    width = (window.last - window.first) / BINS
    about = "" if width.is_integer() else "about "
    return f"bins of {about}{max(2, round(width)):,} steps"
