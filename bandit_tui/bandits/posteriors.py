"""Posteriors over the arms' means, for Thompson sampling. Tables are shaped (arms, runs)."""

import math
from abc import ABC, abstractmethod

import numpy as np

from bandit_tui.arrays import Floats, Rng
from bandit_tui.bandits.beliefs import BetaPosterior, NormalPosterior, Posterior
from bandit_tui.bandits.draws import FEW_DRAWS, beta
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Bounded

# The most numbers that are drawn ahead of their steps.
_MOST_DRAWS = 20_000


class BayesianModel(ABC):
    """A prior and a likelihood, with the posterior that they give for each arm of each run."""

    def __init__(self) -> None:
        self._draws_by_step: dict[int, Floats] = {}

    @abstractmethod
    def draw(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        """Means drawn from the posteriors, shaped (arms, runs) or (steps, arms, runs)."""

    @abstractmethod
    def update(self, m: Memory, reward: Floats) -> None:
        """Apply Bayes' rule to each run's pulled arm, and keep its count and sample mean."""

    @abstractmethod
    def shown(self, m: Memory, run: int, draws: Floats) -> Posterior:
        """What Inspect draws of one run."""

    def sample(self, m: Memory) -> Floats:
        """This step's `draw`. All steps until the next reward are drawn at once, for speed."""
        if m.t not in self._draws_by_step:
            steps = min(m.choices_until_reward, _MOST_DRAWS // m.count.size)
            # A large table is drawn another way, whose numbers would depend on `steps`.
            if steps <= 1 or m.count.size >= FEW_DRAWS:
                return self.draw(m.rng, m.count.shape)
            self._draws_by_step = dict(enumerate(self.draw(m.rng, (steps, m.arms, m.runs)), m.t))
        return self._draws_by_step.pop(m.t)


class BetaBernoulli(BayesianModel):
    """For rewards of 0 or 1: Beta(a, b), where a success adds 1 to a, and a failure 1 to b."""

    def __init__(self, m: Memory, rewards: Bounded, successes: float, failures: float) -> None:
        super().__init__()
        self.rewards = rewards
        self.a, self.b = m.table(successes), m.table(failures)

    def draw(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        return self.rewards.low + self.rewards.span * beta(rng, self.a, self.b, shape)

    def update(self, m: Memory, reward: Floats) -> None:
        m.average(reward)
        success = self.success(m, reward)
        m.add(self.a, success)
        m.add(self.b, 1 - success)

    def success(self, m: Memory, reward: Floats) -> Floats:
        return self.rewards.unit(reward)

    def shown(self, m: Memory, run: int, draws: Floats) -> Posterior:
        a, b = self.a[:, run].copy(), self.b[:, run].copy()
        return BetaPosterior.of(a, b, draws, self.rewards.low, self.rewards.span)


class CoinFlips(BetaBernoulli):
    """For any bounded rewards: each, rescaled to 0 to 1, is the chance of a success."""

    def success(self, m: Memory, reward: Floats) -> Floats:
        return (m.coin < self.rewards.unit(reward)).astype(float)


class MatchedBeta(BetaBernoulli):
    """For any bounded rewards: the Beta with their mean, and their variance over N + 1.

    The prior's successes and failures count among the N rewards, as ones and zeros. The ones keep
    it open to a rare large reward that it has yet to see.
    """

    def __init__(self, m: Memory, rewards: Bounded, successes: float, failures: float) -> None:
        super().__init__(m, rewards, successes, failures)
        self.ones, self.zeros = successes, failures
        # The sum of each arm's squared deviations from its mean, with rewards rescaled to 0 to 1.
        self.deviations = m.table()

    def update(self, m: Memory, reward: Floats) -> None:
        unit = self.rewards.unit
        old_mean = unit(m.pulled(m.estimate))
        count = m.average(reward)
        mean, r = unit(m.pulled(m.estimate)), unit(reward)
        # Welford's update.
        deviations = m.add(self.deviations, (r - old_mean) * (r - mean))
        # With the prior's rewards, there are n in all. Their mean is p, and q is 1 - p.
        n = count + self.ones + self.zeros
        p = (count * mean + self.ones) / n
        q = (count * (1 - mean) + self.zeros) / n
        deviations += count * (mean - p) ** 2 + self.ones * q**2 + self.zeros * p**2
        # So many coin flips give the same variance. If the rewards are coin flips, it is n.
        flips = p * q * n * (n + 1) / deviations - 1
        m.store(self.a, flips * p)
        m.store(self.b, flips * q)


class NormalNormal(BayesianModel):
    """For Gaussian noise of a known `sigma`. The prior is a (mean, sd), or None if it is flat."""

    def __init__(self, m: Memory, sigma: float, prior: tuple[float, float] | None) -> None:
        super().__init__()
        self.sigma, self.prior = sigma, prior
        mean, sd = prior or (0, 0)
        self.mean, self.sd = m.table(mean), m.table(sd)

    def draw(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        return self.mean + self.sd * rng.standard_normal(shape)

    def update(self, m: Memory, reward: Floats) -> None:
        n = m.average(reward)
        prior_mean, prior_sd = self.prior or (0, math.inf)
        # The prior weighs as much as this many pulls.
        n0 = min(self.sigma / prior_sd, 1e100) ** 2
        m.store(self.mean, (n0 * prior_mean + n * m.pulled(m.estimate)) / (n0 + n))
        m.store(self.sd, self.sigma / np.sqrt(n0 + n))

    def shown(self, m: Memory, run: int, draws: Floats) -> Posterior:
        means = self.mean[:, run].copy()
        # Arms without noise leave no doubt, and a distribution needs some width.
        sds = np.maximum(self.sd[:, run], 1e-12 * (1 + abs(means)))
        if self.prior is None:
            means[m.count[:, run] == 0] = np.nan
        return NormalPosterior(means, draws, sds=sds)
