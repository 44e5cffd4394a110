"""Reward, optimal pulls and regret against the step."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.theory import lai_robbins
from bandit_tui.experiments.chart_order import (
    COMPARE_ARMS,
    COMPARE_CHARTS,
    COMPARE_REGRET,
    COMPARE_SPREAD,
)
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves, Metric
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.terms import chart_title
from bandit_tui.experiments.view_settings import ViewSettings
from bandit_tui.figures.arm_results import draw_arm_results
from bandit_tui.figures.curves import BINS, AgentCurve, draw_curves
from bandit_tui.figures.on_screen import OnScreen
from bandit_tui.figures.page import (
    Keys,
    Page,
    charts,
    drawn_points,
    legend,
    plain,
    runs_key,
    selected_point,
    slot_of,
)
from bandit_tui.figures.spread import draw_spread
from bandit_tui.present.framing import Trace, Window, pooled, step_window

CompareResults = Results[Compare, Bandit, Agent, Curves]


def draw(page: Page, results: CompareResults, screen: OnScreen[Curves]) -> None:
    kind, settings = results.experiment.kind, screen.settings
    if settings.chart % COMPARE_CHARTS == COMPARE_SPREAD:
        draw_spread(page, results)
        return
    if settings.chart % COMPARE_CHARTS == COMPARE_ARMS:
        draw_arm_results(page, results)
        return
    window, metrics = step_window(settings, kind.steps), _metrics(settings)
    references: Keys = []
    rate = lai_robbins(results.experiment.problem, kind.seed)
    for metric, axes in zip(metrics, charts(page, len(metrics)), strict=True):
        curves = _curves(results, settings, metric, window)
        in_sight = _in_sight(metric, curves, window, rate)
        per_step, framing = metric != "regret", screen.settings_for(metric)
        keys = draw_curves(
            axes,
            curves,
            chart_title(metric, results.experiment.problem),
            window,
            framing,
            per_step,
            in_sight,
        )
        if metric == "optimal":
            axes.yaxis.set_major_formatter(PercentFormatter(1))
        if metric == "regret" and rate > 0 and not settings.differences:
            references.append(_lai_robbins(axes, rate, window))
        axes.label_outer()
    legend(page, keys + references + runs_key(page, kind.runs))


def _metrics(settings: ViewSettings) -> list[Metric]:
    chart, zoom = settings.chart % COMPARE_CHARTS, settings.zoom % 3
    first: Metric = "regret" if chart == COMPARE_REGRET else "reward"
    if zoom == 1:
        return [first]
    if zoom == 2:
        return ["optimal"]
    return ["regret", "optimal"] if chart == COMPARE_REGRET else ["reward", "optimal", "regret"]


def _curves(
    results: CompareResults, settings: ViewSettings, metric: Metric, window: Window
) -> list[AgentCurve]:
    experiment, curves = results.experiment, []
    for index in drawn_points(experiment):
        record, label = results.records[index], experiment.points[index].label
        band = record.band(metric, pooled(record.steps, window, BINS))
        trace = Trace(record.steps, record.mean(metric), band)
        selected = index == selected_point(experiment, settings)
        curves.append(AgentCurve(label, slot_of(experiment, index), selected, trace))
    return curves


def _in_sight(metric: Metric, curves: list[AgentCurve], window: Window, rate: float) -> list[float]:
    if metric == "reward":
        return []
    if metric == "optimal":
        return [0, 1]
    highest = max(np.interp(window.last, curve.trace.x, curve.trace.y) for curve in curves)
    limit = rate * np.log(window.last)
    # A rate far above every curve would flatten them.
    return [0, limit] if limit <= 4 * highest else [0]


def _lai_robbins(axes: Axes, rate: float, window: Window) -> tuple[Line2D, str]:
    """It bounds regret only in the limit, so curves may well lie under it."""
    x = np.geomspace(max(1, window.first), window.last, 200)
    (drawn,) = axes.plot(x, rate * np.log(x), ":", color="0.3")
    words = f"Lai-Robbins rate, {plain(float(f'{rate:.3g}'))} ln t (asymptotic)"
    if rate * np.log(window.last) > axes.get_ylim()[1]:
        words += ", which ends above the chart"
    return drawn, words
