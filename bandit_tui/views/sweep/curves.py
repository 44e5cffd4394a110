"""Score against one parameter, as a line for each agent."""

import math

import numpy as np

from bandit_tui.experiments.sweep.kind import Sweep
from bandit_tui.experiments.trends import Trend
from bandit_tui.present.numbers import compact
from bandit_tui.views.charts.axes import Axis, across, upward
from bandit_tui.views.charts.chart import Series
from bandit_tui.views.sweep.family import OPTIMAL, REGRET, Family, final_scores, fraction
from bandit_tui.views.themes import glyph, ink


def family_series(
    family: Family, column: int, cursor: int, axis: Axis, zero: float
) -> tuple[Series, list[Series]]:
    """Its line, and the marks on it for the cursor and for the best setting."""
    y, slot = family.scores[:, column], family.entry.slot
    if not family.axes:
        ends = np.array([axis.low, axis.high])
        return Series(ends, np.full(2, y[0]), ink(slot), glyph(slot), dotted=True), []
    x = np.array([value or zero for value in family.axes[0].values], float)
    order = x.argsort()
    order = order[np.isfinite(y[order])]
    line = family.points[0].series(x[order], y[order])
    signs = {cursor: "○"} if family.selected else {}
    if family.complete:
        signs[family.best(column)] = glyph(slot)
    marks = [Series(x[[i]], y[[i]], line.style, sign, marked=True) for i, sign in signs.items()]
    return line._replace(tip="•" if len(x) <= 40 else "", marked=True), marks


def theory_series(trend: Trend, axis: Axis, zero: float) -> Series:
    x = np.where(trend.x == 0, zero, trend.x) if trend.x.size else np.array([axis.low, axis.high])
    y = np.resize(trend.y, len(x))
    known = np.isfinite(y)
    return Series(
        x[known], y[known], "muted" if trend.slot is None else ink(trend.slot), dotted=True
    )


def score_axis(kind: Sweep, families: list[Family], column: int, rows: int) -> Axis:
    values = np.concatenate([[], *(family.scores[:, column] for family in families)])
    values = values[np.isfinite(values)]
    if not values.size:
        return Axis(0, 1)
    # The first steps score far below the rest, so the axis is sized for the later ones.
    records = tuple(item.record for family in families for item in family.points)
    finals = final_scores(kind, records)[:, column]
    top = max(values.max(), finals.max())
    foot = _floor(values.min(), finals.min(), top)
    if column == REGRET:
        return upward(0, top, rows)
    if column == OPTIMAL:
        return upward(max(foot, 0), top, rows, percent=True)
    return upward(foot, top, rows)


def _floor(lowest: float, final: float, top: float) -> float:
    """The axis's foot: at the final lowest score, or lower by whole doublings of the range."""
    size = top - final
    if lowest >= final or size <= 0:
        return min(lowest, final)
    return float(top - size * 2 ** math.ceil(math.log2((top - lowest) / size)))


def parameter_axis(families: list[Family], width: int) -> tuple[Axis, float]:
    """A log axis unless a value is negative, and the place on it that stands for zero."""
    values = sorted(
        {v for f in families for a in f.axes for v in np.array(a.values, float).tolist()}
    )
    positive = [value for value in values if value > 0]
    if not positive or values[0] < 0:
        low, high = (values[0], values[-1]) if values else (0, 1)
        pad = 0.03 * (high - low) or 1.0
        return across(low - pad, high + pad, width), 0
    return log_axis(values, width)


def log_axis(values: list[float], width: int) -> tuple[Axis, float]:
    """A log axis for rising values, of which the first may be 0, and the place that 0 takes."""
    positive = [value for value in values if value > 0]
    zero = positive[0] / 2.5
    low, high = (values[0] or zero) / 1.15, values[-1] * 1.15
    axis = across(low, high, width, log=True)
    ticks = [tick for tick in axis.ticks if tick[0] >= positive[0]]
    if len(positive) <= 12:
        halves = 0.25 in positive
        ticks = [(v, "1/2" if halves and v == 0.5 else _tick(v)) for v in positive]
    if values[0] == 0:
        ticks.insert(0, (zero, "0"))
    return axis._replace(ticks=tuple(ticks)), zero


def _tick(value: float) -> str:
    return fraction(value) if 1e-4 <= value < 1e4 else compact(value)
