"""Each arm's count, mean and interval, on one axis."""

import math

import numpy as np

from bandit_tui.data import ArmReading, DataVerdict
from bandit_tui.present.numbers import fixed, places
from bandit_tui.render.terminal.axes import Axis, across, ruler
from bandit_tui.render.terminal.table import table
from bandit_tui.render.terminal.text import Line, Span, cells, fit, walls
from bandit_tui.render.terminal.tracks import Track, visible_arms


class ArmChart:
    """At most `room` lines of arms between a line of titles and the axis."""

    def __init__(self, verdict: DataVerdict, width: int, room: int) -> None:
        self.verdict, self.width = verdict, width
        means = np.array([arm.mean for arm in verdict.arms])
        if verdict.better == "lower":
            means = -means
        fitting = room if len(means) <= room else max(1, room - 1)
        self.arms = [verdict.arms[index] for index in visible_arms(means, fitting)]
        self.spaced = room > 2 * len(means)
        # Rates are drawn in percent.
        self.scale, self.unit = (100, "%") if verdict.is_rate else (1, "")
        # An arm with a row or two would squeeze all the others into one cell.
        most = max(arm.n for arm in self.arms)
        solid = [arm for arm in self.arms if not arm.thin and arm.n * 100 >= most] or self.arms
        ends = [end for arm in solid for end in (arm.low, arm.mean, arm.high) if math.isfinite(end)]
        self.low, self.high = self.scale * min(ends), self.scale * max(ends)
        self.decimals = places((self.high - self.low) / 3, 2)
        if largest := self.scale * max(abs(arm.mean) for arm in solid):
            # Wide intervals must not round a mean of 2.6 to 3.
            self.decimals = max(self.decimals, min(places(largest, 3), self.decimals + 2))

    def lines(self) -> list[Line]:
        titles = [[Span(title, "muted")] for title in ("arm", "samples", "mean", "interval")]
        rows = [titles, *map(self._figures, self.arms)]
        header, *figures = table(rows, min(56, self.width * 3 // 5), "<>>>", shed=(3, 1))
        start = cells(header) + 3
        length = max(1, self.width - start - 3)
        axis = self._axis(length)
        lines = [[Span(" "), *header]]
        for arm, row in zip(self.arms, figures, strict=True):
            if self.spaced:
                lines.append([])
            lines.append([*fit([Span(" "), *row], start), *self._track(arm, axis, length)])
        if left_out := len(self.verdict.arms) - len(self.arms):
            lines.append([Span(f" and {left_out:,} more, with worse means", "muted")])
        if self.spaced:
            lines.append([])
        return [
            *walls(lines, self.width, len(lines)),
            ruler(axis, start + 1, length, self.width, ""),
        ]

    def _axis(self, length: int) -> Axis:
        margin = (self.high - self.low) / 20 or abs(self.high) / 10 or 1.0
        axis = across(self.low - margin, self.high + margin, length)
        return axis._replace(ticks=tuple((at, text + self.unit) for at, text in axis.ticks))

    def _number(self, value: float) -> str:
        return fixed(self.scale * value, self.decimals) + self.unit

    def _leads(self, arm: ArmReading) -> bool:
        verdict = self.verdict
        return arm.name == verdict.leader and not (verdict.tied or verdict.doubts)

    def _figures(self, arm: ArmReading) -> list[Line]:
        weight = "bold" if self._leads(arm) else ""
        interval = "unknown"
        if math.isfinite(arm.high - arm.low):
            interval = f"{self._number(arm.low)} to {self._number(arm.high)}"
        texts = (arm.name, f"{arm.n:,}", self._number(arm.mean))
        return [*([Span(text, weight)] for text in texts), [Span(interval, "muted")]]

    def _track(self, arm: ArmReading, axis: Axis, length: int) -> Line:
        style = "muted" if arm.beaten else "text bold"
        if self.verdict.doubts:
            style = "text"
        elif self._leads(arm):
            style = "good bold" if self.verdict.decided else "accent bold"
        track, mean = Track(axis, length), self.scale * arm.mean
        track.stretch(self.scale * arm.low, self.scale * arm.high, style)
        if axis.holds(mean, mean):
            track.put(mean, "●", style)
        else:
            track.put(mean, "◀" if mean < axis.low else "▶", style)
        return track.line()
