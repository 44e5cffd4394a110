"""The measures of a bandit agent, and what is known of them."""

import math
from functools import partial

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.agents.explore_then_commit import ExploreThenCommit
from bandit_tui.bandits.agents.ucb import Ucb
from bandit_tui.bandits.engine import Feedback
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.theory import lai_robbins, mistakes_of_commit, steady_means, ucb_bound
from bandit_tui.experiments.compare.record import Curves, Metric
from bandit_tui.experiments.compare.settings import BanditKind
from bandit_tui.experiments.kind import Job
from bandit_tui.experiments.measures import Measure, Reading, Steps, Theory, finite


def _scored(
    metric: Metric, job: Job[BanditKind], record: Curves, steps: Steps | None
) -> Reading | None:
    after, last = steps or (0, job.kind.steps)
    return Reading.of(record.score(last, after).of(metric)) if record.reached >= last else None


MEASURES = [
    Measure("reward", "Average reward", partial(_scored, "reward"), higher_is_better=True),
    Measure(
        "optimal", "Optimal pulls", partial(_scored, "optimal"), higher_is_better=True, form="share"
    ),
    Measure("regret", "Total regret", partial(_scored, "regret"), form="total"),
]


def bandit_theory(
    measure: str, problem: Bandit, agent: Agent, steps: int, seed: int, feedback: Feedback
) -> list[Theory]:
    means = steady_means(problem, seed)
    if means is None:
        return []
    known = []
    # A subclass may choose differently, so the type must be the very one. What is known
    # of these two agents assumes that each reward arrives at once.
    if type(agent) is ExploreThenCommit and not feedback.is_late:
        mistakes = mistakes_of_commit(means, problem.rewards, agent.pulls, steps)
        regret = mistakes * float(np.ptp(means))
        exact = {
            "regret": regret,
            "optimal": 1 - mistakes / steps,
            "reward": float(means.max()) - regret / steps,
        }
        known.append(Theory("closed form", exact.get(measure, math.nan), "exact"))
    if measure == "regret":
        if type(agent) is Ucb and not feedback.is_late:
            bound = ucb_bound(means, problem.rewards, agent.c, steps)
            known.append(Theory("UCB1's bound", bound, "upper"))
        if rate := lai_robbins(problem, seed):
            known.append(Theory("Lai-Robbins rate", rate * math.log(steps), "asymptote"))
    return finite(known)
