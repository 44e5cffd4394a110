import math
from collections import deque
from typing import ClassVar, Literal

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief, BetaPosterior, NormalPosterior
from bandit_tui.bandits.draws import FEW_DRAWS, beta
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.rewards import Bounded, Normal, Rewards
from bandit_tui.errors import InputError
from bandit_tui.params import param

# The most numbers that are drawn ahead of their steps.
_MOST_DRAWS = 20_000


class ThompsonMemory(Memory):
    # On bounded rewards, each arm's posterior is Beta(wins, losses).
    wins: Floats
    losses: Floats
    # The sum of each arm's squared deviations from its mean, with rewards rescaled to 0 to 1.
    deviations: Floats
    # On Gaussian rewards, it is normal. The prior is a mean and a spread, or None if it is flat.
    normal_prior: tuple[float, float] | None
    posterior_mean: Floats
    posterior_sd: Floats
    # A table of draws for each of the coming steps.
    coming_draws: deque[Floats]


class Thompson(Agent[ThompsonMemory], name="thompson"):
    """Draws a mean for each arm from its posterior, and pulls the highest.

    Rewards of 0 or 1 have a Beta posterior. For other bounded rewards, such as revenue, the prior
    is made-up rewards at the top and the bottom of the range. With those, an arm has N rewards,
    and it draws from the Beta that has their mean, and their variance over N + 1. That approximates
    Riou and Honda (2020). With model = "coins", each reward is one coin flip (Agrawal and Goyal,
    2012). Gaussian arms take the problem's noise, and unless given a prior, the distribution that
    their means are drawn from; where there is none the prior is flat, and each arm is tried once.
    Thompson (1933).
    """

    memory_type: ClassVar[type[Memory]] = ThompsonMemory
    short: ClassVar[str] = "Thompson"
    score: ClassVar[str] = "draw"

    successes: float = param(
        1.0,
        low=0.01,
        step=1,
        sweep=(0.5, 1, 2, 5, 10, 20, 50),
        help="Bounded rewards: the successes that each arm's prior is worth",
    )
    failures: float = param(
        1.0,
        low=0.01,
        step=1,
        sweep=(0.5, 1, 2, 5, 10, 20, 50),
        help="Bounded rewards: the failures that each arm's prior is worth",
    )
    prior_mean: float | None = param(
        None,
        start=0,
        step=0.5,
        sweep=range(-4, 5),
        help="Gaussian arms: the prior's mean; left out, the problem's, or else 0",
    )
    prior_spread: float | None = param(
        None,
        low=1e-12,
        sweep=[2.0**k for k in range(-4, 4)],
        help="Gaussian arms: the prior's sd; left out, the problem's, or else the noise",
    )
    model: Literal["auto", "coins"] = param(
        "auto", help="Bounded rewards: estimate each arm's variance, or turn them into coin flips"
    )

    def check(self, rewards: Rewards) -> None:
        if isinstance(rewards, Bounded):
            if self.prior_mean is not None or self.prior_spread is not None:
                raise InputError(
                    "a prior_mean or prior_spread needs Gaussian arms; "
                    "give this prior as successes and failures"
                )
        elif (self.successes, self.failures) != (1, 1):
            raise InputError(
                "a prior of successes and failures needs bounded rewards; "
                "give this prior as prior_mean and prior_spread"
            )

    def start(self, m: ThompsonMemory) -> None:
        m.coming_draws = deque()
        if isinstance(m.rewards, Bounded):
            m.wins, m.losses = m.table(self.successes), m.table(self.failures)
            m.deviations = m.table()
        else:
            m.normal_prior = self._normal_prior(m.rewards)
            mean, sd = m.normal_prior or (0, 0)
            m.posterior_mean, m.posterior_sd = m.table(mean), m.table(sd)

    def _normal_prior(self, rewards: Normal) -> tuple[float, float] | None:
        if self.prior_mean is None and self.prior_spread is None:
            return rewards.prior
        mean, spread = rewards.prior or (0.0, rewards.sigma or 1.0)
        return (mean if self.prior_mean is None else self.prior_mean), self.prior_spread or spread

    def tries_each(self, m: ThompsonMemory) -> int:
        flat_prior = isinstance(m.rewards, Normal) and m.normal_prior is None
        return 1 if flat_prior else 0

    def keeps_sample_means(self) -> bool:
        return True

    def learns_by_draws(self) -> bool:
        return self.model == "coins"

    def index(self, m: ThompsonMemory) -> Floats:
        if m.coming_draws:
            return m.coming_draws.popleft()
        # The posterior stays as it is until a reward arrives, and one large draw is quicker.
        steps = min(m.choices_until_reward, _MOST_DRAWS // m.count.size)
        # A large table is drawn another way, whose numbers would depend on `steps`.
        if steps <= 1 or m.count.size >= FEW_DRAWS:
            return self._draw(m, m.count.shape)
        m.coming_draws.extend(self._draw(m, (steps, m.arms, m.runs)))
        return m.coming_draws.popleft()

    def _draw(self, m: ThompsonMemory, shape: tuple[int, ...]) -> Floats:
        if isinstance(m.rewards, Bounded):
            draws = beta(m.rng, m.wins, m.losses, shape)
            draws *= m.rewards.span
            draws += m.rewards.low
            return draws
        return m.posterior_mean + m.posterior_sd * m.rng.standard_normal(shape)

    def learn(self, m: ThompsonMemory, reward: Floats) -> None:
        m.coming_draws.clear()
        if isinstance(m.rewards, Normal):
            self._learn_normal(m, m.rewards, reward)
        elif m.rewards.binary or self.model == "coins":
            m.average(reward)
            won = m.rewards.unit(reward)
            if self.model == "coins":
                won = (m.coin < won).astype(float)
            m.add(m.wins, won)
            m.add(m.losses, 1 - won)
        else:
            self._learn_with_variance(m, m.rewards, reward)

    def _learn_normal(self, m: ThompsonMemory, rewards: Normal, reward: Floats) -> None:
        count = m.average(reward)
        # The prior weighs as much as this many pulls.
        mean, spread = m.normal_prior or (0, math.inf)
        weight = min(rewards.sigma / spread, 1e100) ** 2
        total = weight * mean + count * m.pulled(m.estimate)
        m.store(m.posterior_mean, total / (weight + count))
        m.store(m.posterior_sd, rewards.sigma / np.sqrt(weight + count))

    def _learn_with_variance(self, m: ThompsonMemory, rewards: Bounded, reward: Floats) -> None:
        before = rewards.unit(m.pulled(m.estimate))
        count = m.average(reward)
        mean, paid = rewards.unit(m.pulled(m.estimate)), rewards.unit(reward)
        # Welford's update.
        deviations = m.add(m.deviations, (paid - before) * (paid - mean))
        # The prior's rewards of 1 keep it open to a rare large reward that it has yet to see.
        total = count + self.successes + self.failures
        won = (count * mean + self.successes) / total
        lost = (count * (1 - mean) + self.failures) / total
        deviations += count * (mean - won) ** 2 + self.successes * lost**2 + self.failures * won**2
        # So many coin flips give the same variance. If the rewards are coin flips, it is `total`.
        flips = won * lost * total * (total + 1) / deviations - 1
        m.store(m.wins, flips * won)
        m.store(m.losses, flips * lost)

    def shown_belief(self, m: ThompsonMemory, run: int, scores: Floats) -> Belief:
        if isinstance(m.rewards, Bounded):
            wins, losses = m.wins[:, run].copy(), m.losses[:, run].copy()
            return BetaPosterior.of(wins, losses, scores, m.rewards.low, m.rewards.span)
        means = m.posterior_mean[:, run].copy()
        # Arms without noise leave no doubt, and a distribution needs some width.
        sds = np.maximum(m.posterior_sd[:, run], 1e-12 * (1 + abs(means)))
        if m.normal_prior is None:
            means[m.count[:, run] == 0] = np.nan
        return NormalPosterior(means, scores, sds=sds)
