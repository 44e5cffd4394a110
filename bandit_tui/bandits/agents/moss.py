from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats
from bandit_tui.bandits.agent import Agent, Memory


class Moss(Agent, name="moss"):
    """A UCB that is told the horizon, and gives no bonus to an arm that has had its share.

    With K arms and n steps, the index is Q + B sqrt(max(0, ln(n / (K N))) / N). B is the range of
    the rewards, or twice the noise. Audibert and Bubeck (2009).
    """

    short: ClassVar[str] = "MOSS"

    def start(self, m: Memory) -> None:
        m.bound = m.table()

    def index(self, m: Memory) -> Floats:
        return m.bound

    def learn(self, m: Memory, reward: Floats) -> None:
        count = m.average(reward)
        bonus = np.sqrt(np.maximum(0, np.log(m.steps / (m.arms * count))) / count)
        m.store(m.bound, m.pulled(m.estimate) + m.rewards.span * bonus)
