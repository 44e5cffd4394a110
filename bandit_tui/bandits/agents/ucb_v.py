import math

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import OptimisticAgent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class UcbVMemory(Memory):
    # The sum of each arm's squared deviations from its mean.
    deviations: Floats


class UcbV(OptimisticAgent[UcbVMemory], name="ucb-v"):
    """UCB that measures each arm's variance, and so spends little on quiet arms.

    Untried arms first, then the highest Q + sqrt(2 V E / N) + 3 c B E / N, where V is the variance
    of the arm's rewards and E = zeta ln t. B is the range of the rewards; on Gaussian arms, which
    the proof does not cover, it is twice the largest noise. Audibert, Munos and Szepesvári (2009).
    """

    memory_type = UcbVMemory
    short = "UCB-V"

    zeta: float = param(1.2, low=0, step=0.1, help="Weight of ln t; the proof needs over 1")
    c: float = param(1.0, low=0, step=0.25, help="Weight of the term for rewards not yet seen")

    def index(self, m: UcbVMemory) -> Floats:
        e = self.zeta * math.log(m.t)
        # With V = deviations / N, both terms of the bonus are over N.
        bonus = np.sqrt(2 * e * m.deviations) + 3 * self.c * m.rewards.span * e
        return m.estimate + bonus / m.count

    def learn(self, m: UcbVMemory, reward: Floats) -> None:
        surprise = reward - m.pulled(m.estimate)
        count = m.average(reward)
        # Welford's update.
        m.add(m.deviations, surprise**2 * (count - 1) / count)

    def start(self, m: UcbVMemory) -> None:
        m.deviations = m.table()

    def keeps_sample_means(self) -> bool:
        return True
