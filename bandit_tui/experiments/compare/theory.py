"""What is known of a bandit agent's results."""

import math

import numpy as np

from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.agents.explore_then_commit import ExploreThenCommit
from bandit_tui.bandits.agents.ucb import Ucb
from bandit_tui.bandits.engine import Feedback
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.theory import lai_robbins, mistakes_of_commit, steady_means, ucb_bound
from bandit_tui.experiments.measures import OPTIMAL, REGRET, REWARD, Measure, Theory, finite


def bandit_theory(
    measure: Measure, problem: Bandit, agent: Agent, steps: int, seed: int, feedback: Feedback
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
            REGRET: regret,
            OPTIMAL: 1 - mistakes / steps,
            REWARD: float(means.max()) - regret / steps,
        }
        known.append(Theory("closed form", exact[measure], "exact"))
    if measure == REGRET:
        if type(agent) is Ucb and not feedback.is_late:
            bound = ucb_bound(means, problem.rewards, agent.c, steps)
            known.append(Theory("UCB1's bound", bound, "upper"))
        if rate := lai_robbins(problem, seed):
            known.append(Theory("Lai-Robbins rate", rate * math.log(steps), "asymptote"))
    return finite(known)
