"""Each agent's runs as a histogram of total regret, all on one axis."""

import numpy as np

from bandit_tui.experiments.compare.spread import ending_steps
from bandit_tui.present.charts import Distribution, Sampled
from bandit_tui.present.numbers import compact
from bandit_tui.render.terminal.axes import Axis, across, ruler
from bandit_tui.render.terminal.clicks import RunAction
from bandit_tui.render.terminal.text import Line, Span, block, cells, rule, spread, walls, window
from bandit_tui.render.terminal.themes import ink
from bandit_tui.render.terminal.tracks import Track, ridge
from bandit_tui.views.compare.stepped import BanditContext, VisibleBanditAgent


def spread_chart(
    chart: Distribution, context: BanditContext, width: int, height: int
) -> list[Line]:
    items, steps, inner = context.visible(), context.experiment.kind.steps, max(1, width - 4)
    axis = across(chart.across.low, chart.across.high, inner)
    by_slot = {row.slot: row for row in chart.rows}
    legend = _legend(steps, inner) if height >= 3 * len(items) + 4 else []
    if context.experiment.problem.context_size:
        # No arm is the wrong one in every context, so only the marks need explaining.
        legend = legend[:1]
    room = height - 2 - len(legend)
    cursor = next((index for index, item in enumerate(items) if item.selected), 0)
    shown = [items[index] for index in window(len(items), max(1, room // 2), cursor)]
    lines: list[Line] = []
    note = [Span(chart.note, "muted")] if chart.note else []
    for item in shown:
        # The last also takes the rows that are left over, and so stands on the axis.
        rows = room - len(lines) if item is shown[-1] else room // len(shown)
        if item.slot in by_slot:
            lines += _agent(item, by_slot[item.slot], axis, inner, rows)
        else:
            lines += block([[*item.name(), Span(" "), *item.waiting()]], inner, rows)
    title = [Span(chart.title, "bold", RunAction("metric"))]
    body = [[Span(" "), *line] for line in legend + lines]
    foot = ruler(axis, 2, inner, width, "")
    return [rule(width, "╭╮", title, note), *walls(body, width, height - 2), foot][: max(0, height)]


def _legend(steps: int, width: int) -> list[Line]:
    marks = "├ 5% to 95% ┤  ━ middle half  ┃ median  ○ mean  × worst (› if off the axis)"
    if width < len(marks):
        marks = "├ 5–95% ┤ ━ 25–75% ┃ median ○ mean ×› worst"
    wrong = f"A run ends on the arm that it pulls most in its last {ending_steps(steps):,} steps."
    if width < len(wrong):
        wrong = f"Ends on: most pulled in the last {ending_steps(steps):,} steps."
    return [[Span(marks, "muted")], [Span(wrong, "muted")]]


def _agent(item: VisibleBanditAgent, row: Sampled, axis: Axis, width: int, rows: int) -> list[Line]:
    colour = ink(row.slot)
    counts, _ = np.histogram(row.values, width, (axis.low, axis.high), weights=row.weights)
    bars = [[Span(text, colour)] for text in ridge(counts, max(0, rows - 2))]
    return [_heading(item.name(), row, width), *bars, _box(row, axis, width, colour)][:rows]


def _heading(name: Line, row: Sampled, width: int) -> Line:
    median, mean, worst = (compact(row.marks[key]) for key in ("q50", "mean", "worst"))
    figures = [Span(f"  median {median}, mean {mean}, worst {worst}", "muted")]
    if not row.remarks:
        return name + figures
    share, _, words = row.remarks[0].partition(" ")
    wrong = [Span(f" {share}", "bold"), Span(f" {words}" if width > 70 else " end wrong")]
    if cells(name + figures + wrong) > width:
        figures = []
    return spread(name + figures, wrong, width)


def _box(row: Sampled, axis: Axis, width: int, colour: str) -> Line:
    track, at = Track(axis, width), row.marks
    track.stretch(at["q05"], at["q95"], colour)
    for column in range(track.column(at["q25"]), track.column(at["q75"]) + 1):
        track.cells[column] = Span("━", colour)
    track.put(at["worst"], "×" if at["worst"] <= axis.high else "›", "bad bold")
    track.put(at["mean"], "○", "bold")
    track.put(at["q50"], "┃", "bold")
    return track.line()
