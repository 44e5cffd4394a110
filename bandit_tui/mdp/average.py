"""The best long-run reward per step of a known model, in the world's own units.

The gain g and the bias h solve g + h(s) = max over a of r(s, a) + P(s, a) . h.
Puterman (1994), chapter 8.
"""

from typing import NamedTuple

import numpy as np

from bandit_tui.arrays import Floats, Ints
from bandit_tui.errors import InputError
from bandit_tui.mdp import exact
from bandit_tui.mdp.model import NEARLY_AVERAGE, Chain, Mdp


class Solution(NamedTuple):
    gain: float
    # By state, and 0 at the first.
    bias: Floats
    # Shaped (1, state).
    policy: Ints
    # g + h(s) - r(s, a) - P(s, a) . h, and exactly 0 where that may be rounding alone.
    gaps: Floats


def _shaped(chain: Chain, reward: Floats, bias: Floats) -> Floats:
    """r(s, a) + P(s, a) . h - h(s). Every policy has the same gain with these rewards."""
    rise = chain.at_successors(bias) - bias[:, None, None]
    return np.asarray(reward + np.vecdot(chain.chance, rise))


def solve(model: Mdp, policy: Ints | None = None) -> Solution:
    """For the model's `excess`, from a guessed `policy`. The gain must not depend on the start.

    With a discount near 1, a state's return is about g / (1 - gamma) + h(s). Each pass solves
    that problem for what is still wrong with g and h, and so gains several digits.
    """
    chain, reward = model.chain, model.excess
    gain, bias = 0.0, np.zeros(chain.states)
    state, wrong, error = np.arange(chain.states), reward, np.inf
    while True:
        policy, (returns, _) = exact.best_policy(chain, wrong, NEARLY_AVERAGE, policy)
        gain += float(returns[0]) / NEARLY_AVERAGE.mass
        bias = bias + (returns - returns[0])
        wrong = _shaped(chain, reward, bias) - gain
        last_error, error = error, abs(wrong[state, policy[0]]).max()
        if error >= 0.9 * last_error or error < 1e-15 * abs(gain):
            break
    sizes = abs(reward) + abs(gain) + chain.expect(abs(bias)) + abs(bias)[:, None]
    # Equal gains still differ by how their rewards were rounded before the origin came off.
    if error > 1e-14 * sizes[state, policy[0]].max() + 2 * np.spacing(abs(model.origin)):
        raise InputError(
            "the best reward per step depends on where the walk starts, even after millions of "
            "steps, so this world has no one average; set horizon or gamma"
        )
    gaps = wrong.max(axis=1, keepdims=True) - wrong
    return Solution(gain, bias, policy, np.where(gaps > 1e-14 * sizes + 2 * error, gaps, 0))
