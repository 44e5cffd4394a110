"""The best way to share pulls among arms, and the lower bound that it gives.

Garivier and Kaufmann (2016), theorems 1 and 5. Both are for epsilon = 0.
"""

import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.rewards import Bounded, Normal, Rewards, is_binary, is_exactly_normal, kl
from bandit_tui.pac.search import Goal


def allocation(means: Floats, rewards: Rewards, passes: int = 8) -> tuple[Floats, Floats]:
    """Each run's optimal weights and characteristic time: uniform and infinite where arms tie.

    `means` and the weights are shaped (arms, runs), and the time (runs,).
    Where they differ by too little to solve for, the weights are uniform and the time is NaN.

    With the best arm's weight 1, rival a's weight x makes KL(best, z) + x KL(a, z) the same
    level for all rivals, where z is the weighted mean, and the ratios KL(best, z) / KL(a, z)
    sum to 1. For Gaussian arms these are D x / (1 + x) and x^2, which Newton's method solves at
    once. Other arms fit that form at the current x, pass after pass.
    """
    order = np.argsort(-means, axis=0)
    ranked = np.take_along_axis(means, order, axis=0)
    equal = ranked[0] == ranked[1]
    if isinstance(rewards, Bounded):
        ranked, rewards = rewards.unit(ranked), Bounded()
    else:
        # Only gaps matter, in units of the noise.
        ranked, rewards = rewards.standardised(ranked - ranked[0]), Normal(1)
    tied = ranked[0] - ranked[1] <= 1e-7 * rewards.span
    best, rivals = np.where(tied, 1, ranked[0]), np.where(tied, 0, ranked[1:])
    unit = np.ones_like(best)
    if isinstance(rewards, Normal):
        # The weights depend only on the ratios of the gaps, and the time on the least of them.
        unit = best - rivals[0]
        best, rivals = best / unit, np.maximum(rivals / unit, -1e6)
    x = np.ones_like(rivals)
    for _ in range(passes):
        z = (best + x * rivals) / (1 + x)
        up, down = (np.maximum(rewards.divergence(m, z), 1e-30) for m in (best, rivals))
        size, bend = (up + x * down) * (1 + x) / x, up / down / x**2
        cost = ((1 + np.sqrt(bend)) / size).max(axis=0)
        for _ in range(3):
            x = 1 / (size * cost - 1)
            total = (bend * x**2).sum(axis=0)
            cost += total * (np.sqrt(total) - 1) / (bend * size * x**3).sum(axis=0)
        x = np.maximum(1 / (size * cost - 1), 1e-7)
    weights = np.empty_like(means)
    np.put_along_axis(weights, order, np.vstack([np.ones_like(best), x]), axis=0)
    total_weight = weights.sum(axis=0)
    time = np.select([equal, tied], [np.inf, np.nan], total_weight * cost / unit**2)
    return np.where(tied, 1 / len(means), weights / total_weight), time


def lower_bound(means: Floats, goal: Goal, rewards: Rewards) -> Floats | float:
    """The mean samples that any delta-correct method needs; NaN where this does not apply."""
    known_family = is_exactly_normal(rewards) or is_binary(rewards)
    if goal.epsilon or goal.delta >= 0.5 or len(means) < 2 or not (known_family and rewards.span):
        return math.nan
    return allocation(means, rewards, passes=40)[1] * kl(goal.delta, 1 - goal.delta)
