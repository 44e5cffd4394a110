"""Each arm's mean pulls, and the bias of its final sample mean, with the agents side by side."""

import numpy as np
from matplotlib.lines import Line2D

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.problem import Bandit
from bandit_tui.experiments.compare.kind import Compare
from bandit_tui.experiments.compare.record import Curves
from bandit_tui.experiments.results import Results
from bandit_tui.figures.page import (
    Keys,
    Page,
    charts,
    colour,
    counted,
    drawn_points,
    legend,
    slot_of,
    wrapped,
)

_MOST_NAMES = 12


def draw_arm_results(page: Page, results: Results[Compare, Bandit, Agent, Curves]) -> None:
    experiment, kind = results.experiment, results.experiment.kind
    found = {i: end.arms for i in drawn_points(experiment) if (end := results.records[i].endings)}
    first = next(iter(found.values()))
    panels = charts(page, 2 if first.steady else 1)
    arms, width = np.arange(experiment.problem.size), 0.8 / len(found)
    keys: Keys = []
    for place, (index, agent) in enumerate(found.items()):
        x, ink = arms - 0.4 + (place + 0.5) * width, colour(slot_of(experiment, index))
        panels[0].bar(x, agent.pulls.mean, width, color=ink)
        if agent.steady:
            panels[1].errorbar(x, agent.bias, 2 * agent.bias_se, fmt="o", color=ink)
        keys.append((Line2D([], [], color=ink, linewidth=5), experiment.points[index].label))
    panels[0].set_ylabel("Mean pulls")
    panels[0].set_title(f"{counted(kind.runs, 'run')}, after {counted(kind.steps, 'step')}")
    if first.steady:
        panels[1].axhline(0, color="0.4", linewidth=0.8)
        panels[1].set_ylabel("Bias" if first.heavy_tailed else "Bias ± 2 standard errors")
    names, named = first.names(experiment.problem), arms[:: -(-len(arms) // _MOST_NAMES)]
    for axes in panels:
        axes.set_xticks(named, [wrapped(names[arm], 12) for arm in named])
        axes.set_xlim(-0.5, len(arms) - 0.5)
        axes.label_outer()
    legend(page, keys)
