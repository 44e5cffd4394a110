import math

import numpy as np

from bandit_tui.arrays import Floats, Ints, Rng
from bandit_tui.bandits.draws import normals
from bandit_tui.bandits.problem import MAX_ARMS, MAX_FEATURES, ContextualBandit, check_size
from bandit_tui.bandits.rewards import Normal
from bandit_tui.params import param


class Linear(ContextualBandit, name="linear"):
    """Each step shows a context x, and an arm's mean is its hidden weights times x.

    Each run draws every arm's weights from N(0, I / features), and each step draws x from N(0, I).
    A reward is the mean plus Gaussian noise. Every arm averages 0 over the contexts, so an agent
    that ignores them can earn nothing. The disjoint model of Li, Chu, Langford and Schapire (2010).
    """

    arms: int = param(10, low=2, high=MAX_ARMS, sweep=(2, 5, 10, 20, 50), help="Number of arms")
    features: int = param(
        10, low=1, high=MAX_FEATURES, sweep=(1, 2, 5, 10, 20, 50), help="Numbers in each context"
    )
    noise: float = param(
        1.0, low=0, step=0.5, sweep=(0.1, 0.2, 0.5, 1, 2, 5), help="Standard deviation of a reward"
    )

    def validate(self) -> None:
        check_size(self.arms, self.features)

    @property
    def size(self) -> int:
        return self.arms

    @property
    def context_size(self) -> int:
        return self.features

    @property
    def rewards(self) -> Normal:
        # To an agent that ignores the context, the means' own variance of 1 is further noise.
        return Normal(math.hypot(self.noise, 1))

    def draw_weights(self, rng: Rng, runs: int) -> Floats:
        """Shaped (arms, features, runs)."""
        return rng.normal(0, self.features**-0.5, (self.arms, self.features, runs))

    def draw_steps(self, rng: Rng, weights: Floats, steps: int, runs: int) -> tuple[Floats, Floats]:
        contexts = normals(rng, steps, self.features, runs).astype(float)
        return contexts, np.einsum("afr,sfr->sar", weights, contexts)

    def luck(self, rng: Rng, shape: tuple[int, ...]) -> Floats:
        return self.noise * rng.standard_normal(shape)

    def pay(self, arm: Ints, mean: Floats, luck: Floats) -> Floats:
        return mean + luck
