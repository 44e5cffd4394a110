"""Trends as lines in a frame: measurements solid, theory dotted, each named at its end."""

import math
from collections.abc import Sequence

import numpy as np

from bandit_tui.present.charts import CUT_SHORT, Scale, Trend, TrendChart
from bandit_tui.present.numbers import compact, fraction
from bandit_tui.render.terminal.axes import Axis, across, upward, upward_log
from bandit_tui.render.terminal.chart import (
    GUTTER,
    Look,
    Panel,
    Series,
    charts,
    plot_width,
    share_rows,
)
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.steps import name_room
from bandit_tui.render.terminal.table import shortened
from bandit_tui.render.terminal.text import Line, Span, fit
from bandit_tui.render.terminal.themes import glyph, ink

_MOST_MARKS = 40
_MOST_TICKS = 12
_MOST_KEYS = 4


def draw_trends(
    stacked: Sequence[TrendChart],
    width: int,
    height: int,
    look: Look,
    cursor: float | None = None,
    upto: float = math.inf,
    named: bool = True,
) -> list[Line]:
    """`cursor` and `upto` are values of the parameter: the cursor's, and the last to be drawn.

    Lines are `named` at their ends only if there is one chart.
    """
    first, room, key = stacked[0], 0, list[Line]()
    names = [""] * max(len(chart.trends) for chart in stacked)
    if named:
        room, keys = _name_room(first.trends, width), min(_MOST_KEYS, max(0, height - 12))
        stacked = [first := first._replace(trends=_thinned(first.trends, room, keys))]
        names, key = _names(first.trends, room)
        key = [fit(line, width) for line in key[:keys]]
    axis, zero = _horizontal(first, plot_width(width) - room)
    panels = []
    for chart, rows in zip(stacked, share_rows(height - len(key), len(stacked)), strict=True):
        lines: list[Series] = []
        marks: list[Series] = []
        for trend, name in zip(chart.trends, names, strict=False):
            line, own_marks = _series(trend, axis, zero, chart.upward.log, cursor, upto)
            lines.append(line._replace(name=name.removesuffix(" …")))
            marks += own_marks
        title = chart.upward.label
        if named and chart.across.label:
            title += f" against {chart.across.label}"
        note = _notes(
            chart if chart is first else chart._replace(note=""), width - len(title), named
        )
        vertical = _vertical(chart.upward, rows)
        panels.append(Panel(title, lines + marks, vertical, rows, note, RunAction("metric")))
    # A longer name would cover the first tick.
    name = first.across.label if len(first.across.label) < GUTTER - 1 else ""
    return charts(panels, axis, width, look, name=name, name_room=room) + key


def _name_room(trends: Sequence[Trend], width: int) -> int:
    most = name_room(sum(not trend.role for trend in trends), width)
    longest = max((len(trend.label) for trend in trends), default=0)
    return min(longest + 2, max(most, width // 4)) if most else 0


def _thinned(trends: Sequence[Trend], room: int, keys: int) -> Sequence[Trend]:
    """If the key cannot name all the theory, the selected agent's stays, as far as it can."""
    if not keys or len(_names(trends, room)[1]) <= keys:
        return trends
    slots = {None, *(trend.slot for trend in trends if trend.selected)}
    kept = [trend for trend in trends if not trend.role]
    for trend in trends:
        is_wanted = trend.role and (trend.slot in slots or slots == {None})
        if is_wanted and len(_names([*kept, trend], room)[1]) <= keys:
            kept.append(trend)
    return kept


def _names(trends: Sequence[Trend], room: int) -> tuple[list[str], list[Line]]:
    """For the lines' ends. Theory whose label is too long gets a number, and a line of key."""
    names = list(shortened(tuple(trend.label for trend in trends), max(room - 1, 1)))
    numbers: dict[str, str] = {}
    for place, trend in enumerate(trends):
        if trend.role and names[place] != trend.label:
            names[place] = numbers.setdefault(trend.label, f"[{len(numbers) + 1}]")
    return names, [[Span(f" {number} {label}", "muted")] for label, number in numbers.items()]


def _horizontal(chart: TrendChart, width: int) -> tuple[Axis, float]:
    """The axis, and the place on it that stands for zero."""
    values, (_, low, high, log, _) = chart.values.tolist(), chart.across
    if not values:
        return Axis(0, 1), 0
    if not log:
        pad = 0.03 * (high - low) or 1.0
        axis = across(low - pad, high + pad, width)
        if len(values) <= _MOST_TICKS:
            axis = axis._replace(ticks=tuple((value, compact(value)) for value in values))
        return axis, 0
    positive = [value for value in values if value > 0]
    zero = positive[0] / 2.5
    axis = across((low or zero) / 1.15, high * 1.15, width, log=True)
    ticks = [tick for tick in axis.ticks if tick[0] >= positive[0]]
    if len(positive) <= _MOST_TICKS:
        halves = 0.25 in positive
        ticks = [(v, "1/2" if halves and v == 0.5 else _tick(v)) for v in positive]
    if low == 0:
        ticks.insert(0, (zero, "0"))
    return axis._replace(ticks=tuple(ticks)), zero


def _tick(value: float) -> str:
    return fraction(value) if 1e-4 <= value < 1e4 else compact(value)


def _vertical(scale: Scale, rows: int) -> Axis:
    if math.isnan(scale.low):
        return Axis(0, 1)
    if scale.log:
        return upward_log(scale.low, scale.high, rows)
    return upward(scale.low, scale.high, rows, scale.is_share)


def _series(
    trend: Trend, axis: Axis, zero: float, log: bool, cursor: float | None, upto: float
) -> tuple[Series, list[Series]]:
    """Its line, and the marks on it for the best point, the cursor, and those cut short."""
    style = "muted" if trend.slot is None else ink(trend.slot)
    places, y, cut = trend.x, trend.y, trend.cut
    if not places.size:
        places, y, cut = np.array([axis.low, axis.high]), y.repeat(2), cut.repeat(2)
    shown = y > 0 if log else np.isfinite(y)
    if trend.x.size:
        shown &= places <= upto
    x = np.where(places == 0, zero, places)
    if trend.role or trend.slot is None:
        return Series(x[shown], y[shown], style, dotted=True), []
    if not trend.x.size:
        return Series(x[shown], y[shown], style, glyph(trend.slot), dotted=True), []
    style, tip = f"{style} bold", glyph(trend.slot)
    signs = dict.fromkeys(np.flatnonzero(shown & cut).tolist(), "×")
    if trend.selected:
        for index in np.flatnonzero(shown & (places == cursor)).tolist():
            signs[index] = "⊗" if cut[index] else "○"
    if trend.best is not None and shown.all():
        signs.setdefault(trend.best, tip)
        tip = "•"
    tip = tip if len(x) <= _MOST_MARKS else ""
    marks = [Series(x[[i]], y[[i]], style, sign, marked=True) for i, sign in signs.items()]
    return Series(x[shown], y[shown], style, tip, selected=trend.selected, marked=True), marks


def _notes(chart: TrendChart, room: int, named: bool) -> Line:
    """The last are the first to go on a narrow screen."""
    notes = []
    if any(trend.cut.any() for trend in chart.trends):
        notes.append(Span(f"× {CUT_SHORT if room > 40 else 'cut short'}", "warn"))
    if chart.upward.log:
        notes.append(Span("log-log" if chart.across.log else "log scale", "accent"))
    if theory := dict.fromkeys(trend.label for trend in chart.trends if trend.role):
        notes.append(Span(f"dotted: {'theory' if named else ', '.join(theory)}", "muted"))
    if chart.note:
        notes.append(Span(chart.note, "muted"))
    return notes[:1] + [note._replace(text=f"  {note.text}") for note in notes[1:]]
