import numpy as np

from bandit_tui.arrays import Floats, Ints, softmax
from bandit_tui.bandits.agent import Agent
from bandit_tui.bandits.memory import Memory
from bandit_tui.params import param


class GradientMemory(Memory):
    # Another name for `estimate`, which is the table that Inspect shows.
    preference: Floats
    # Each run's mean reward, shaped (runs,), and the number of rewards behind it.
    baseline: Floats
    received: int = 0


class Gradient(Agent[GradientMemory], name="gradient"):
    """Learns a preference for each arm, and pulls by their softmax.

    H += alpha * (r - baseline) * (chosen - probabilities), where the baseline is the mean
    reward so far, this step's included. Bounded rewards count as 0 to 1.
    Sutton and Barto (2018), section 2.8.
    """

    memory_type = GradientMemory
    headline = "alpha"
    score = "chance"
    state = "preference"

    alpha: float = param(
        0.1, above=0, sweep=[2.0**k for k in range(-5, 3)], help="Step size of the preferences"
    )
    baseline: bool = param(True, help="Judge each reward against the mean reward so far")

    def choose(self, m: GradientMemory) -> Ints:
        m.chances = softmax(m.preference)
        return m.sample(m.chances)

    def learn(self, m: GradientMemory, reward: Floats) -> None:
        reward = (reward - m.rewards.zero) / m.rewards.scale
        m.received += 1
        if self.baseline:
            m.baseline += (reward - m.baseline) / m.received
        step = self.alpha * (reward - m.baseline)
        # Every arm loses step * its probability, and the chosen one also gains step.
        m.preference -= m.chances * step
        m.add(m.preference, step)

    def start(self, m: GradientMemory) -> None:
        m.preference = m.estimate
        m.baseline = np.zeros(m.runs)

    def tries_each(self, m: GradientMemory) -> int:
        return 0
