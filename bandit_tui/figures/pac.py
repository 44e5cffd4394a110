"""Best-arm methods: one run's intervals, the samples to halt, and how those grow."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bandit_tui import data
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.experiments.chart_order import PAC_CHARTS, PAC_SAMPLES, PAC_SCALING
from bandit_tui.experiments.experiment import Point
from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.experiments.pac.record import PacFrame, PacRecord
from bandit_tui.experiments.pac.scaling import RUNS, VARIABLES, Variable, neighbours, scaling_trend
from bandit_tui.experiments.results import Results
from bandit_tui.experiments.terms import terms_for
from bandit_tui.experiments.trends import heights
from bandit_tui.figures.on_screen import OnScreen
from bandit_tui.figures.page import (
    Page,
    charts,
    colour,
    counted,
    drawn_points,
    legend,
    mark,
    panel_legend,
    panels,
    selected_point,
    slot_of,
    wrapped,
)
from bandit_tui.figures.samples import MethodRuns, draw_samples, samples_height
from bandit_tui.figures.trends import draw_trends
from bandit_tui.pac.method import Method

PacResults = Results[Pac, Bandit, Method, PacRecord]

_MOST_ARMS = 20
_NAMES = {"epsilon": "ε", "delta": "δ", "arms": "Arms"}


def draw(page: Page, results: PacResults, screen: OnScreen[PacRecord]) -> None:
    experiment = results.experiment
    chart = screen.settings.chart % PAC_CHARTS
    if chart >= PAC_SCALING:
        _scaling(page, results, screen, VARIABLES[chart - PAC_SCALING])
        return
    height = samples_height(len(drawn_points(experiment)))
    if chart == PAC_SAMPLES:
        _samples(panels(page, [height])[0], results)
        return
    arms = min(experiment.problem.size, _MOST_ARMS)
    top, bottom = panels(page, [1.1 + 0.16 * arms, height])
    index = selected_point(experiment, screen.settings)
    point = experiment.points[index]
    run, record = screen.open_run(point.job, results.records[index])
    _intervals(top, point, slot_of(experiment, index), record.frames[-1], run)
    _samples(bottom, results)


def _samples(axes: Axes, results: PacResults) -> None:
    experiment, methods = results.experiment, []
    for index in drawn_points(experiment):
        point, runs = experiment.points[index], results.records[index].all_runs
        guarantee = experiment.kind.guarantee(point.job.problem, point.job.agent)
        guarantee = data.words.shown_guarantee(experiment, guarantee)
        methods.append(MethodRuns(point.label, slot_of(experiment, index), guarantee, runs))
    draw_samples(axes, methods, float(runs.lower_bound.mean()))


def _intervals(
    axes: Axes, point: Point[Pac, Bandit, Method], slot: int, last: PacFrame, run: int
) -> None:
    """The arms as the run ended."""
    kind, problem, method, _ = point.job
    search, names, leader = last.search, problem.names(), int(last.search.leader[0])
    lower = upper = search.mean
    if search.count.all() and search.rewards.span:
        lower, upper = method.interval(search)
    if isinstance(search.rewards, Bounded):
        lower, upper = np.clip([lower, upper], search.rewards.low, search.rewards.high)
    arms = sorted({leader, *np.argsort(-last.means)[:_MOST_ARMS].tolist()})
    labels = []
    for row, arm in enumerate(arms):
        ink = colour(slot) if search.active[arm, 0] else "0.6"
        if search.count[arm, 0]:
            axes.hlines(row, lower[arm, 0], upper[arm, 0], ink, linewidth=1.5)
            axes.plot(search.mean[arm, 0], row, "o", color=ink)
        axes.plot(last.means[arm], row, "|", color="black", markersize=8)
        name = wrapped(names[arm], 24)
        if arm == leader:
            name += " (chosen)" if last.halted else " (leader)"
        labels.append(f"{name}, {counted(int(search.pulls[arm, 0]), 'pull')}")
    keys: dict[str, Artist] = {
        "estimate, in\nits interval": Line2D([], [], color=colour(slot), marker="o"),
        terms_for(problem).true_mean: mark("|", size=8),
    }
    if not search.active[arms, 0].all():
        keys["dropped"] = Line2D([], [], color="0.6", marker="o")
    if kind.epsilon:
        best = last.means.max()
        axes.axvspan(best - kind.epsilon, best, color="0.92", linewidth=0, zorder=0)
        keys[f"within ε = {kind.epsilon:g}\nof the {terms_for(problem).best}"] = Patch(color="0.92")
    ending = "halted" if last.halted else "stopped at the budget"
    title = f"{point.label}, run {run:,}: {ending} after {counted(int(last.samples), 'sample')}"
    axes.set(title=wrapped(title, 60), xlabel="Mean reward", ylim=(len(arms) - 0.4, -0.6))
    if len(arms) < len(names):
        axes.set_ylabel(f"{len(arms)} of {len(names):,} arms")
    axes.set_yticks(range(len(arms)), labels, fontsize=7.5)
    axes.tick_params(axis="y", length=0)
    axes.use_sticky_edges = False
    panel_legend(axes, keys)


def _scaling(
    page: Page, results: PacResults, screen: OnScreen[PacRecord], variable: Variable
) -> None:
    experiment = results.experiment
    (axes,) = charts(page, 1)
    trends = []
    for index in drawn_points(experiment):
        point = experiment.points[index]
        if jobs := neighbours(point.job, variable):
            trend = scaling_trend(point.label, slot_of(experiment, index), jobs, screen.extra)
            selected = index == selected_point(experiment, screen.settings)
            trends.append(trend._replace(selected=selected))
    means = f"mean of {counted(min(RUNS, experiment.kind.runs), 'run')}"
    axes.set_ylabel(f"Samples to halt, {means}")
    if not trends:
        axes.set_title("This problem's arms are fixed")
        return
    legend(page, draw_trends(axes, trends, _NAMES[variable], log=heights(trends).size > 0))
