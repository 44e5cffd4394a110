from typing import Literal

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief
from bandit_tui.bandits.memory import Memory
from bandit_tui.bandits.posteriors import (
    BayesianModel,
    BetaBernoulli,
    CoinFlips,
    MatchedBeta,
    NormalNormal,
)
from bandit_tui.bandits.rewards import Bounded, Normal, Rewards
from bandit_tui.errors import InputError
from bandit_tui.params import param


class ThompsonMemory(Memory):
    posterior: BayesianModel


class Thompson(Agent[ThompsonMemory], name="thompson"):
    """Draws a mean for each arm from its posterior, and pulls the highest.

    Rewards of 0 or 1 have a Beta posterior. Gaussian arms have a normal one. Its prior is the
    problem's own if it has one; otherwise it is flat, and each arm is tried once.
    Other bounded rewards, such as revenue, have a Beta that is matched to their mean and variance.
    The prior adds made-up rewards at both ends of the range. This approximates Riou and Honda
    (2020). With model = "coins", each reward becomes a coin flip (Agrawal and Goyal, 2012).
    Thompson (1933).
    """

    memory_type = ThompsonMemory
    short = "Thompson"
    score = "draw"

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

    def index(self, m: ThompsonMemory) -> Floats:
        # For rewards of 0 or 1, a draw from Beta(successes, failures). See posteriors.py.
        return m.posterior.sample(m)

    def learn(self, m: ThompsonMemory, reward: Floats) -> None:
        m.posterior.update(m, reward)

    def start(self, m: ThompsonMemory) -> None:
        if isinstance(m.rewards, Normal):
            m.posterior = NormalNormal(m, m.rewards.sigma, self._normal_prior(m.rewards))
        elif self.model == "coins":
            m.posterior = CoinFlips(m, m.rewards, self.successes, self.failures)
        elif m.rewards.binary:
            m.posterior = BetaBernoulli(m, m.rewards, self.successes, self.failures)
        else:
            m.posterior = MatchedBeta(m, m.rewards, self.successes, self.failures)

    def _normal_prior(self, rewards: Normal) -> tuple[float, float] | None:
        if self.prior_mean is None and self.prior_spread is None:
            return rewards.prior
        mean, spread = rewards.prior or (0.0, rewards.sigma or 1.0)
        return (mean if self.prior_mean is None else self.prior_mean), self.prior_spread or spread

    def tries_each(self, m: ThompsonMemory) -> int:
        flat_prior = isinstance(m.rewards, Normal) and self._normal_prior(m.rewards) is None
        return 1 if flat_prior else 0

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

    def keeps_sample_means(self) -> bool:
        return True

    def learns_by_draws(self) -> bool:
        return self.model == "coins"

    def shown_belief(self, m: ThompsonMemory, run: int, scores: Floats) -> Belief:
        return m.posterior.shown(m, run, scores)
