"""How the samples to halt are spread over the runs."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.halting import Runs
from bandit_tui.present.numbers import compact
from bandit_tui.views.charts.axes import Axis, across
from bandit_tui.views.charts.ruler import ruler
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.text import Line, Span, cells, fit, rule, walls
from bandit_tui.views.themes import glyph, ink
from bandit_tui.views.view import VisibleAgent


class Spread(NamedTuple):
    """A method's finished runs, and the samples that any method needs, if that is known."""

    method: VisibleAgent
    runs: Runs | None
    lower_bound: float = math.nan


def spread_chart(spreads: list[Spread], width: int, room: int) -> list[Line]:
    """Samples on a log scale: percentiles, mean and bounds, under a histogram if it fits."""
    tall = min(10, max(0, room // max(1, len(spreads)) - 1))
    start = min(width // 3, 2 + max((cells(s.method.name()) for s in spreads), default=0))
    inner = max(1, width - start - 3)
    axis = _samples_axis(spreads, inner)
    rows: list[Line] = []
    for method, runs, lower_bound in spreads:
        name = fit([Span(" "), *method.name()], start)
        if runs:
            for line in _histogram(runs, method.slot, axis, inner, tall):
                rows.append([Span(" " * start), *line])
            rows.append(name + _box_plot(runs, lower_bound, method.slot, axis, inner))
        else:
            rows += [[]] * tall + [name]
    title = [Span("Samples to halt", "bold", RunAction("metric"))]
    return [
        rule(width, "╭╮", title, [Span(_legend(spreads), "muted")]),
        *walls(rows, width, len(rows)),
        ruler(axis, start + 1, inner, width, " log scale "),
    ]


def _legend(spreads: list[Spread]) -> str:
    legend = "━ half of the runs  ─ 90%  ] its bound"
    lower_bound = next((spread.lower_bound for spread in spreads if spread.runs), math.nan)
    if math.isfinite(lower_bound):
        return f"[ lower bound {compact(lower_bound)}  {legend}"
    return legend


def _samples_axis(spreads: list[Spread], width: int) -> Axis:
    """From one power of ten to another, around every mark."""
    marks: list[float] = []
    for _, runs, lower_bound in spreads:
        if runs:
            marks += [runs.bound.mean(), lower_bound, *runs.percentiles]
    marks = [max(mark, 1) for mark in marks if math.isfinite(mark)] or [1]
    low, high = math.floor(math.log10(min(marks))), math.floor(math.log10(max(marks))) + 1
    return across(10**low, 10**high, width, log=True)


def _histogram(runs: Runs, slot: int, axis: Axis, width: int, rows: int) -> list[Line]:
    if not rows:
        return []
    places = axis.place(np.maximum(runs.samples[:20_000], 1))
    counts, _ = np.histogram(places, width, (0, 1))
    eighths = np.ceil(counts / max(counts.max(), 1) * (8 * rows - 2)).astype(int)
    lines = []
    for row in reversed(range(rows)):
        levels = np.clip(eighths - 8 * row, 0, 8)
        lines.append([Span("".join(" ▁▂▃▄▅▆▇█"[n] for n in levels), ink(slot, faded=True))])
    return lines


def _box_plot(runs: Runs, lower_bound: float, slot: int, axis: Axis, width: int) -> Line:
    def column(samples: float) -> int:
        return min(width - 1, int(float(axis.place(max(samples, 1))) * (width - 0.01)))

    track = [Span(" ")] * width
    p5, p25, p75, p95 = map(column, runs.percentiles)
    track[p5 : p95 + 1] = [Span("─", ink(slot))] * (p95 + 1 - p5)
    track[p25 : p75 + 1] = [Span("━", ink(slot))] * (p75 + 1 - p25)
    for samples, sign in (
        (lower_bound, Span("[", "muted")),
        (runs.bound.mean(), Span("]", "muted")),
        (runs.mean_samples.mean, Span(glyph(slot), ink(slot))),
    ):
        if math.isfinite(samples):
            track[column(samples)] = sign
    return track
