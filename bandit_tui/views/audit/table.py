"""The audit: what each method promises, beside how its runs went."""

import math
from collections.abc import Callable

from typing_extensions import TypeVar

from bandit_tui import data
from bandit_tui.experiments.halting import Halting, RunResults, Runs, S, U
from bandit_tui.experiments.kind import A, P
from bandit_tui.pac.why import capital
from bandit_tui.present.numbers import compact, fixed
from bandit_tui.render.terminal.text import Line, Span, wrap
from bandit_tui.render.terminal.themes import glyph, ink
from bandit_tui.views.leaderboard import Leaderboard, Row
from bandit_tui.views.view import ViewContext, VisibleAgent

H = TypeVar("H", bound=Halting)

_STYLES = {
    "proven": "good",
    "exact": "good",
    "heuristic": "warn",
    data.words.SIMULATED: "warn",
    "none": "muted",
}


def audit_board(
    context: ViewContext[H, P, A, RunResults[U, S]],
    wide: bool,
    spends_budget: Callable[[A], bool] | None = None,
) -> Leaderboard:
    """`spends_budget` picks out methods that have a guarantee and yet never aim to halt."""
    kind, problem = context.experiment.kind, context.experiment.problem
    rows = []
    for item in context.visible():
        runs = item.record.finished if item.record else None
        if not runs:
            rows.append(Row(item, [item.name(), item.waiting()]))
            continue
        guarantee = data.words.shown_guarantee(
            context.experiment, kind.guarantee(problem, item.agent)
        )
        # Being stopped says nothing against a method that never aims to halt.
        aims_to_halt = guarantee != "none" and not (spends_budget and spends_budget(item.agent))
        cut_short = aims_to_halt and runs.stopped > 0
        rows.append(Row(item, [item.name(), *_cells(runs, guarantee, cut_short, kind.delta, wide)]))
    failed = f"failed (δ {compact(100 * kind.delta)}%)" if wide else "failed"
    header = ["method", "guarantee", "samples", "90% of runs", "bound", "halted", failed]
    header.append("rate (95% CI)" if wide else "")
    return Leaderboard(header, rows, "<<>>>>>>", shed=(3, 5, 4))


def _cells(runs: Runs, guarantee: str, cut_short: bool, delta: float, wide: bool) -> list[Line]:
    if guarantee == "exact":
        return [guarantee_cell(guarantee)]
    bound = runs.bound.mean()
    return [
        [Span("stopped", "warn")] if cut_short and not wide else guarantee_cell(guarantee),
        samples_cell(runs, cut_short),
        _spread_cell(runs),
        [Span(compact(bound) if math.isfinite(bound) else "–", "muted")],
        _halted_cell(runs, cut_short),
        _failed_cell(runs, guarantee, delta),
        _rate_cell(runs) if wide else [],
    ]


def guarantee_cell(guarantee: str) -> Line:
    return [Span(guarantee, _STYLES[guarantee])]


def samples_cell(runs: Runs, cut_short: bool = False) -> Line:
    mean = runs.mean_samples.mean
    text = fixed(mean, 0) if mean < 1e7 else compact(mean)
    return [Span(f"≥{text}" if cut_short else text, "bold")]


def _spread_cell(runs: Runs) -> Line:
    low, high = compact(runs.percentiles.p5), compact(runs.percentiles.p95)
    return [Span(low if low == high else f"{low}–{high}", "muted")]


def _halted_cell(runs: Runs, cut_short: bool) -> Line:
    halted = len(runs) - runs.stopped
    if cut_short:
        return [Span(f"{halted}/{len(runs)}", "warn")]
    return [Span(f"{halted}/{len(runs)}" if halted else "–", "muted")]


def _failed_cell(runs: Runs, guarantee: str, delta: float) -> Line:
    failed, total, low, _ = runs.failures
    broken = low > delta and guarantee != "none"
    return [Span(f"{failed} of {total}", "bad bold" if broken else "")]


def _rate_cell(runs: Runs) -> Line:
    """The exact 95% interval for the chance that a run fails."""
    _, _, low, high = runs.failures
    return [Span(f"{100 * low:.3g}% to {100 * high:.3g}%", "muted")]


def remark_lines(context: ViewContext[H, P, A, RunResults[U, S]], width: int) -> list[Line]:
    """Each remark once, after the marks of its methods. Those on the selected one come first."""
    kind, problem = context.experiment.kind, context.experiment.problem
    about: dict[str, list[VisibleAgent]] = {}
    for item in context.visible():
        if item.record and item.record.finished:
            for remark in kind.remarks(problem, item.agent, item.record.finished):
                about.setdefault(remark, []).append(item)
    lines = []
    for remark in sorted(about, key=lambda text: not any(item.selected for item in about[text])):
        marks = [Span(glyph(item.slot), ink(item.slot)) for item in about[remark][:8]]
        indent = [Span(" " * len(marks))]
        for row, text in enumerate(wrap(f"{capital(remark)}.", width - 3 - len(marks), "warn")):
            lead = marks if row == 0 else indent
            lines.append([Span(" "), *lead, Span(" "), *text])
    return lines
