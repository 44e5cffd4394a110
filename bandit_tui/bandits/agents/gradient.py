from typing import ClassVar

import numpy as np

from bandit_tui.arrays import Floats, Ints, softmax
from bandit_tui.bandits.agent import Agent, Memory
from bandit_tui.params import param


class Gradient(Agent, name="gradient"):
    """Learns a preference for each arm, and pulls by their softmax.

    H += alpha * (r - baseline) * (chosen - probabilities), where the baseline is the mean
    reward so far, this step's included. Sutton and Barto (2018), section 2.8.
    """

    headline: ClassVar[str] = "alpha"
    score: ClassVar[str] = "chance"
    state: ClassVar[str] = "preference"

    alpha: float = param(
        0.1, above=0, sweep=[2.0**k for k in range(-5, 3)], help="Step size of the preferences"
    )
    baseline: bool = param(True, help="Judge each reward against the mean reward so far")

    def start(self, m: Memory) -> None:
        m.preference, m.baseline = m.estimate, np.zeros(m.runs)

    def tries_each(self, m: Memory) -> bool:
        return False

    def choose(self, m: Memory) -> Ints:
        m.chances = softmax(m.preference)
        return m.sample(m.chances)

    def learn(self, m: Memory, reward: Floats) -> None:
        if self.baseline:
            m.baseline += (reward - m.baseline) / m.t
        push = self.alpha * (reward - m.baseline)
        m.preference -= m.chances * push
        m.add(m.preference, push)
