"""Trends as lines in a frame: measurements solid, theory dotted, each named at its end."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.trends import CUT_SHORT, Trend, heights, log_across, log_upward
from bandit_tui.present.numbers import compact
from bandit_tui.views.charts.axes import Axis, across, upward, upward_log
from bandit_tui.views.charts.chart import GUTTER, Look, Panel, Series, charts, plot_width
from bandit_tui.views.charts.framed import name_room
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.labels import shortened
from bandit_tui.views.sweep.curves import log_axis
from bandit_tui.views.text import Line, Span, fit
from bandit_tui.views.themes import glyph, ink

CUT_MARK = "×"
_MOST_MARKS = 40
_MOST_TICKS = 12
_MOST_KEYS = 4


class TrendChart(NamedTuple):
    title: str
    # The name of the horizontal axis.
    name: str
    trends: Sequence[Trend]
    note: str = ""
    percent: bool = False
    # Left out, the vertical axis is a log axis if the values call for one.
    log: bool | None = None
    # Values on the horizontal axis: the cursor's, and the last that is uncovered.
    cursor: float | None = None
    upto: float | None = None

    def draw(self, width: int, height: int, look: Look) -> list[Line]:
        keys = min(_MOST_KEYS, max(0, height - 12))
        return self._thinned(self._name_room(width), keys)._draw(width, height, keys, look)

    def _thinned(self, room: int, keys: int) -> "TrendChart":
        """If the key cannot name all the theory, the selected agent's stays, as far as it can."""
        if not keys or len(self._names(room)[1]) <= keys:
            return self
        slots = {None, *(trend.slot for trend in self.trends if trend.selected)}
        kept = [trend for trend in self.trends if not trend.theory]
        for trend in self.trends:
            if trend.theory and (trend.slot in slots or slots == {None}):
                _, key = self._replace(trends=[*kept, trend])._names(room)
                if len(key) <= keys:
                    kept.append(trend)
        return self._replace(trends=kept)

    def _draw(self, width: int, height: int, keys: int, look: Look) -> list[Line]:
        room = self._name_room(width)
        axis, zero = self._horizontal(plot_width(width) - room)
        names, key = self._names(room)
        key = [fit(line, width) for line in key[:keys]]
        rows = max(1, height - 2 - len(key))
        vertical = self._vertical(rows)
        lines: list[Series] = []
        marks: list[Series] = []
        for trend, name in zip(self.trends, names, strict=True):
            line, own_marks = self._series(trend, axis, zero, vertical.log)
            lines.append(line._replace(name=name.removesuffix(" …")))
            marks += own_marks
        note = self._notes(axis, vertical, width)
        panel = Panel(self.title, lines + marks, vertical, rows, note, RunAction("metric"))
        # A longer name would cover the first tick, and the title has it too.
        name = self.name if len(self.name) < GUTTER - 1 else ""
        return charts([panel], axis, width, look, name=name, name_room=room) + key

    def _names(self, room: int) -> tuple[list[str], list[Line]]:
        """For the lines' ends. Theory whose label is too long gets a number, and a line of key."""
        labels = tuple(trend.label for trend in self.trends)
        names = list(shortened(labels, max(room - 1, 1)))
        numbers: dict[str, str] = {}
        for place, trend in enumerate(self.trends):
            if trend.theory and names[place] != trend.label:
                names[place] = numbers.setdefault(trend.label, f"[{len(numbers) + 1}]")
        return names, [[Span(f" {number} {label}", "muted")] for label, number in numbers.items()]

    def _name_room(self, width: int) -> int:
        most = name_room(sum(not trend.theory for trend in self.trends), width)
        longest = max((len(trend.label) for trend in self.trends), default=0)
        return min(longest + 2, max(most, width // 4)) if most else 0

    def _horizontal(self, width: int) -> tuple[Axis, float]:
        """The axis, and the place on it that stands for zero."""
        values = np.unique(np.concatenate([[], *(trend.x for trend in self.trends)]))
        if not values.size:
            return Axis(0, 1), 0
        if log_across(values):
            return log_axis(values.tolist(), width)
        pad = 0.03 * float(np.ptp(values)) or 1.0
        axis = across(float(values[0]) - pad, float(values[-1]) + pad, width)
        if len(values) <= _MOST_TICKS:
            axis = axis._replace(ticks=tuple((value, compact(value)) for value in values.tolist()))
        return axis, 0

    def _vertical(self, rows: int) -> Axis:
        values = heights(self.trends)
        if not values.size:
            return Axis(0, 1)
        log = self.log
        if log is None:
            log = log_upward(self.trends) and not self.percent
        if log and values.max() > 0:
            return upward_log(float(values[values > 0].min()), float(values.max()), rows)
        return upward(float(values.min()), float(values.max()), rows, self.percent)

    def _series(
        self, trend: Trend, axis: Axis, zero: float, log: bool
    ) -> tuple[Series, list[Series]]:
        """Its line, and the marks on it for the cursor and for points that were cut short."""
        style = "muted" if trend.slot is None else ink(trend.slot)
        places = trend.x
        if not places.size:
            places = np.array([axis.low, axis.high])
        y, cut = np.resize(trend.y, len(places)), np.resize(trend.cut, len(places))
        shown = np.isfinite(y)
        if log:
            shown &= y > 0
        if self.upto is not None and trend.x.size:
            shown &= places <= self.upto
        x = np.where(places == 0, zero, places)
        if trend.theory or trend.slot is None:
            return Series(x[shown], y[shown], style, dotted=True), []
        style += " bold"
        tip = glyph(trend.slot) if 0 < len(trend.x) <= _MOST_MARKS else ""
        line = Series(x[shown], y[shown], style, tip, selected=trend.selected, marked=True)
        signs = dict.fromkeys(np.flatnonzero(shown & cut).tolist(), CUT_MARK)
        if trend.selected and trend.x.size:
            for index in np.flatnonzero(shown & (places == self.cursor)).tolist():
                signs[index] = "⊗" if cut[index] else "○"
        marks = [Series(x[[i]], y[[i]], style, sign, marked=True) for i, sign in signs.items()]
        return line, marks

    def _notes(self, horizontal: Axis, vertical: Axis, width: int) -> Line:
        """The last are the first to go on a narrow screen."""
        notes = []
        if any(trend.cut.any() for trend in self.trends):
            words = CUT_SHORT if width - len(self.title) > 40 else "cut short"
            notes.append(Span(f"{CUT_MARK} {words}", "warn"))
        if vertical.log:
            notes.append(Span("log-log" if horizontal.log else "log scale", "accent"))
        if any(trend.theory for trend in self.trends):
            notes.append(Span("dotted: theory", "muted"))
        if self.note:
            notes.append(Span(self.note, "muted"))
        return notes[:1] + [note._replace(text=f"  {note.text}") for note in notes[1:]]
