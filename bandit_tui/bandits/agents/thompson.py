from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent, Memory
from bandit_tui.bandits.rewards import Bounded, Normal


class Thompson(Agent, name="thompson"):
    """Draws a mean for each arm from its posterior, and pulls the highest.

    Bounded rewards have a Beta(1, 1) prior, and a reward in between counts as a success with
    that probability (Agrawal and Goyal, 2012). Gaussian arms take the problem's noise, and as
    prior the distribution that their means are drawn from; where there is none the prior is
    flat, and each arm is tried once. Thompson (1933).
    """

    short: ClassVar[str] = "Thompson"
    score: ClassVar[str] = "draw"

    def start(self, m: Memory) -> None:
        if isinstance(m.rewards, Bounded):
            m.wins, m.losses = m.table(1), m.table(1)
        else:
            m.centre, m.doubt = (m.table(value) for value in m.rewards.prior or (0, 0))

    def tries_each(self, m: Memory) -> bool:
        return isinstance(m.rewards, Normal) and m.rewards.prior is None

    def index(self, m: Memory) -> Floats:
        if isinstance(m.rewards, Bounded):
            return m.rewards.low + m.rewards.span * m.rng.beta(m.wins, m.losses)
        return m.centre + m.doubt * m.rng.standard_normal(m.centre.shape)

    def learn(self, m: Memory, reward: Floats) -> None:
        count = m.average(reward)
        if isinstance(m.rewards, Bounded):
            won = (m.coin < m.rewards.unit(reward)).astype(float)
            m.add(m.wins, won)
            m.add(m.losses, 1 - won)
            return
        # The prior weighs as much as this many pulls.
        mean, spread = m.rewards.prior or (0, np.inf)
        weight = min(m.rewards.sigma / spread, 1e100) ** 2
        m.store(m.centre, (weight * mean + count * m.pulled(m.estimate)) / (weight + count))
        m.store(m.doubt, m.rewards.sigma / np.sqrt(weight + count))
