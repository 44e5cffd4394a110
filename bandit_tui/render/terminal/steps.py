"""A panel of agents' curves over the steps, arranged as the view's settings ask."""

from collections.abc import Sequence
from functools import lru_cache

from bandit_tui.present.charts import AgentCurve, StepChart
from bandit_tui.present.framing import Trace, Window, extent, fitted_range
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.axes import Axis, SteadyAxes, across, upward
from bandit_tui.render.terminal.chart import Look, Panel, Series, charts, plot_width, share_rows
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.table import shortened
from bandit_tui.render.terminal.text import Line, Span
from bandit_tui.render.terminal.themes import glyph, ink

_MOST_NAMES = 8


def name_room(agents: int, width: int) -> int:
    """The columns that a chart of this width keeps for names at the ends of its lines."""
    if agents > _MOST_NAMES or width < 50:
        return 0
    return min(30, max(12, width // 6))


@lru_cache(maxsize=8)
def _step_axis(window: Window, width: int) -> Axis:
    return across(window.first, window.last, width, window.log)


class StepPanels:
    """So many charts, stacked in one frame over the steps."""

    def __init__(self, axes: SteadyAxes, agents: int, width: int, height: int, count: int) -> None:
        self.axes, self.width, self.rows = axes, width, share_rows(height, count)
        self.room = name_room(agents, width)
        self.columns = plot_width(width) - self.room
        self.panels: list[Panel] = []

    def add(self, chart: StepChart, legend: Line, behind: Sequence[Series] = ()) -> None:
        """`behind` are lines to draw under its own."""
        self.window, rows = chart.window, self.rows[len(self.panels)]
        labels = tuple(curve.label for curve in chart.curves)
        names = [name.removesuffix(" …") for name in shortened(labels, max(1, self.room - 1))]
        names = names if self.room else list(labels)
        axis, fitted = self._vertical(chart, behind, rows)
        series = list(behind)
        for name, _, (x, y, _) in chart.references:
            series.append(Series(x, y, "text", dotted=True, name=name))
            above = f": {compact(y[-1])}, above the chart" if y[-1] > axis.high else ""
            legend = [Span(f"··· {name} rate{above}", "muted"), *legend]
        series += map(_series, chart.curves, names)
        title = chart.upward.label
        if chart.base:
            title += f" minus that of {names[labels.index(chart.base.label)]}"
        note = _notes(None if self.panels else chart.window, fitted, legend)
        click = None if chart.upward.is_share else RunAction("metric")
        self.panels.append(Panel(title, series, axis, rows, note, click))

    def _vertical(self, chart: StepChart, behind: Sequence[Series], rows: int) -> tuple[Axis, bool]:
        title, low, high, _, percent = chart.upward
        traces = [*(curve.trace for curve in chart.curves), *(Trace(s.x, s.y) for s in behind)]
        if not any(len(trace.x) for trace in traces):
            return upward(0, 1, rows, percent) if percent else Axis(0, 1), False
        whole = extent(traces, low, high) if chart.curves or percent else extent(traces)
        fitted = fitted_range(traces, chart.window, chart.fit, whole)
        self.axes.fitted[title] = bool(fitted)
        if percent and whole == (0, 1) and not fitted:
            return upward(0, 1, rows, percent), False
        key = title, chart.base and chart.base.slot, chart.window, bool(fitted)
        return self.axes.around(key, *(fitted or whole), rows, percent), bool(fitted)

    def draw(self, look: Look, upto: float | None) -> list[Line]:
        axis = _step_axis(self.window, self.columns)
        return charts(self.panels, axis, self.width, look, upto, "step", name_room=self.room)


def _series(curve: AgentCurve, name: str) -> Series:
    """Only the selected agent shows its band."""
    (x, y, band), colour = curve.trace, ink(curve.slot)
    if curve.is_provisional:
        return Series(x, y, colour, dotted=True, name=name)
    band = band if curve.selected else None
    return Series(x, y, f"{colour} bold", glyph(curve.slot), band, curve.selected, name=name)


def _notes(window: Window | None, fitted: bool, legend: Sequence[Span] = ()) -> Line:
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
