"""Bandit agents: their curves, the spread of their regret, or each arm's pulls and bias."""

from collections.abc import Mapping

import numpy as np
from matplotlib.lines import Line2D

from bandit_tui.experiments.compare.spread import ending_steps
from bandit_tui.present.curves import bandit_chart, charted_metrics
from bandit_tui.present.distributions import regret_distribution
from bandit_tui.present.numbers import count
from bandit_tui.present.showing import Showing
from bandit_tui.render.figure.distribution import distribution_height, draw_distribution
from bandit_tui.render.figure.page import Keys, Page, charts, colour, legend, mark, panels, wrapped
from bandit_tui.render.figure.steps import draw_steps

# Rates are noisy, and so are averaged further down than a total needs.
_POINTS = {"reward": 100, "optimal": 100, "regret": 2000}
_MOST_NAMES = 12


def draw(page: Page, showing: Showing, fitted: Mapping[str, bool]) -> None:
    kind = showing.experiment.kind
    if showing.chart == "spread":
        chart = regret_distribution(showing)
        draw_distribution(panels(page, [distribution_height(chart)])[0], chart)
        if chart.rows[0].remarks:
            last = count(ending_steps(kind.steps), "step")
            legend(page, [(mark(""), f"a run ends on its most pulled arm of the last {last}")])
    elif showing.chart == "pulls":
        _draw_pulls(page, showing)
    else:
        metrics = charted_metrics(showing)
        if metrics == ["reward", "optimal"]:
            # A page has room for the third.
            metrics.append("regret")
        stacked = [bandit_chart(showing, metric, _POINTS[metric]) for metric in metrics]
        draw_steps(page, stacked, kind.runs, fitted)


def _draw_pulls(page: Page, showing: Showing) -> None:
    experiment, kind = showing.experiment, showing.experiment.kind
    found = [(shown, shown.record.endings.arms) for shown in showing.points]
    first = found[0][1]
    panels = charts(page, 2 if first.steady else 1)
    arms, width = np.arange(experiment.problem.size), 0.8 / len(found)
    keys: Keys = []
    for place, (shown, agent) in enumerate(found):
        x, ink = arms - 0.4 + (place + 0.5) * width, colour(shown.slot)
        panels[0].bar(x, agent.pulls.mean, width, color=ink)
        if agent.steady:
            panels[1].errorbar(x, agent.bias, 2 * agent.bias_se, fmt="o", color=ink)
        keys.append((Line2D([], [], color=ink, linewidth=5), shown.point.label))
    panels[0].set_ylabel("Mean pulls")
    panels[0].set_title(f"{count(kind.runs, 'run')}, after {count(kind.steps, 'step')}")
    if first.steady:
        panels[1].axhline(0, color="0.4", linewidth=0.8)
        panels[1].set_ylabel("Bias" if first.heavy_tailed else "Bias ± 2 standard errors")
    names, named = first.names(experiment.problem), arms[:: -(-len(arms) // _MOST_NAMES)]
    for axes in panels:
        axes.set_xticks(named, [wrapped(names[arm], 12) for arm in named])
        axes.set_xlim(-0.5, len(arms) - 0.5)
        axes.label_outer()
    legend(page, keys)
