"""Best-arm methods: one run's intervals, the samples to halt, and how those grow."""

from collections.abc import Mapping

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.rewards import Bounded
from bandit_tui.experiments.experiment import Point
from bandit_tui.experiments.pac.kind import Pac
from bandit_tui.experiments.pac.record import PacFrame
from bandit_tui.experiments.pac.scaling import VARIABLES
from bandit_tui.pac.method import Method
from bandit_tui.present.distributions import samples_distribution
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import Showing
from bandit_tui.present.studies import scaling_chart
from bandit_tui.present.terms import terms_for
from bandit_tui.render.figure.distribution import distribution_height, draw_distribution
from bandit_tui.render.figure.page import Page, colour, mark, panel_legend, panels, wrapped
from bandit_tui.render.figure.trends import draw_studies

_MOST_ARMS = 20


def draw(page: Page, showing: Showing, fitted: Mapping[str, bool]) -> None:
    if showing.chart in VARIABLES:
        draw_studies(page, [scaling_chart(showing)])
        return
    samples = samples_distribution(showing)
    heights = [distribution_height(samples)]
    if showing.chart == "run":
        heights.insert(0, 1.1 + 0.16 * min(showing.experiment.problem.size, _MOST_ARMS))
    rows = panels(page, heights)
    if showing.chart == "run":
        point, slot, _, record, _ = showing.selected
        run, record = showing.open_run(point.job, record)
        _intervals(rows[0], point, slot, record.frames[-1], run)
    draw_distribution(rows[-1], samples)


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
        labels.append(f"{name}, {count(int(search.pulls[arm, 0]), 'pull')}")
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
    title = f"{point.label}, run {run:,}: {ending} after {count(int(last.samples), 'sample')}"
    axes.set(title=wrapped(title, 60), xlabel="Mean reward", ylim=(len(arms) - 0.4, -0.6))
    if len(arms) < len(names):
        axes.set_ylabel(f"{len(arms)} of {len(names):,} arms")
    axes.set_yticks(range(len(arms)), labels, fontsize=7.5)
    axes.tick_params(axis="y", length=0)
    axes.use_sticky_edges = False
    panel_legend(axes, keys)
