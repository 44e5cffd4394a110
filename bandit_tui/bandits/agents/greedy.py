import math
from dataclasses import replace
from typing import Literal

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.beliefs import Belief
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class Greedy(Agent, name="greedy"):
    """Always pulls the arm with the highest estimate.

    Q += size * (r - Q), from Q = initial. The size is 1/N (average), alpha (constant), or
    alpha / (1 - (1 - alpha)^N) (unbiased). Under all three, the initial estimate takes part in
    every comparison until the arm's first pull, as Zheng (2021) points out. On bounded rewards, an
    initial of 0 is the lowest reward and 1 the highest.
    Sutton and Barto (2018), sections 2.2 to 2.6 and exercise 2.7.
    """

    score = "estimate"

    initial: float = param(
        0.0,
        step=0.5,
        sweep=range(-4, 6),
        when=lambda a: not a.try_each,
        help="The estimate that an arm holds until its first pull",
    )
    try_each: bool = param(False, help="Pull each arm once first, which removes `initial`")
    update: Literal["average", "constant", "unbiased"] = param(
        "average", help="Step size of an estimate: 1/N, alpha, or from 1 down to alpha"
    )
    alpha: float = param(
        0.1,
        above=0,
        sweep=[2.0**k for k in range(-6, 1)],
        high=1,
        when=lambda a: a.update != "average",
        help="Step size of the constant and unbiased updates",
    )

    def index(self, m: Memory) -> Floats:
        return m.estimate

    def learn(self, m: Memory, reward: Floats) -> None:
        # An opening pull's reward replaces the estimate. `m.t` is the step of that pull.
        opening = self.try_each and m.t <= m.arms
        if self.update == "average" or opening:
            m.average(reward)
        else:
            n, q = m.add(m.count, 1.0), m.pulled(m.estimate)
            m.store(m.estimate, q + self._step_size(n) * (reward - q))

    def _step_size(self, n: Floats) -> Floats | float:
        if self.update == "constant" or self.alpha == 1:
            return self.alpha
        # alpha / (1 - (1 - alpha)^n), in a form that keeps its digits at a tiny alpha.
        return -self.alpha / np.expm1(n * math.log1p(-self.alpha))

    def start(self, m: Memory) -> None:
        m.estimate.fill(0 if self.try_each else self._initial_estimate(m))

    def _initial_estimate(self, m: Memory) -> float:
        return m.rewards.zero + self.initial * m.rewards.scale

    def tries_each(self, m: Memory) -> int:
        return 1 if self.try_each else 0

    def keeps_sample_means(self) -> bool:
        return self.update == "average"

    def shown_belief(self, m: Memory, run: int, scores: Floats) -> Belief:
        belief = super().shown_belief(m, run, scores)
        if self.try_each:
            return belief
        return replace(
            belief, estimates=m.estimate[:, run].copy(), initial=self._initial_estimate(m)
        )
