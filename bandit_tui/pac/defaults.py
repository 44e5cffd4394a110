"""The epsilon that suits a bandit, for when an experiment names none."""

import numpy as np

from bandit_tui.bandits.luck import starting_means
from bandit_tui.bandits.problem import Bandit

_LARGEST = 0.1


def usual_epsilon(problem: Bandit, seed: int) -> float:
    """A round number, at most 0.1 and at most a quarter of what the worst arm loses.

    Bounded rewards count as 0 to 1 for this. Where each run draws its bandit, the median decides.
    """
    scale = problem.rewards.scale
    means = starting_means(problem, seed if problem.one_draw() else 0, 0, 25)
    at_stake = float(np.median(np.ptp(means, axis=0))) / scale
    share = _LARGEST
    if at_stake > 1e-12:
        # A little over a quarter, since 0.03 - 0.01 falls short of 0.02.
        most = at_stake / 3.99
        round_numbers = np.outer(10.0 ** np.arange(-13, 0), (1, 2, 5))
        share = min(share, round_numbers[round_numbers <= most].max())
    return float(f"{share * scale:.2g}")
