"""Each agent's runs as a histogram of total regret, all on one axis."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.compare.spread import Spread, ending_steps, share_of_runs
from bandit_tui.present.numbers import compact, count
from bandit_tui.views.charts.arms import Track
from bandit_tui.views.charts.axes import Axis, across
from bandit_tui.views.charts.ruler import ruler
from bandit_tui.views.clicks import RunAction
from bandit_tui.views.compare.stepped import BanditContext, VisibleBanditAgent
from bandit_tui.views.ridge import ridge
from bandit_tui.views.text import Line, Span, block, cells, rule, spread, walls, window
from bandit_tui.views.themes import ink


class _Totals(NamedTuple):
    """The runs' total regret after `step` steps."""

    step: int
    spread: Spread
    summary: dict[str, float]
    mean: float


@lru_cache(maxsize=64)
def _totals(record: Curves, checkpoint: int) -> _Totals:
    """All runs at the last step. Before it, those whose totals are kept one by one."""
    step = int(record.timeline.checkpoints[checkpoint])
    if record.endings and step == record.timeline.steps:
        runs, mean = record.endings.spread, record.score(step).regret.mean
    else:
        runs = Spread.of(record.by_run[checkpoint, 1].astype(float))
        mean = float(runs.regret.mean())
    return _Totals(step, runs, runs.summary(), mean)


def _totals_at(item: VisibleBanditAgent, step: int) -> _Totals | None:
    if not (item.record and len(item.record.by_run)):
        return None
    passed = int(item.record.timeline.checkpoints.searchsorted(step, "right"))
    return _totals(item.record, min(max(passed, 1), len(item.record.by_run)) - 1)


def spread_chart(context: BanditContext, step: int, width: int, height: int) -> list[Line]:
    """As of the last checkpoint before `step`, on an axis that suits the end."""
    items, steps, inner = context.visible(), context.experiment.kind.steps, max(1, width - 4)
    axis = _axis([end for item in items if (end := _totals_at(item, steps))], inner)
    legend = _legend(steps, inner) if height >= 3 * len(items) + 4 else []
    if context.experiment.problem.context_size:
        # No arm is the wrong one in every context, so only the marks need explaining.
        legend = legend[:1]
    room = height - 2 - len(legend)
    cursor = next((index for index, item in enumerate(items) if item.selected), 0)
    shown = [items[index] for index in window(len(items), max(1, room // 2), cursor)]
    lines: list[Line] = []
    note: Line = []
    for item in shown:
        # The last also takes the rows that are left over, and so stands on the axis.
        rows = room - len(lines) if item is shown[-1] else room // len(shown)
        if totals := _totals_at(item, step):
            lines += _agent(item, totals, axis, inner, rows)
            if item.selected or not note:
                words = f"{count(totals.spread.runs, 'run')}, after {count(totals.step, 'step')}"
                note = [Span(words, "muted")]
        else:
            lines += block([[*item.name(), Span(" "), *item.waiting()]], inner, rows)
    title = [Span("Total regret, run by run", "bold", RunAction("metric"))]
    body = [[Span(" "), *line] for line in legend + lines]
    foot = ruler(axis, 2, inner, width, "")
    return [rule(width, "╭╮", title, note), *walls(body, width, height - 2), foot][: max(0, height)]


def _axis(ends: list[_Totals], width: int) -> Axis:
    """A few very bad runs must not squeeze all the others into a corner."""
    reach = [min(end.summary["worst"], 1.3 * end.summary["q95"] or np.inf) for end in ends]
    high = max([*reach, *(end.mean for end in ends)], default=0.0)
    return across(0.0, 1.02 * high or 1.0, width)


def _legend(steps: int, width: int) -> list[Line]:
    marks = "├ 5% to 95% ┤  ━ middle half  ┃ median  ○ mean  × worst (› if off the axis)"
    if width < len(marks):
        marks = "├ 5–95% ┤ ━ 25–75% ┃ median ○ mean ×› worst"
    wrong = f"A run ends on the arm that it pulls most in its last {ending_steps(steps):,} steps."
    if width < len(wrong):
        wrong = f"Ends on: most pulled in the last {ending_steps(steps):,} steps."
    return [[Span(marks, "muted")], [Span(wrong, "muted")]]


def _agent(
    item: VisibleBanditAgent, totals: _Totals, axis: Axis, width: int, rows: int
) -> list[Line]:
    runs, colour = totals.spread, ink(item.slot)
    counts, _ = np.histogram(runs.regret, width, (axis.low, axis.high), weights=runs.weight)
    bars = [[Span(row, colour)] for row in ridge(counts, max(0, rows - 2))]
    return [_heading(item, totals, width), *bars, _box(totals, axis, width, colour)][:rows]


def _heading(item: VisibleBanditAgent, totals: _Totals, width: int) -> Line:
    median, worst = compact(totals.summary["q50"]), compact(totals.summary["worst"])
    figures = [Span(f"  median {median}, mean {compact(totals.mean)}, worst {worst}", "muted")]
    name = item.name()
    if not (item.record and item.record.endings and item.record.endings.ends_wrong):
        return name + figures
    words = " end on a wrong arm" if width > 70 else " end wrong"
    wrong = [Span(f" {share_of_runs(item.record.endings.ends_wrong.mean)}", "bold"), Span(words)]
    if cells(name + figures + wrong) > width:
        figures = []
    return spread(name + figures, wrong, width)


def _box(totals: _Totals, axis: Axis, width: int, colour: str) -> Line:
    track, at = Track(axis, width), totals.summary
    track.stretch(at["q05"], at["q95"], colour)
    for column in range(track.column(at["q25"]), track.column(at["q75"]) + 1):
        track.cells[column] = Span("━", colour)
    track.put(at["worst"], "×" if at["worst"] <= axis.high else "›", "bad bold")
    track.put(totals.mean, "○", "bold")
    track.put(at["q50"], "┃", "bold")
    return track.line()
