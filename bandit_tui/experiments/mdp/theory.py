"""The orders of growth in Wiewiora's survey (2004), section 9. None has a known constant."""

import math

from bandit_tui.experiments.measures import Theory
from bandit_tui.mdp.learners.mdp_bandit import MdpBandit
from bandit_tui.mdp.learners.r_max import RMax
from bandit_tui.mdp.learners.sparse_sampling import SparseSampling
from bandit_tui.mdp.method import MdpMethod, Setting


def survey_slopes(method: MdpMethod, setting: Setting) -> list[Theory]:
    """Of the samples that a method with a proven guarantee takes, in the worst world."""
    states, actions, objective, goal, _ = setting
    horizon, epsilon, delta = objective.horizon, goal.epsilon, goal.delta
    # Sparse sampling makes one decision, and the bounds are for a whole policy.
    if not horizon or not epsilon or isinstance(method, SparseSampling):
        return []
    pairs = states * actions
    slopes = []
    if type(method) is MdpBandit:
        # The survey's T^3 counts rollouts, each of which takes up to T samples.
        upper = horizon**4 * pairs * math.log(horizon / delta) / epsilon**2
        slopes.append(Theory("slope of the survey's O(T⁴SA ln(T/δ)/ε²)", upper, "slope"))
    if type(method) is RMax:
        upper = states * pairs * (horizon / epsilon) ** 3 * math.log(pairs / delta) ** 2
        slopes.append(Theory("slope of the survey's O(S²AT³ ln²(SA/δ)/ε³)", upper, "slope"))
    lower = pairs * horizon / epsilon * math.log(1 / delta)
    return [*slopes, Theory("slope of the survey's Ω(SAT ln(1/δ)/ε)", lower, "slope")]
