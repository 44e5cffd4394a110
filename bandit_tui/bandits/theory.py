"""Expected regret in closed form, and bounds on it. Each is NaN where it does not apply."""

import math
from functools import lru_cache

from bandit_tui.arrays import Floats
from bandit_tui.bandits.problem import Bandit
from bandit_tui.bandits.random_numbers import starting_means
from bandit_tui.bandits.rewards import HeavyTailed, Normal, Rewards, is_binary, is_exactly_normal


def steady_means(problem: Bandit, seed: int) -> Floats | None:
    """The true means, if every run has the same at every step. A plugin's are not vouched for."""
    if not problem.is_steady or not problem.one_draw() or problem.is_plugin:
        return None
    return starting_means(problem, seed, 0, 1)[:, 0]


def mistakes_of_commit(means: Floats, rewards: Rewards, pulls: int, steps: int) -> float:
    """How often explore-then-commit pulls the worse of two Gaussian arms, on average.

    Lattimore and Szepesvári (2020), chapter 6. The difference of the two sample means is
    Gaussian with variance 2 sigma^2 / pulls, and it commits wrongly if that falls below zero.
    """
    if len(means) != 2 or not isinstance(rewards, Normal) or not is_exactly_normal(rewards):
        return math.nan
    gap = abs(float(means[0] - means[1]))
    if gap == 0:
        return 0.0
    if steps <= 2 * pulls:
        return steps / 2
    wrong = math.erfc(gap * math.sqrt(pulls) / (2 * rewards.sigma)) / 2 if rewards.sigma else 0
    return pulls + (steps - 2 * pulls) * wrong


def ucb_bound(means: Floats, rewards: Rewards, c: float, steps: int) -> float:
    """Theorem 1 of Auer, Cesa-Bianchi and Fischer (2002), whose c is sqrt 2 for a span of 1.

    Its proof holds for any c at which an interval fails with chance t^-power, for a power over 3.
    """
    c *= rewards.scale
    power = 2 * (c / rewards.span) ** 2 if rewards.span else math.inf
    if power <= 3 or isinstance(rewards, HeavyTailed):
        return math.nan
    # The sum of t^(2 - power) over all t; short of a power of 4, an integral bounds it.
    series = math.pi**2 / 6 if power >= 4 else 1 + 1 / (power - 3)
    gaps = means.max() - means[means < means.max()]
    return float((4 * c**2 * math.log(steps) / gaps + (1 + 2 * series) * gaps).sum())


@lru_cache(maxsize=8)
def lai_robbins(problem: Bandit, seed: int) -> float:
    """The sum of gap / KL(arm, best): regret cannot stay below this times ln t, as t grows.

    Lai and Robbins (1985). It needs one unchanging bandit, Bernoulli or Gaussian with equal noise,
    and is NaN otherwise: over freshly drawn bandits its mean is infinite.
    """
    rewards = problem.rewards
    means = steady_means(problem, seed)
    if means is None:
        return math.nan
    if not (is_exactly_normal(rewards) or (is_binary(rewards) and means.max() < 1)):
        return math.nan
    worse = means[means < means.max()]
    gaps, kl = means.max() - worse, rewards.divergence(worse, means.max())
    return float((gaps / kl.clip(1e-300)).sum())
