"""A panel of agents' curves over the steps, arranged as the view's settings ask."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.present.framing import Trace, Window, fitted_range
from bandit_tui.views.charts.axes import Axis, SteadyAxes, across, upward
from bandit_tui.views.charts.chart import Series
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.labels import shortened
from bandit_tui.views.text import Line, Span
from bandit_tui.views.view import VisibleAgent

_MOST_NAMES = 8


class Vertical(NamedTuple):
    axis: Axis
    fitted: bool


@lru_cache(maxsize=8)
def step_axis(window: Window, width: int) -> Axis:
    return across(window.first, window.last, width, window.log)


def name_room(agents: int, width: int) -> int:
    """The columns that a chart of this width keeps for names at the ends of its lines."""
    if agents > _MOST_NAMES or width < 50:
        return 0
    return min(30, max(12, width // 6))


def end_names(visible: Sequence[VisibleAgent], room: int) -> dict[int, str]:
    """By slot."""
    if not room:
        return {}
    names = shortened(tuple(item.point.label for item in visible), room - 1)
    return {item.slot: name.removesuffix(" …") for item, name in zip(visible, names, strict=True)}


def extent(series: Sequence[Series], *also: float) -> tuple[float, float]:
    heights = np.concatenate([also, *(line.y for line in series)])
    heights = heights[np.isfinite(heights)]
    return (float(heights.min()), float(heights.max())) if heights.size else (0.0, 1.0)


def vertical(
    axes: SteadyAxes,
    key: object,
    series: Sequence[Series],
    whole: tuple[float, float],
    window: Window,
    fit: bool | None,
    rows: int,
    percent: bool = False,
) -> Vertical:
    """An axis around `whole`, or fitted to the series. `key` stands for what they measure."""
    fitted = fitted_range([Trace(line.x, line.y) for line in series], window, fit, whole)
    if not any(len(line.x) for line in series):
        return Vertical(upward(0, 1, rows, percent) if percent else Axis(0, 1), False)
    if percent and whole == (0, 1) and not fitted:
        return Vertical(upward(0, 1, rows, percent), False)
    low, high = fitted or whole
    return Vertical(
        axes.around((key, window, bool(fitted)), low, high, rows, percent), bool(fitted)
    )


def title(measure: str, base: VisibleAgent | None, names: dict[int, str]) -> str:
    if base is None:
        return measure
    return f"{measure} minus that of {names.get(base.slot, base.point.label)}"


def notes(window: Window | None, fitted: bool, legend: Sequence[Span] = ()) -> Line:
    """What is unusual about the axes, then the legend. A click on a note undoes it."""
    parts = []
    if window and not window.whole:
        stretch = f"steps {max(window.first, 1):,} to {window.last:,}"
        parts.append(Span(stretch, "accent", RunAction("steps-all")))
    if window and window.log:
        parts.append(Span("log steps", "accent", RunAction("log-axis")))
    if fitted:
        parts.append(Span("axis fitted", "accent", RunAction("fit")))
    line: Line = []
    for part in (*parts, *legend):
        line += [Span("  "), part]
    return line[1:]
