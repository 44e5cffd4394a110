"""How the samples to halt are spread over the runs."""

from collections.abc import Sequence

import numpy as np

from bandit_tui.present.charts import Distribution, Sampled
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.axes import Axis, across, ruler
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, cells, fit, rule, walls
from bandit_tui.render.terminal.themes import glyph, ink
from bandit_tui.render.terminal.tracks import ridge
from bandit_tui.views.view import VisibleAgent


def spread_chart(
    chart: Distribution, methods: Sequence[VisibleAgent], width: int, room: int
) -> list[Line]:
    """Percentiles, mean and bounds, under a histogram if it fits."""
    tall = min(10, max(0, room // max(1, len(methods)) - 1))
    start = min(width // 3, 2 + max((cells(method.name()) for method in methods), default=0))
    inner = max(1, width - start - 3)
    axis = across(chart.across.low, chart.across.high, inner, log=True)
    by_slot = {row.slot: row for row in chart.rows}
    lines: list[Line] = []
    for method in methods:
        name = fit([Span(" "), *method.name()], start)
        if row := by_slot.get(method.slot):
            lines += [[Span(" " * start), *line] for line in _histogram(row, axis, inner, tall)]
            lines.append(name + _box_plot(row, axis, inner))
        else:
            lines += [[]] * tall + [name]
    legend = "━ half of the runs  ─ 90%  ] its bound"
    if chart.rows and "lower_bound" in chart.rows[0].marks:
        legend = f"[ lower bound {compact(chart.rows[0].marks['lower_bound'])}  {legend}"
    title = [Span(chart.title, "bold", RunAction("metric"))]
    return [
        rule(width, "╭╮", title, [Span(legend, "muted")]),
        *walls(lines, width, len(lines)),
        ruler(axis, start + 1, inner, width, " log scale "),
    ]


def _histogram(row: Sampled, axis: Axis, width: int, height: int) -> list[Line]:
    if not height:
        return []
    counts, _ = np.histogram(axis.place(row.values), width, (0, 1))
    return [[Span(text, ink(row.slot, faded=True))] for text in ridge(counts, height)]


def _box_plot(row: Sampled, axis: Axis, width: int) -> Line:
    at = {
        name: min(width - 1, int(float(axis.place(max(samples, 1))) * (width - 0.01)))
        for name, samples in row.marks.items()
    }
    track, colour = [Span(" ")] * width, ink(row.slot)
    for low, high, sign in ((at["q05"], at["q95"], "─"), (at["q25"], at["q75"], "━")):
        track[low : high + 1] = [Span(sign, colour)] * (high + 1 - low)
    signs = {"lower_bound": Span("[", "muted"), "bound": Span("]", "muted")}
    for name, span in (signs | {"mean": Span(glyph(row.slot), colour)}).items():
        if name in at:
            track[at[name]] = span
    return track
